# twin: --flux 2.2.0
apiVersion: stuckcheck/v1
kind: Scenario
name: helm-upgrade-cut-short
description: >-
  A HelmRelease fails for ever with "another operation (install/upgrade/rollback) is in progress". helm-controller was
  killed during an upgrade, and the pending revision that it left in Helm's storage is a lock that nothing clears.
source: https://github.com/fluxcd/flux2/issues/3711
flux: 0.37.0
cluster: { rollout: 2m }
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
        1.1.0:
          - apiVersion: apps/v1
            kind: Deployment
            metadata: { name: web }
            spec:
              selector: { matchLabels: { app: web } }
              template:
                metadata: { labels: { app: web } }
                spec:
                  containers: [{ name: web, image: "web:2" }]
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
          chart:
            spec: { chart: web, version: 1.0.0, sourceRef: { kind: HelmRepository, name: charts } }
  - { at: 5m, expect: { object: HelmRelease/apps/web, condition: Ready, status: "True" } }
  - { at: 6m, patch: { object: HelmRelease/apps/web, merge: { spec: { chart: { spec: { version: 1.1.0 } } } } } }
  - { at: 6m30s, restart: { controller: helm-controller, down: 15s } }
  - at: 1h
    expect:
      object: HelmRelease/apps/web
      condition: Ready
      status: "False"
      message: another operation (install/upgrade/rollback) is in progress
