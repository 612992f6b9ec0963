# twin: --flux 0.41.0
apiVersion: stuckcheck/v1
kind: Scenario
name: helm-account-gone-before-uninstall
description: >-
  Deleting a HelmRelease hangs. The ServiceAccount that it impersonates was deleted first, so the uninstall is refused
  at every try and the finalizer stays.
source: https://github.com/fluxcd/helm-controller/issues/554
flux: 0.35.0
known: [{ property: deletion-completes }]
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
      - { apiVersion: v1, kind: ServiceAccount, metadata: { name: deployer, namespace: apps } }
      - apiVersion: helm.toolkit.fluxcd.io/v2beta1
        kind: HelmRelease
        metadata: { name: web, namespace: apps }
        spec:
          interval: 5m
          serviceAccountName: deployer
          chart:
            spec: { chart: web, version: 1.0.0, sourceRef: { kind: HelmRepository, name: charts } }
  - { at: 7m, delete: ServiceAccount/apps/deployer }
  - { at: 7m, delete: HelmRelease/apps/web }
  - { at: 2h, expect: { object: HelmRelease/apps/web, exists: true } }
  - { at: 2h, expect: { log: is forbidden } }
