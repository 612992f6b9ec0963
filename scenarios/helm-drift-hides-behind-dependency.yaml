# twin: --set timeline.1.until=30m
apiVersion: stuckcheck/v1
kind: Scenario
name: helm-drift-hides-behind-dependency
description: >-
  A HelmRelease says that a dependency is not ready, though it is. Its drift can't be corrected, so no pass gets as
  far as restoring Ready. From Flux 2.2.3 it says "reconciliation in progress" instead. Cured by letting the
  correction through.
source: https://github.com/fluxcd/flux2/issues/4524
flux: 2.2.2
known: [{ property: eventually-ready }, { property: converges-to-source }]
remotes:
  charts:
    url: https://charts.example.com
    charts:
      certs: [1.0.0]
      web:
        1.0.0:
          - { apiVersion: v1, kind: ConfigMap, metadata: { name: settings }, data: { mode: fast } }
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1beta2
        kind: HelmRepository
        metadata: { name: charts, namespace: apps }
        spec: { url: https://charts.example.com, interval: 10m }
      - apiVersion: helm.toolkit.fluxcd.io/v2beta2
        kind: HelmRelease
        metadata: { name: web, namespace: apps }
        spec:
          interval: 10m
          dependsOn: [{ name: certs }]
          driftDetection: { mode: enabled }
          chart:
            spec: { chart: web, version: 1.0.0, sourceRef: { kind: HelmRepository, name: charts } }
      - apiVersion: helm.toolkit.fluxcd.io/v2beta2
        kind: HelmRelease
        metadata: { name: certs, namespace: apps }
        spec:
          interval: 10m
          chart:
            spec: { chart: certs, version: 1.0.0, sourceRef: { kind: HelmRepository, name: charts } }
  - { at: 2m, reject: { verb: create, object: ConfigMap/apps/settings, code: 403 } }
  - { at: 3m, delete: ConfigMap/apps/settings }
  - { at: 9m, patch: { object: HelmRelease/apps/certs, merge: { spec: { valuesFrom: [{ kind: Secret, name: none }] } } } }
  - { at: 12m, patch: { object: HelmRelease/apps/certs, merge: { spec: { valuesFrom: null } } } }
  - { at: 2h, expect: { object: HelmRelease/apps/certs, condition: Ready, status: "True" } }
  - at: 2h
    expect: { object: HelmRelease/apps/web, condition: Ready, status: "False", message: "dependency 'apps/certs' is not ready" }
