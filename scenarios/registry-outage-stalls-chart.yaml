# twin: --flux 0.38.0
# twin: --flux 0.31.5
apiVersion: stuckcheck/v1
kind: Scenario
name: registry-outage-stalls-chart
description: >-
  A HelmChart from an OCI registry stays failed after a short outage of the registry. Any failure to list its tags
  counts as an invalid reference and stalls it, and an OCI HelmRepository has no artifact with which to wake it.
source: https://github.com/fluxcd/source-controller/commit/8018b450
flux: 0.37.0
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
        spec: { chart: web, version: 1.x, interval: 5m, sourceRef: { kind: HelmRepository, name: charts } }
  - { at: 12m, setRemote: { remote: charts, down: true } }
  - { at: 18m, setRemote: { remote: charts, down: false } }
  - at: 2h
    expect:
      object: HelmChart/flux-system/web
      condition: Stalled
      status: "True"
      reason: InvalidChartReference
      message: connection refused
known:
  - { property: eventually-ready, object: HelmChart/flux-system/web }
