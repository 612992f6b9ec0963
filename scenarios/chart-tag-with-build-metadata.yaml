# twin: --flux 2.9.0
apiVersion: stuckcheck/v1
kind: Scenario
name: chart-tag-with-build-metadata
description: >-
  An OCIRepository follows a range of a chart whose versions have build metadata. The registry spells the + as _, so
  until Flux 2.9 no tag is a version.
source: https://github.com/fluxcd/source-controller/blob/v1.9.0/internal/controller/ocirepository_controller.go
flux: 2.8.8
remotes:
  charts: { url: oci://registry.example.com/charts, charts: { web: [1.0.0+build.7] } }
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1
        kind: OCIRepository
        metadata: { name: web, namespace: flux-system }
        spec:
          url: oci://registry.example.com/charts/web
          interval: 5m
          ref: { semver: 1.x }
          layerSelector: { mediaType: application/vnd.cncf.helm.chart.content.v1.tar+gzip, operation: copy }
  - at: 1h
    expect:
      object: OCIRepository/flux-system/web
      condition: Ready
      status: "False"
      reason: ReadOperationFailed
      message: 'no match found for semver: 1.x'
known:
  - { property: eventually-ready, object: OCIRepository/flux-system/web }
