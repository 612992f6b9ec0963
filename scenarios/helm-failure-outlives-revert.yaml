# twin: --flux 2.8.0
apiVersion: stuckcheck/v1
kind: Scenario
name: helm-failure-outlives-revert
description: >-
  A HelmRelease stays Ready=False after a bad change has been reverted. The upgrade failed before it stored a
  revision, so the release is in sync again, no action runs, and the old condition is never replaced.
source: https://github.com/fluxcd/helm-controller/blob/v1.5.0/CHANGELOG.md
flux: 2.7.5
known: [{ property: eventually-ready }]
remotes:
  charts:
    url: https://charts.example.com
    charts:
      web:
        1.0.0:
          - { apiVersion: v1, kind: ConfigMap, metadata: { name: settings }, data: { mode: fast } }
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1
        kind: HelmRepository
        metadata: { name: charts, namespace: apps }
        spec: { url: https://charts.example.com, interval: 10m }
      - { apiVersion: v1, kind: ConfigMap, metadata: { name: shared, namespace: apps }, data: { mode: fast } }
      - apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: { name: web, namespace: apps }
        spec:
          interval: 5m
          upgrade: { disableTakeOwnership: true }
          chart:
            spec: { chart: web, version: 1.x, sourceRef: { kind: HelmRepository, name: charts } }
  - at: 1m
    publish:
      remote: charts
      chart: web
      version: 1.1.0
      manifests:
        - { apiVersion: v1, kind: ConfigMap, metadata: { name: shared }, data: { mode: fast } }
  - { at: 30m, patch: { object: HelmRelease/apps/web, merge: { spec: { chart: { spec: { version: 1.0.0 } } } } } }
  - at: 1h
    expect:
      object: HelmRelease/apps/web
      condition: Ready
      status: "False"
      reason: UpgradeFailed
      message: web@1.1.0
  - { at: 1h, expect: { object: HelmRelease/apps/web, field: "status.history[0].status", equals: deployed } }
