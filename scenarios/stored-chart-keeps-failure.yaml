# twin: --flux 0.28.0
# twin: --flux 0.23.0
apiVersion: stuckcheck/v1
kind: Scenario
name: stored-chart-keeps-failure
description: >-
  A HelmChart keeps reporting a failure that is long over, until source-controller is restarted. Its version is
  already in storage, and in that case the controller returns early and leaves the old status in place.
source: https://github.com/fluxcd/helm-controller/issues/429
flux: 0.27.0
remotes:
  charts: { url: https://charts.example.com, auth: password, charts: { web: [1.0.0] } }
timeline:
  - { at: 0s, issueToken: { remote: charts, secret: flux-system/charts-auth } }
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1beta1
        kind: HelmRepository
        metadata: { name: charts, namespace: flux-system }
        spec: { url: https://charts.example.com, interval: 1h, secretRef: { name: charts-auth } }
      - apiVersion: source.toolkit.fluxcd.io/v1beta1
        kind: HelmChart
        metadata: { name: web, namespace: flux-system }
        spec: { chart: web, version: 1.0.0, interval: 5m, sourceRef: { kind: HelmRepository, name: charts } }
  - { at: 12m, delete: Secret/flux-system/charts-auth }
  - { at: 18m, issueToken: { remote: charts, secret: flux-system/charts-auth } }
  - { at: 2h, expect: { object: HelmRepository/flux-system/charts, condition: Ready, status: "True" } }
  - at: 2h
    expect:
      object: HelmChart/flux-system/web
      condition: Ready
      status: "False"
      message: Secret "charts-auth" not found
known:
  - { property: eventually-ready, object: HelmChart/flux-system/web }
