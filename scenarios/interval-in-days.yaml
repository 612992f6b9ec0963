# twin: --set timeline.1.patch.merge.spec.interval=24h
apiVersion: stuckcheck/v1
kind: Scenario
name: interval-in-days
description: >-
  After one HelmRepository is given interval: 1d, no change to any HelmRepository is acted on. The old CRD stores the
  value, Go cannot decode it, and that one object fails the controller's whole watch of the kind.
source: https://github.com/fluxcd/flux2/issues/2641
flux: 0.28.5
remotes:
  charts: { url: https://charts.example.com, charts: { web: [1.0.0] } }
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1beta2
        kind: HelmRepository
        metadata: { name: charts, namespace: flux-system }
        spec: { url: https://charts.example.com, interval: 5m }
  - { at: 5m, patch: { object: HelmRepository/flux-system/charts, merge: { spec: { interval: 1d } } } }
  - { at: 10m, expect: { log: 'unknown unit "d" in duration "1d"' } }
known:
  - { property: eventually-ready, object: HelmRepository/flux-system/charts }
