# twin: --flux 0.31.0
# twin: --flux 0.27.4
apiVersion: stuckcheck/v1
kind: Scenario
name: ignore-change-missed
description: >-
  A folder is taken out of a GitRepository's spec.ignore, and its objects are still not applied. The artifact is
  rebuilt only for a new revision, so the change has no effect until the next commit.
source: https://github.com/fluxcd/source-controller/pull/724
flux: 0.30.2
remotes:
  app:
    url: https://git.example.com/app
    files:
      base/a.yaml: [{ apiVersion: v1, kind: ConfigMap, metadata: { name: a, namespace: flux-system } }]
      extra/b.yaml: [{ apiVersion: v1, kind: ConfigMap, metadata: { name: b, namespace: flux-system } }]
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1beta2
        kind: GitRepository
        metadata: { name: app, namespace: flux-system }
        spec: { url: https://git.example.com/app, interval: 1m, ref: { branch: main }, ignore: /extra/ }
      - apiVersion: kustomize.toolkit.fluxcd.io/v1beta2
        kind: Kustomization
        metadata: { name: app, namespace: flux-system }
        spec: { interval: 10m, path: ./, prune: true, sourceRef: { kind: GitRepository, name: app } }
  - { at: 5m, patch: { object: GitRepository/flux-system/app, merge: { spec: { ignore: /docs/ } } } }
  - { at: 1h, expect: { object: GitRepository/flux-system/app, condition: Ready, status: "True" } }
  - { at: 1h, expect: { object: ConfigMap/flux-system/b, exists: false } }
known:
  - { property: converges-to-source, object: GitRepository/flux-system/app }
