# twin: --flux 2.7.0
apiVersion: stuckcheck/v1
kind: Scenario
name: sparse-checkout-stalls
description: >-
  A GitRepository names a sparseCheckout folder before it is pushed, and stays failed after the push. The missing
  folder stalls it, and a stalled source no longer polls.
source: https://github.com/fluxcd/source-controller/pull/1865
flux: 2.6.4
remotes:
  app: { url: https://git.example.com/app, files: {} }
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1
        kind: GitRepository
        metadata: { name: app, namespace: flux-system }
        spec: { url: https://git.example.com/app, interval: 1m, ref: { branch: main }, sparseCheckout: [deploy] }
  - at: 5m
    commit:
      remote: app
      files:
        deploy/a.yaml: [{ apiVersion: v1, kind: ConfigMap, metadata: { name: a, namespace: flux-system } }]
  - at: 1h
    expect:
      object: GitRepository/flux-system/app
      condition: Stalled
      status: "True"
      message: sparse checkout dir 'deploy' does not exist
known:
  - { property: eventually-ready, object: GitRepository/flux-system/app }
