# twin: --set timeline.2.restart.keepStorage=true
apiVersion: stuckcheck/v1
kind: Scenario
name: suspended-source-loses-artifact
description: >-
  A HelmChart reports that its HelmRepository has no artifact, while the repository is Ready and names one. The
  repository was suspended when source-controller's pod, and so its disk, was replaced, and a suspended source is
  never fetched again.
source: https://github.com/fluxcd/source-controller/blob/v1.9.1/internal/controller/helmchart_controller.go
flux: 2.9.4
remotes:
  charts: { url: https://charts.example.com, charts: { web: [1.0.0] } }
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1
        kind: HelmRepository
        metadata: { name: charts, namespace: flux-system }
        spec: { url: https://charts.example.com, interval: 5m }
      - apiVersion: source.toolkit.fluxcd.io/v1
        kind: HelmChart
        metadata: { name: web, namespace: flux-system }
        spec: { chart: web, version: 1.0.0, interval: 5m, sourceRef: { kind: HelmRepository, name: charts } }
  - { at: 10m, suspend: HelmRepository/flux-system/charts }
  - { at: 20m, restart: { controller: source-controller, keepStorage: false } }
  - { at: 1h, expect: { object: HelmRepository/flux-system/charts, condition: Ready, status: "True" } }
  - at: 1h
    expect: { object: HelmChart/flux-system/web, condition: Ready, status: "False", reason: NoSourceArtifact }
known:
  - { property: eventually-ready, object: HelmChart/flux-system/web }
