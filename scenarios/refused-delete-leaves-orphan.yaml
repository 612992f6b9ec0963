# twin: --flux 2.9.0
apiVersion: stuckcheck/v1
kind: Scenario
name: refused-delete-leaves-orphan
description: >-
  A ConfigMap removed from Git stays in the cluster while the Kustomization is Ready. The inventory is replaced before
  pruning, so a delete that is refused once is never tried again. Fixed in Flux 2.9.0.
source: https://github.com/fluxcd/kustomize-controller/issues/1664
flux: 2.8.8
known:
  - { property: converges-to-source, object: ConfigMap/default/old }
remotes:
  fleet:
    url: https://git.example.com/fleet
    files:
      apps/keep.yaml:
        - apiVersion: v1
          kind: ConfigMap
          metadata: { name: keep, namespace: default }
          data: { mode: fast }
      apps/old.yaml:
        - apiVersion: v1
          kind: ConfigMap
          metadata: { name: old, namespace: default }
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
          interval: 1m
          path: ./apps
          prune: true
          sourceRef: { kind: GitRepository, name: fleet }
  - { at: 1m, until: 10m, reject: { verb: delete, object: ConfigMap/default/old, code: 403 } }
  - at: 2m
    commit:
      remote: fleet
      files:
        apps/old.yaml: null
  - { at: 1h, expect: { object: Kustomization/flux-system/apps, condition: Ready, status: "True" } }
  - { at: 1h, expect: { object: ConfigMap/default/old, exists: true } }
