# twin: --flux 2.7.0
apiVersion: stuckcheck/v1
kind: Scenario
name: variables-arrive-late
description: >-
  A Kustomization stays failed for its whole interval after the ConfigMap with its variables has arrived. From Flux
  2.7.0 a labelled ConfigMap or Secret is watched.
source: https://github.com/fluxcd/kustomize-controller/blob/v1.7.0/CHANGELOG.md
flux: 2.6.4
properties: { recovers-within: 5m }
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
          data: { region: "${region}" }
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
          postBuild: { substituteFrom: [{ kind: ConfigMap, name: vars }] }
  - at: 5m
    apply:
      - apiVersion: v1
        kind: ConfigMap
        metadata: { name: vars, namespace: flux-system, labels: { reconcile.fluxcd.io/watch: Enabled } }
        data: { region: north }
  - at: 50m
    expect: { object: Kustomization/flux-system/apps, condition: Ready, status: "False", reason: BuildFailed }
  - { at: 70m, expect: { object: Kustomization/flux-system/apps, condition: Ready, status: "True" } }
