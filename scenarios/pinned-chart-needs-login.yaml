# twin: --flux 2.8.0
apiVersion: stuckcheck/v1
kind: Scenario
name: pinned-chart-needs-login
description: >-
  A HelmChart with an exact version, which is already in storage, fails once the token in its repository's Secret has
  expired. Nothing renews the token, and the controller logs in on every pass, even with nothing to download.
source: https://github.com/fluxcd/source-controller/commit/039a461e
flux: 2.7.5
remotes:
  charts: { url: oci://registry.example.com/helm, auth: gcr, charts: { web: [1.0.0] } }
timeline:
  - { at: 0s, issueToken: { remote: charts, secret: flux-system/charts-auth } }
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1
        kind: HelmRepository
        metadata: { name: charts, namespace: flux-system }
        spec: { type: oci, url: oci://registry.example.com/helm, interval: 5m, secretRef: { name: charts-auth } }
      - apiVersion: source.toolkit.fluxcd.io/v1
        kind: HelmChart
        metadata: { name: web, namespace: flux-system }
        spec: { chart: web, version: 1.0.0, interval: 5m, sourceRef: { kind: HelmRepository, name: charts } }
  - { at: 59m, expect: { object: HelmChart/flux-system/web, condition: Ready, status: "True" } }
  - at: 2h
    expect:
      object: HelmChart/flux-system/web
      condition: Ready
      status: "False"
      message: failed to login to OCI registry
known:
  - { property: eventually-ready, object: HelmChart/flux-system/web }
