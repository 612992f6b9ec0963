# twin: --flux 2.7.0
apiVersion: stuckcheck/v1
kind: Scenario
name: wait-includes-ignored-object
description: >-
  A Kustomization with wait times out on an object that it never applies, since the object is marked ssa: Ignore. From
  Flux 2.7.0 skipped objects are not waited for.
source: https://github.com/fluxcd/kustomize-controller/blob/v1.7.0/CHANGELOG.md
flux: 2.6.4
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
          data: { mode: fast }
        - apiVersion: v1
          kind: ConfigMap
          metadata: { name: example, namespace: default, annotations: { kustomize.toolkit.fluxcd.io/ssa: Ignore } }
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
          wait: true
          timeout: 2m
  - at: 5m
    expect:
      object: Kustomization/flux-system/apps
      condition: Ready
      status: "False"
      reason: HealthCheckFailed
      message: "ConfigMap/default/example status: 'NotFound'"
