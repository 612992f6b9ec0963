# twin: --flux 2.0.0
apiVersion: stuckcheck/v1
kind: Scenario
name: dependency-on-namesake-source
description: >-
  A Kustomization waits for ever for a dependency that is Ready. Their sources have one name in two namespaces, so
  they are taken for one source and their revisions never match. Fixed in Flux 2.0.0.
source: https://github.com/fluxcd/kustomize-controller/blob/v1.0.0/CHANGELOG.md
flux: 0.41.2
known:
  - { property: eventually-ready, object: Kustomization/team/app }
remotes:
  fleet:
    url: https://git.example.com/fleet
    files:
      infra/settings.yaml:
        - apiVersion: v1
          kind: ConfigMap
          metadata: { name: settings, namespace: default }
          data: { mode: fast }
  team:
    url: https://git.example.com/team
    files:
      app/settings.yaml:
        - apiVersion: v1
          kind: ConfigMap
          metadata: { name: settings, namespace: team }
          data: { mode: fast }
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1beta2
        kind: GitRepository
        metadata: { name: fleet, namespace: flux-system }
        spec: { url: https://git.example.com/fleet, interval: 1m, ref: { branch: main } }
      - apiVersion: kustomize.toolkit.fluxcd.io/v1beta2
        kind: Kustomization
        metadata: { name: infra, namespace: flux-system }
        spec:
          interval: 10m
          path: ./infra
          prune: true
          sourceRef: { kind: GitRepository, name: fleet }
      - apiVersion: source.toolkit.fluxcd.io/v1beta2
        kind: GitRepository
        metadata: { name: fleet, namespace: team }
        spec: { url: https://git.example.com/team, interval: 1m, ref: { branch: main } }
      - apiVersion: kustomize.toolkit.fluxcd.io/v1beta2
        kind: Kustomization
        metadata: { name: app, namespace: team }
        spec:
          interval: 10m
          path: ./app
          prune: true
          sourceRef: { kind: GitRepository, name: fleet }
          dependsOn: [{ name: infra, namespace: flux-system }]
  - { at: 29m, expect: { object: Kustomization/flux-system/infra, condition: Ready, status: "True" } }
  - at: 29m
    expect:
      object: Kustomization/team/app
      condition: Ready
      status: "False"
      reason: DependencyNotReady
      message: "dependency 'flux-system/infra'"
