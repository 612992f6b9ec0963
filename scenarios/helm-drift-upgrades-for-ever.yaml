# twin: --flux 2.2.0 --set timeline.0.apply.1.apiVersion=helm.toolkit.fluxcd.io/v2beta2 --set timeline.0.apply.1.spec.driftDetection.mode=enabled
apiVersion: stuckcheck/v1
kind: Scenario
name: helm-drift-upgrades-for-ever
description: >-
  With the DetectDrift gate on, a HelmRelease makes a new revision at every interval. It answers drift with an
  upgrade, but Helm patches a custom resource only by the difference between two manifests, so the drift stays.
source: https://github.com/fluxcd/helm-controller/blob/v0.37.0/CHANGELOG.md
flux: 2.1.2
controllers: { helm-controller: { args: [--feature-gates=DetectDrift=true] } }
known: [{ property: settles }]
remotes:
  charts:
    url: https://charts.example.com
    charts:
      web:
        1.0.0:
          - { apiVersion: example.com/v1, kind: Widget, metadata: { name: web }, spec: { size: 1 } }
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
  - { at: 1m, patch: { object: Widget.example.com/apps/web, merge: { spec: { size: 2 } } } }
  - { at: 21m, expect: { object: HelmRelease/apps/web, field: status.lastReleaseRevision, equals: 5 } }
  - { at: 21m, expect: { object: Widget.example.com/apps/web, field: spec.size, equals: 2 } }
