# twin: --flux 2.4.0
apiVersion: stuckcheck/v1
kind: Scenario
name: helm-object-not-owned
description: >-
  An install fails with "invalid ownership metadata". One of the chart's objects was created by hand earlier, and Helm
  refuses to adopt what lacks its labels and annotations.
source: https://github.com/fluxcd/helm-controller/commit/3c0ef0e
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
      - { apiVersion: v1, kind: ConfigMap, metadata: { name: settings, namespace: apps }, data: { mode: fast } }
      - apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: { name: web, namespace: apps }
        spec:
          interval: 5m
          chart:
            spec: { chart: web, version: 1.0.0, sourceRef: { kind: HelmRepository, name: charts } }
  - at: 1h
    expect:
      object: HelmRelease/apps/web
      condition: Ready
      status: "False"
      reason: InstallFailed
      message: invalid ownership metadata
