# The recordings on which the model is known to differ, in its `verdict` or only in the `state`. docs/real-flux.md sums them up.
flux-2.9.0:
  hr-drift-dry-run-refused: { differs: state, why: It quotes the webhook that stood for a `reject`. }
  image-registry-down: { differs: state, why: It quotes a second try over plain HTTP that only a registry on loopback gets. }
  random-ks-3-08: { differs: state, why: The dependent saw Ready=Unknown during a short reconcile. The model does not write that. }
