# twin: --flux 2.0.1
# twin: --flux 2.2.0
apiVersion: stuckcheck/v1
kind: Scenario
name: helm-sleeps-through-chart-recovery
description: >-
  A HelmRelease says that its HelmChart is not ready for an hour after the chart has recovered. It looked during a
  short registry outage, and a chart that turns Ready at the same revision does not wake it.
source: https://github.com/fluxcd/helm-controller/blob/v0.36.0/CHANGELOG.md
flux: 2.1.0
properties: { recovers-within: 20m }
known: [{ property: recovers-within }]
remotes:
  charts:
    url: oci://registry.example.com/charts
    charts:
      web: [1.0.0]
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1beta2
        kind: HelmRepository
        metadata: { name: charts, namespace: apps }
        spec: { type: oci, url: oci://registry.example.com/charts, interval: 10m }
      - apiVersion: helm.toolkit.fluxcd.io/v2beta1
        kind: HelmRelease
        metadata: { name: web, namespace: apps }
        spec:
          interval: 1h
          chart:
            spec: { chart: web, version: 1.x, interval: 1m, sourceRef: { kind: HelmRepository, name: charts } }
  - { at: 58m30s, setRemote: { remote: charts, down: true } }
  - { at: 62m, setRemote: { remote: charts, down: false } }
  - { at: 90m, expect: { object: HelmChart/apps/apps-web, condition: Ready, status: "True" } }
  - at: 90m
    expect:
      object: HelmRelease/apps/web
      condition: Ready
      status: "False"
      message: "HelmChart 'apps/apps-web' is not ready"
