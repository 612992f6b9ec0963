# twin: --flux 2.2.3
apiVersion: stuckcheck/v1
kind: Scenario
name: emptied-folder-fails-to-build
description: >-
  Removing the last manifest of a folder fails the build, and the object is never pruned. A regression of Flux 2.2.0,
  fixed in 2.2.3.
source: https://github.com/fluxcd/kustomize-controller/blob/v1.2.2/CHANGELOG.md
flux: 2.2.2
known:
  - { property: eventually-ready, object: Kustomization/flux-system/apps }
remotes:
  fleet:
    url: https://git.example.com/fleet
    files:
      apps/README.md: []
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
  - at: 5m
    commit:
      remote: fleet
      files:
        apps/settings.yaml: null
  - at: 29m
    expect:
      object: Kustomization/flux-system/apps
      condition: Ready
      status: "False"
      reason: BuildFailed
      message: "kustomization.yaml is empty"
  - { at: 29m, expect: { object: ConfigMap/default/settings, exists: true } }
