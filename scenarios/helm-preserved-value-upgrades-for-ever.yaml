# twin: --set timeline.0.apply.1.spec.upgrade.preserveValues=false
apiVersion: stuckcheck/v1
kind: Scenario
name: helm-preserved-value-upgrades-for-ever
description: >-
  With preserveValues, a HelmRelease makes a new revision at every interval once a value is removed. Helm puts the old
  value back in each upgrade, so the stored values never equal those that the controller wants.
source: https://github.com/fluxcd/helm-controller/blob/v1.6.1/internal/action/verify.go
flux: 2.9.0
known: [{ property: settles }]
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
      - apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: { name: web, namespace: apps }
        spec:
          interval: 5m
          chart:
            spec: { chart: web, version: 1.0.0, sourceRef: { kind: HelmRepository, name: charts } }
          upgrade: { preserveValues: true }
          values: { replicas: 2, debug: true }
  - { at: 7m, patch: { object: HelmRelease/apps/web, merge: { spec: { values: { debug: null } } } } }
  - { at: 19m, expect: { object: HelmRelease/apps/web, field: "status.history[0].version", equals: 4 } }
