# twin: --flux 0.38.0
apiVersion: stuckcheck/v1
kind: Scenario
name: helm-values-cache-frozen
description: >-
  A HelmRelease can't find a ConfigMap of its valuesFrom that is plainly there. This release reads ConfigMaps from an
  informer, and the watch behind it has stopped delivering.
source: https://github.com/fluxcd/helm-controller/blob/v0.28.0/CHANGELOG.md
flux: 0.37.0
known: [{ property: eventually-ready }]
remotes:
  charts:
    url: https://charts.example.com
    charts:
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
        metadata: { name: web, namespace: apps }
        spec:
          interval: 5m
          valuesFrom: [{ kind: ConfigMap, name: values }]
          chart:
            spec: { chart: web, version: 1.0.0, sourceRef: { kind: HelmRepository, name: charts } }
  - { at: 30s, stall: { kind: ConfigMap } }
  - at: 1m
    apply:
      - { apiVersion: v1, kind: ConfigMap, metadata: { name: values, namespace: apps }, data: { values.yaml: "replicas: 2" } }
  - at: 1h
    expect:
      object: HelmRelease/apps/web
      condition: Ready
      status: "False"
      reason: InitFailed
      message: "could not find ConfigMap 'apps/values'"
