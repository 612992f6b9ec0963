# twin: --set timeline.0.apply.1.spec.chart.spec.version=1.0.0
apiVersion: stuckcheck/v1
kind: Scenario
name: helm-chart-version-missing
description: >-
  A HelmRelease waits for a HelmChart that is stalled on a version that the repository does not have. From Flux 2.7 it
  looks again every 30 seconds, and so shows the chart's error without waiting for its own interval.
source: https://github.com/fluxcd/helm-controller/blob/v1.4.0/CHANGELOG.md
flux: 2.7.0
known: [{ property: eventually-ready }]
remotes:
  charts:
    url: https://charts.example.com
    charts:
      web: [1.0.0]
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1
        kind: HelmRepository
        metadata: { name: charts, namespace: apps }
        spec: { url: https://charts.example.com, interval: 10m }
      - apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: { name: web, namespace: apps }
        spec:
          interval: 1h
          chart:
            spec: { chart: web, version: 2.0.0, sourceRef: { kind: HelmRepository, name: charts } }
  - at: 2m
    expect:
      object: HelmRelease/apps/web
      condition: Ready
      status: "False"
      reason: SourceNotReady
      message: invalid chart reference
