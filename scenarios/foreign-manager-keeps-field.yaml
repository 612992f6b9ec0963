# twin: --set controllers.kustomize-controller.args=[--override-manager=terraform]
apiVersion: stuckcheck/v1
kind: Scenario
name: foreign-manager-keeps-field
description: >-
  A key removed from Git stays, because another tool applied the same value and shares it. Only kubectl's entries are
  taken over. From Flux 2.2.0, --override-manager names more.
source: https://github.com/fluxcd/kustomize-controller/blob/v1.2.0/CHANGELOG.md
flux: 2.2.0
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
      manager: terraform
      manifests:
        - apiVersion: v1
          kind: ConfigMap
          metadata: { name: settings, namespace: default }
          data: { mode: fast, debug: verbose }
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
        apps/settings.yaml:
          - apiVersion: v1
            kind: ConfigMap
            metadata: { name: settings, namespace: default }
            data: { mode: fast }
  - { at: 29m, expect: { object: Kustomization/flux-system/apps, condition: Ready, status: "True" } }
  - { at: 29m, expect: { object: ConfigMap/default/settings, field: data.debug, equals: verbose } }
