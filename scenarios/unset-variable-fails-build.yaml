# twin: --flux 2.8.8
# twin: --set controllers.kustomize-controller.args=[--feature-gates=StrictPostBuildSubstitutions=false]
apiVersion: stuckcheck/v1
kind: Scenario
name: unset-variable-fails-build
description: >-
  A Kustomization that built on Flux 2.8 fails on 2.9, where a variable with neither a value nor a default is an
  error. Cured by a default, by escaping it as $${name}, or by StrictPostBuildSubstitutions=false.
source: https://github.com/fluxcd/kustomize-controller/blob/v1.9.0/CHANGELOG.md
flux: 2.9.0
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
          data: { region: "${region}", script: "cd ${HOME}/app" }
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
          postBuild: { substitute: { region: north } }
  - at: 29m
    expect:
      object: Kustomization/flux-system/apps
      condition: Ready
      status: "False"
      reason: BuildFailed
      message: "variable not set (strict mode)"
