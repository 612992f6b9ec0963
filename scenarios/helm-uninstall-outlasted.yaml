# twin: --set timeline.1.patch.merge.metadata.finalizers=[]
apiVersion: stuckcheck/v1
kind: Scenario
name: helm-uninstall-outlasted
description: >-
  A HelmRelease is deleted and one of its objects stays terminating. The uninstall waits for that object's finalizer
  until it times out, then forgets the release, so nothing is left to report the object.
source: https://github.com/fluxcd/helm-controller/issues/1021
flux: 2.3.0
known: [{ property: deletion-completes }]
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
  - { at: 1m, patch: { object: ConfigMap/apps/settings, merge: { metadata: { finalizers: [example.com/backup] } } } }
  - { at: 2m, delete: HelmRelease/apps/web }
  - { at: 6m, expect: { object: HelmRelease/apps/web, exists: true } }
  - { at: 8m, expect: { object: HelmRelease/apps/web, exists: false } }
  - { at: 1h, expect: { object: ConfigMap/apps/settings, exists: true } }
