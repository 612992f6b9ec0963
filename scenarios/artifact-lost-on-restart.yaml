# twin: --flux 2.1.2
apiVersion: stuckcheck/v1
kind: Scenario
name: artifact-lost-on-restart
description: >-
  A Kustomization that runs while source-controller is restarting stays failed for its whole interval, since the
  artifact returns at the revision that it last tried. Fixed in Flux 2.1.2.
source: https://github.com/fluxcd/kustomize-controller/blob/v1.1.1/CHANGELOG.md
flux: 2.1.1
properties: { recovers-within: 10m }
known:
  - { property: recovers-within, object: Kustomization/flux-system/apps }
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
          interval: 1h
          path: ./apps
          prune: true
          sourceRef: { kind: GitRepository, name: fleet }
  - { at: 5m, setRemote: { remote: fleet, down: true } }
  - { at: 6m, restart: source-controller }
  - { at: 7m, reconcile: Kustomization/flux-system/apps }
  - { at: 8m, setRemote: { remote: fleet, down: false } }
  - at: 50m
    expect: { object: Kustomization/flux-system/apps, condition: Ready, status: "False", reason: ArtifactFailed }
