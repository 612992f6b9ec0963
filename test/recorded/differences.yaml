# The recordings on which the model is known to differ, in its `verdict` or only in the `state`. docs/real-flux.md sums them up.
flux-2.9.0:
  hr-drift-dry-run-refused: { differs: state, why: It quotes the webhook that stood for a `reject`. }
  image-registry-down: { differs: state, why: It quotes a second try over plain HTTP that only a registry on loopback gets. }
  random-ks-3-08: { differs: state, why: The dependent saw Ready=Unknown during a short reconcile. The model does not write that. }
flux-2.1.2:
  bundled-helm-account-in-target-namespace:
    { differs: verdict, why: An account that no binding names is taken to be allowed everything. The report says so. }
flux-2.4.0:
  drawn-240-20: { differs: state, why: The inventory has a nameless entry for an object that Git marks as not to be reconciled. }
flux-0.31.2:
  bundled-ecr-token-expires: { differs: state, why: The real error has its prefix twice. }
flux-2.9.0_drawn:
  drawn-31122026-3: { differs: state, why: Two manifests are bad and the other one's error showed. }
