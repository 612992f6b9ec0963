# twin: --set controllers.kustomize-controller.args=[]
apiVersion: stuckcheck/v1
kind: Scenario
name: cross-namespace-source-blocked
description: >-
  A tenant's Kustomization is denied a source in another namespace, because the controller runs with --no-cross-
  namespace-refs. Cured by a source in the tenant's own namespace, or by dropping the flag.
source: https://github.com/fluxcd/kustomize-controller/blob/v0.20.0/CHANGELOG.md
flux: 2.9.4
controllers: { kustomize-controller: { args: [--no-cross-namespace-refs=true] } }
known:
  - { property: eventually-ready, object: Kustomization/team/app }
remotes:
  fleet:
    url: https://git.example.com/fleet
    files:
      app/settings.yaml:
        - apiVersion: v1
          kind: ConfigMap
          metadata: { name: settings, namespace: team }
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
        metadata: { name: app, namespace: team }
        spec:
          interval: 10m
          path: ./app
          prune: true
          sourceRef: { kind: GitRepository, name: fleet, namespace: flux-system }
  - at: 29m
    expect:
      object: Kustomization/team/app
      condition: Ready
      status: "False"
      reason: AccessDenied
      message: "cross-namespace references have been blocked"
  - { at: 29m, expect: { object: Kustomization/team/app, condition: Stalled, status: "True" } }
