# twin: --flux 0.26.2
apiVersion: stuckcheck/v1
kind: Scenario
name: renamed-manager-orphans-field
description: >-
  A key removed from Git stays, owned by nobody, after a hand edit of the same object. The clean-up renames kubectl's
  entry to the controller's own, which it then replaces. Flux 0.26.2 merges the two.
source: https://github.com/fluxcd/kustomize-controller/pull/562
flux: 0.26.0
known:
  - { property: converges-to-source, object: ConfigMap/default/settings }
remotes:
  fleet:
    url: https://git.example.com/fleet
    files:
      apps/settings.yaml:
        - apiVersion: v1
          kind: ConfigMap
          metadata: { name: settings, namespace: default }
          data: { mode: fast, debug: verbose }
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
  - at: 2m
    patch: { object: ConfigMap/default/settings, manager: kubectl-edit, merge: { data: { note: by-hand } } }
  - at: 3m
    commit:
      remote: fleet
      files:
        apps/settings.yaml:
          - apiVersion: v1
            kind: ConfigMap
            metadata: { name: settings, namespace: default }
            data: { mode: fast }
  - { at: 29m, expect: { object: Kustomization/flux-system/apps, condition: Ready, status: "True" } }
  - { at: 29m, expect: { object: ConfigMap/default/settings, field: data.debug, equals: verbose } }
