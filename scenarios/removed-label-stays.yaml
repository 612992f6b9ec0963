# twin: --flux 0.26.0
apiVersion: stuckcheck/v1
kind: Scenario
name: removed-label-stays
description: >-
  A label removed from Git stays until something else in the object changes. The drift check only looks for labels
  that are new or different. Fixed in Flux 0.26.0.
source: https://github.com/fluxcd/kustomize-controller/blob/v0.20.0/CHANGELOG.md
flux: 0.25.3
known:
  - { property: converges-to-source, object: ConfigMap/default/settings }
remotes:
  fleet:
    url: https://git.example.com/fleet
    files:
      apps/settings.yaml:
        - apiVersion: v1
          kind: ConfigMap
          metadata: { name: settings, namespace: default, labels: { canary: active } }
          data: { mode: fast }
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1beta1
        kind: GitRepository
        metadata: { name: fleet, namespace: flux-system }
        spec: { url: https://git.example.com/fleet, interval: 1m, ref: { branch: main } }
      - apiVersion: kustomize.toolkit.fluxcd.io/v1beta2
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
        apps/settings.yaml:
          - apiVersion: v1
            kind: ConfigMap
            metadata: { name: settings, namespace: default }
            data: { mode: fast }
  - { at: 29m, expect: { object: Kustomization/flux-system/apps, condition: Ready, status: "True" } }
  - { at: 29m, expect: { object: ConfigMap/default/settings, field: metadata.labels.canary, equals: active } }
