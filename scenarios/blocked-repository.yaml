# twin: --set timeline.2.at=0s
# twin: --set timeline.1.every=20m
apiVersion: stuckcheck/v1
kind: Scenario
name: blocked-repository
description: >-
  A HelmRepository's Secret arrives late, while something replaces the object every five minutes. Each replace drops
  the finalizer, each retry is spent on putting it back, and so the repository never reads the Secret.
source: https://github.com/fluxcd/source-controller/issues/1173
flux: 2.0.1
remotes:
  charts: { url: https://charts.example.com, auth: password, charts: { redis: [1.0.0] } }
timeline:
  - at: 0s
    apply:
      manager: helm-controller
      clientSide: true
      manifests: &repository
        - apiVersion: source.toolkit.fluxcd.io/v1beta2
          kind: HelmRepository
          metadata: { name: charts, namespace: infra }
          spec: { url: https://charts.example.com, interval: 5m, secretRef: { name: charts-auth } }
  # Inferred, not shown in the report: a forced Helm upgrade replaces the object and drops
  # its finalizer more often than the controller retries, so each retry is spent on putting it back.
  - { at: 5m, every: 5m, replace: { manager: helm-controller, manifests: *repository } }
  - { at: 10m, issueToken: { remote: charts, secret: infra/charts-auth } }
  - at: 6h1m
    expect:
      object: HelmRepository/infra/charts
      condition: Ready
      status: "False"
      message: secrets "charts-auth" not found
known:
  - { property: eventually-ready, object: HelmRepository/infra/charts }
