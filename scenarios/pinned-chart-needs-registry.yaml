# twin: --flux 0.31.5
apiVersion: stuckcheck/v1
kind: Scenario
name: pinned-chart-needs-registry
description: >-
  A HelmChart with an exact version, which is already in storage, fails for as long as its OCI registry is down. The
  controller lists the tags on every pass, although the version leaves nothing to choose.
source: https://github.com/fluxcd/source-controller/pull/846
flux: 0.31.4
remotes:
  charts: { url: oci://registry.example.com/helm, charts: { web: [1.0.0] } }
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1beta2
        kind: HelmRepository
        metadata: { name: charts, namespace: flux-system }
        spec: { type: oci, url: oci://registry.example.com/helm, interval: 5m }
      - apiVersion: source.toolkit.fluxcd.io/v1beta2
        kind: HelmChart
        metadata: { name: web, namespace: flux-system }
        spec: { chart: web, version: 1.0.0, interval: 5m, sourceRef: { kind: HelmRepository, name: charts } }
  - { at: 12m, setRemote: { remote: charts, down: true } }
  - { at: 1h, expect: { object: HelmChart/flux-system/web, condition: Ready, status: "False", reason: ChartPullError } }
known:
  - { property: eventually-ready, object: HelmChart/flux-system/web }
