# twin: --set timeline.1.patch.merge.spec.targetNamespace=apps
apiVersion: stuckcheck/v1
kind: Scenario
name: helm-move-deletes-stranger
description: >-
  A HelmRelease gets a new targetNamespace and stays Ready, but a ConfigMap that was already there has lost its data.
  The uninstall looks for the chart's objects in the new namespace, so it deletes their namesakes and leaves the old ones.
source: https://github.com/fluxcd/helm-controller/blob/v1.6.1/internal/controller/helmrelease_controller.go
flux: 2.9.0
properties: { keeps-live-objects: true }
known: [{ property: keeps-live-objects }]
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
      - { apiVersion: v1, kind: Namespace, metadata: { name: shop } }
      - { apiVersion: v1, kind: ConfigMap, metadata: { name: settings, namespace: shop }, data: { currency: EUR } }
  - { at: 7m, patch: { object: HelmRelease/apps/web, merge: { spec: { targetNamespace: shop } } } }
  - { at: 20m, expect: { object: HelmRelease/apps/web, condition: Ready, status: "True" } }
  - { at: 20m, expect: { object: ConfigMap/apps/settings, exists: true } }
  - { at: 20m, expect: { object: ConfigMap/shop/settings, field: data, equals: { mode: fast } } }
