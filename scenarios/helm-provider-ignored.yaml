# twin: --flux 0.33.0 --set timeline.0.apply.0.spec.provider=aws
apiVersion: stuckcheck/v1
kind: Scenario
name: helm-provider-ignored
description: >-
  A chart on ECR is refused with 401 although its HelmRepository is Ready. This release has cloud login for
  OCIRepository only, and no provider field in a HelmRepository, so the chart is asked for anonymously.
source: https://github.com/fluxcd/source-controller/commit/ad3eb5ca
flux: 0.32.0
remotes:
  charts: { url: oci://111122223333.dkr.ecr.us-west-2.amazonaws.com/helm, auth: ecr, charts: { web: [1.0.0] } }
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1beta2
        kind: HelmRepository
        metadata: { name: charts, namespace: flux-system }
        spec: { type: oci, url: oci://111122223333.dkr.ecr.us-west-2.amazonaws.com/helm, interval: 5m }
      - apiVersion: source.toolkit.fluxcd.io/v1beta2
        kind: HelmChart
        metadata: { name: web, namespace: flux-system }
        spec: { chart: web, version: 1.0.0, interval: 5m, sourceRef: { kind: HelmRepository, name: charts } }
  - { at: 1h, expect: { object: HelmRepository/flux-system/charts, condition: Ready, status: "True" } }
  - at: 1h
    expect:
      object: HelmChart/flux-system/web
      condition: Ready
      status: "False"
      message: unexpected status code 401
known:
  - { property: eventually-ready, object: HelmChart/flux-system/web }
