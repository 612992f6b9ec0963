# twin: --flux 0.31.1
apiVersion: stuckcheck/v1
kind: Scenario
name: helm-account-in-target-namespace
description: >-
  A HelmRelease with a service account and a target namespace is refused everything. This release impersonates an
  account of that name in the target namespace, where there is none.
source: https://github.com/fluxcd/helm-controller/blob/v0.22.1/CHANGELOG.md
flux: 0.31.0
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
      - { apiVersion: v1, kind: ServiceAccount, metadata: { name: deployer, namespace: apps } }
      - { apiVersion: v1, kind: Namespace, metadata: { name: web } }
      - apiVersion: helm.toolkit.fluxcd.io/v2beta1
        kind: HelmRelease
        metadata: { name: web, namespace: apps }
        spec:
          interval: 5m
          serviceAccountName: deployer
          targetNamespace: web
          chart:
            spec: { chart: web, version: 1.0.0, sourceRef: { kind: HelmRepository, name: charts } }
  - at: 1h
    expect: { object: HelmRelease/apps/web, condition: Ready, status: "False", reason: GetLastReleaseFailed }
  - { at: 1h, expect: { log: "system:serviceaccount:web:deployer" } }
