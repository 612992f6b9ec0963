# twin: --flux 2.7.0
apiVersion: stuckcheck/v1
kind: Scenario
name: helm-stalled-misses-new-values
description: >-
  A Stalled HelmRelease ignores the corrected values in its ConfigMap. New values would earn a new attempt, but a
  stalled release has no timer, and ConfigMaps are not watched.
source: https://github.com/fluxcd/helm-controller/blob/v1.4.0/CHANGELOG.md
flux: 2.6.4
known: [{ property: eventually-ready }]
remotes:
  charts:
    url: https://charts.example.com
    charts:
      web:
        1.0.0:
          - apiVersion: apps/v1
            kind: Deployment
            metadata: { name: web }
            spec:
              selector: { matchLabels: { app: web } }
              template:
                metadata: { labels: { app: web } }
                spec:
                  containers: [{ name: web, image: "web:1" }]
                  volumes: [{ name: tls, secret: { secretName: web-tls } }]
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1
        kind: HelmRepository
        metadata: { name: charts, namespace: apps }
        spec: { url: https://charts.example.com, interval: 10m }
      - apiVersion: v1
        kind: ConfigMap
        metadata: { name: values, namespace: apps, labels: { reconcile.fluxcd.io/watch: Enabled } }
        data: { values.yaml: "tls: missing" }
      - apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: { name: web, namespace: apps }
        spec:
          interval: 5m
          valuesFrom: [{ kind: ConfigMap, name: values }]
          chart:
            spec: { chart: web, version: 1.0.0, sourceRef: { kind: HelmRepository, name: charts } }
  - { at: 10m, apply: [{ apiVersion: v1, kind: Secret, metadata: { name: web-tls, namespace: apps } }] }
  - at: 10m
    apply:
      - apiVersion: v1
        kind: ConfigMap
        metadata: { name: values, namespace: apps, labels: { reconcile.fluxcd.io/watch: Enabled } }
        data: { values.yaml: "tls: web-tls" }
  - { at: 1h, expect: { object: HelmRelease/apps/web, condition: Stalled, status: "True" } }
