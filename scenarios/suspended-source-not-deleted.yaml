# twin: --flux 0.36.0
# twin: --flux 0.27.4
apiVersion: stuckcheck/v1
kind: Scenario
name: suspended-source-not-deleted
description: >-
  A suspended source is deleted and stays Terminating. The controller returns for a suspended object before it looks
  at deletion, so the finalizer is never removed.
source: https://github.com/fluxcd/source-controller/pull/937
flux: 0.35.0
remotes:
  app: { url: https://git.example.com/app, files: {} }
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1beta2
        kind: GitRepository
        metadata: { name: app, namespace: flux-system }
        spec: { url: https://git.example.com/app, interval: 1m, ref: { branch: main } }
  - at: 4m
    expect:
      object: GitRepository/flux-system/app
      condition: Ready
      status: "True"
      message: stored artifact for revision 'main/
  - { at: 5m, suspend: GitRepository/flux-system/app }
  - { at: 10m, delete: GitRepository/flux-system/app }
  - { at: 1h, expect: { object: GitRepository/flux-system/app, exists: true } }
known:
  - { property: deletion-completes, object: GitRepository/flux-system/app }
