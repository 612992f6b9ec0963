# twin: --flux 2.2.0
apiVersion: stuckcheck/v1
kind: Scenario
name: helm-dependency-suspended
description: >-
  A HelmRelease waits for a dependency that shows Ready=True. The dependency is suspended, which raised its
  generation, and this helm-controller does not observe the generation of a suspended release.
source: https://github.com/fluxcd/flux2/issues/3302
flux: 0.36.0
known: [{ property: eventually-ready }]
remotes:
  charts:
    url: https://charts.example.com
    charts:
      database: [1.0.0]
      web: [1.0.0]
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1beta2
        kind: HelmRepository
        metadata: { name: charts, namespace: apps }
        spec: { url: https://charts.example.com, interval: 10m }
      - apiVersion: helm.toolkit.fluxcd.io/v2beta1
        kind: HelmRelease
        metadata: { name: database, namespace: apps }
        spec:
          interval: 5m
          chart:
            spec: { chart: database, version: 1.0.0, sourceRef: { kind: HelmRepository, name: charts } }
  - { at: 1m, suspend: HelmRelease/apps/database }
  - at: 2m
    apply:
      - apiVersion: helm.toolkit.fluxcd.io/v2beta1
        kind: HelmRelease
        metadata: { name: web, namespace: apps }
        spec:
          interval: 5m
          dependsOn: [{ name: database }]
          chart:
            spec: { chart: web, version: 1.0.0, sourceRef: { kind: HelmRepository, name: charts } }
  - { at: 1h, expect: { object: HelmRelease/apps/database, condition: Ready, status: "True" } }
  - at: 1h
    expect:
      object: HelmRelease/apps/web
      condition: Ready
      status: "False"
      message: "dependency 'apps/database' is not ready"
