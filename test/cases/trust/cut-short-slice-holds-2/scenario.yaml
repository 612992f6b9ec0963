apiVersion: stuckcheck/v1
kind: Scenario
description: A Kustomization is moved to a second source. That is deleted and applied again, in either order.
remotes:
  old: { url: https://git.example.com/old, files: { app/map.yaml: &map [{ apiVersion: v1, kind: ConfigMap, metadata: { name: app, namespace: default } }] } }
  new: { url: https://git.example.com/new, files: { app/map.yaml: *map } }
timeline:
  - apply:
      - apiVersion: source.toolkit.fluxcd.io/v1
        kind: GitRepository
        metadata: { name: old }
        spec: { url: https://git.example.com/old, interval: 10m, ref: { branch: main } }
      - &new
        apiVersion: source.toolkit.fluxcd.io/v1
        kind: GitRepository
        metadata: { name: new }
        spec: { url: https://git.example.com/new, interval: 10m, ref: { branch: main } }
      - apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: { name: app }
        spec: { interval: 5m, path: ./app, prune: true, sourceRef: { kind: GitRepository, name: old } }
  - { at: 1m..3m, patch: { object: Kustomization/app, merge: { spec: { sourceRef: { name: new } } } } }
  - { at: 2m, patch: { object: Kustomization/app, merge: { spec: { sourceRef: { name: old } } } } }
  - { at: 6m..8m, delete: GitRepository/new }
  - { at: 7m, apply: [*new] }
