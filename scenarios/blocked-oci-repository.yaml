# twin: --flux 2.2.0
apiVersion: stuckcheck/v1
kind: Scenario
name: blocked-oci-repository
description: >-
  An OCI HelmRepository keeps reporting a missing Secret that exists. Something replaces the object, and so drops its
  finalizer, more often than the controller retries, and each retry is spent on putting the finalizer back. Later
  releases do not reconcile this type at all.
source: https://github.com/fluxcd/source-controller/pull/1243
flux: 2.1.2
remotes:
  charts: { url: oci://registry.example.com/helm, auth: password, charts: { web: [1.0.0] } }
timeline:
  - at: 0s
    apply: &repository
      - apiVersion: source.toolkit.fluxcd.io/v1beta2
        kind: HelmRepository
        metadata: { name: charts, namespace: flux-system }
        spec: { type: oci, url: oci://registry.example.com/helm, interval: 5m, secretRef: { name: charts-auth } }
  - { at: 5m, every: 5m, replace: { manager: helm-controller, manifests: *repository } }
  - { at: 10m, issueToken: { remote: charts, secret: flux-system/charts-auth } }
  - at: 6h1m
    expect:
      object: HelmRepository/flux-system/charts
      condition: Ready
      status: "False"
      message: failed to get authentication secret
known:
  - { property: eventually-ready, object: HelmRepository/flux-system/charts }
