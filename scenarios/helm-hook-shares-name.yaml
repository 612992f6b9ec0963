# twin: --flux 2.8.6
# twin: --set timeline.0.apply.1.spec.postRenderStrategy=separate
apiVersion: stuckcheck/v1
kind: Scenario
name: helm-hook-shares-name
description: >-
  An install fails with "may not add resource with an already registered id". The chart has one ConfigMap both as a hook
  and as an ordinary object, and Helm 4 sends the two through the post-renderer together.
source: https://github.com/fluxcd/helm-controller/blob/v1.6.0/CHANGELOG.md
flux: 2.9.0
known: [{ property: eventually-ready }]
remotes:
  charts:
    url: https://charts.example.com
    charts:
      web:
        1.0.0:
          - { apiVersion: v1, kind: ConfigMap, metadata: { name: settings }, data: { mode: fast } }
          - apiVersion: v1
            kind: ConfigMap
            metadata: { name: settings, annotations: { helm.sh/hook: pre-install, helm.sh/hook-delete-policy: hook-succeeded } }
            data: { mode: fast }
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
  - at: 1h
    expect: { object: HelmRelease/apps/web, condition: Ready, status: "False", message: already registered id }
