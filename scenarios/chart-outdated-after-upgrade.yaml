# twin: --set timeline.1.upgrade.keepStorage=false
apiVersion: stuckcheck/v1
kind: Scenario
name: chart-outdated-after-upgrade
description: >-
  With source-controller's storage on a persistent volume, every HelmChart turns not Ready after an upgrade and stays
  so. The new release counts a chart as new until status.observedChartName is set, and sets it only when it stores a
  chart, which it never does for one already on the volume.
source: https://github.com/fluxcd/flux2/issues/3026
flux: 0.27.1
remotes:
  charts: { url: https://charts.example.com, charts: { web: [1.0.0] } }
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1beta1
        kind: HelmRepository
        metadata: { name: charts, namespace: flux-system }
        spec: { url: https://charts.example.com, interval: 5m }
      - apiVersion: source.toolkit.fluxcd.io/v1beta1
        kind: HelmChart
        metadata: { name: web, namespace: flux-system }
        spec: { chart: web, version: 1.0.0, interval: 5m, sourceRef: { kind: HelmRepository, name: charts } }
  - { at: 12m, upgrade: { flux: 0.28.0, keepStorage: true } }
  - { at: 2h, expect: { object: HelmRepository/flux-system/charts, condition: Ready, status: "True" } }
  - { at: 2h, expect: { object: HelmChart/flux-system/web, condition: Ready, status: "False", reason: NewChart } }
known:
  - { property: eventually-ready, object: HelmChart/flux-system/web }
