# twin: --flux 2.1.2
apiVersion: stuckcheck/v1
kind: Scenario
name: helm-sleeps-through-source-restart
description: >-
  A HelmRelease stays failed for an hour after source-controller has fetched its chart again. The artifact comes back
  at the revision that was last attempted, and the watch discards such a change.
source: https://github.com/fluxcd/helm-controller/blob/v0.36.2/CHANGELOG.md
flux: 2.1.1
properties: { recovers-within: 20m }
known: [{ property: recovers-within }]
remotes:
  charts:
    url: oci://registry.example.com/charts
    charts:
      web: [1.0.0]
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1beta2
        kind: HelmRepository
        metadata: { name: charts, namespace: apps }
        spec: { type: oci, url: oci://registry.example.com/charts, interval: 10m }
      - apiVersion: helm.toolkit.fluxcd.io/v2beta1
        kind: HelmRelease
        metadata: { name: web, namespace: apps }
        spec:
          interval: 1h
          chart:
            spec: { chart: web, version: 1.0.0, sourceRef: { kind: HelmRepository, name: charts } }
  - { at: 58m, setRemote: { remote: charts, down: true } }
  - { at: 58m, restart: source-controller }
  - { at: 59m, reconcile: HelmRelease/apps/web }
  - { at: 62m, setRemote: { remote: charts, down: false } }
  - { at: 90m, expect: { object: HelmChart/apps/apps-web, condition: Ready, status: "True" } }
  - { at: 90m, expect: { object: HelmRelease/apps/web, condition: Ready, status: "False", reason: ArtifactFailed } }
