# twin: --flux 2.7.0
apiVersion: stuckcheck/v1
kind: Scenario
name: helm-chart-tag-is-no-version
description: >-
  A HelmRelease fails with "failed parsing artifact revision latest", although its OCIRepository is Ready. The
  controller compares the tag with the chart's version, and so refuses a tag that is not a version.
source: https://github.com/fluxcd/helm-controller/blob/v1.3.0/internal/controller/helmrelease_controller.go
flux: 2.6.4
known: [{ property: eventually-ready }]
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1
        kind: OCIRepository
        metadata: { name: web, namespace: apps }
        spec: { url: oci://registry.example.com/charts/web, interval: 10m, ref: { tag: latest } }
      - apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: { name: web, namespace: apps }
        spec: { interval: 5m, chartRef: { kind: OCIRepository, name: web } }
  - { at: 1h, expect: { object: HelmRelease/apps/web, condition: Ready, status: "False", reason: ChartMutateError } }
