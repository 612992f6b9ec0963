# twin: --flux 2.7.5
# twin: --flux 2.8.6
apiVersion: stuckcheck/v1
kind: Scenario
name: helm-force-with-server-side-apply
description: >-
  Every upgrade of a new HelmRelease with upgrade.force fails. Helm 4 installs with server-side apply, and refuses to
  combine that with a forced replace.
source: https://github.com/fluxcd/helm-controller/blob/v1.5.4/CHANGELOG.md
flux: 2.8.5
known: [{ property: eventually-ready }]
remotes:
  charts:
    url: https://charts.example.com
    charts:
      web:
        1.0.0:
          - { apiVersion: v1, kind: ConfigMap, metadata: { name: settings }, data: { mode: fast } }
        1.1.0:
          - { apiVersion: v1, kind: ConfigMap, metadata: { name: settings }, data: { mode: safe } }
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1
        kind: HelmRepository
        metadata: { name: charts, namespace: apps }
        spec: { url: https://charts.example.com, interval: 10m }
      - apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: { name: web, namespace: apps }
        spec:
          interval: 5m
          upgrade: { force: true }
          chart:
            spec: { chart: web, version: 1.0.0, sourceRef: { kind: HelmRepository, name: charts } }
  - { at: 1m, patch: { object: HelmRelease/apps/web, merge: { spec: { chart: { spec: { version: 1.1.0 } } } } } }
  - at: 1h
    expect:
      object: HelmRelease/apps/web
      condition: Ready
      status: "False"
      message: cannot use force conflicts and force replace together
