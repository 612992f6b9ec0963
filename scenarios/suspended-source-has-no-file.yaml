# twin: --set timeline.2.restart.keepStorage=true
apiVersion: stuckcheck/v1
kind: Scenario
name: suspended-source-has-no-file
description: >-
  A Kustomization finds no artifact although its source is Ready. source-controller lost its disk in a restart, and
  does not fetch a suspended source again. Cured by resuming the source.
source: https://github.com/fluxcd/kustomize-controller/blob/v0.26.3/CHANGELOG.md
flux: 2.9.4
known:
  - { property: eventually-ready, object: Kustomization/flux-system/apps }
remotes:
  fleet:
    url: https://git.example.com/fleet
    files:
      apps/settings.yaml:
        - apiVersion: v1
          kind: ConfigMap
          metadata: { name: settings, namespace: default }
          data: { mode: fast }
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1
        kind: GitRepository
        metadata: { name: fleet, namespace: flux-system }
        spec: { url: https://git.example.com/fleet, interval: 1m, ref: { branch: main } }
      - apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: { name: apps, namespace: flux-system }
        spec:
          interval: 10m
          path: ./apps
          prune: true
          sourceRef: { kind: GitRepository, name: fleet }
  - { at: 2m, suspend: GitRepository/flux-system/fleet }
  - { at: 3m, restart: { controller: source-controller, keepStorage: false } }
  - at: 29m
    expect:
      object: Kustomization/flux-system/apps
      condition: Ready
      status: "False"
      reason: ArtifactFailed
      message: "Source is not ready, artifact not found, retrying in 30s"
