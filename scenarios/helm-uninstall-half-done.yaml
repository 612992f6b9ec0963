# twin: --flux 2.4.0
apiVersion: stuckcheck/v1
kind: Scenario
name: helm-uninstall-half-done
description: >-
  A HelmRelease that was deleted and created again fails with "has no deployed releases". The first uninstall failed
  half way and its error was ignored, which left the release in Helm's storage as uninstalling.
source: https://github.com/fluxcd/helm-controller/blob/v1.1.0/CHANGELOG.md
flux: 2.3.0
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
      - &web
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: { name: web, namespace: apps }
        spec:
          interval: 5m
          chart:
            spec: { chart: web, version: 1.0.0, sourceRef: { kind: HelmRepository, name: charts } }
  - { at: 1m, until: 3m, reject: { verb: delete, object: ConfigMap/apps/settings, code: 403 } }
  - { at: 2m, delete: HelmRelease/apps/web }
  - { at: 2m30s, expect: { object: HelmRelease/apps/web, exists: false } }
  - { at: 30m, apply: [*web] }
  - at: 2h
    expect:
      object: HelmRelease/apps/web
      condition: Ready
      status: "False"
      message: '"web" has no deployed releases'
