# twin: --flux 0.27.0 --set timeline.0.apply.1.spec.postBuild.substituteFrom.0.optional=true
apiVersion: stuckcheck/v1
kind: Scenario
name: optional-variables-are-required
description: >-
  A Kustomization fails to build because a substituteFrom ConfigMap is missing, although every variable has a default.
  It can be marked optional from Flux 0.27.0.
source: https://github.com/fluxcd/kustomize-controller/blob/v0.21.0/CHANGELOG.md
flux: 0.26.3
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
          data: { region: "${region:=north}" }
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
          postBuild:
            substitute: { stage: test }
            substituteFrom: [{ kind: ConfigMap, name: overrides }]
  - at: 29m
    expect:
      object: Kustomization/flux-system/apps
      condition: Ready
      status: "False"
      reason: BuildFailed
      message: "substitute from 'ConfigMap/overrides' error"
