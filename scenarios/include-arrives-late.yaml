# twin: --flux 0.31.0
apiVersion: stuckcheck/v1
kind: Scenario
name: include-arrives-late
description: >-
  A GitRepository stays failed for a quarter of an hour after the repository that it includes is created. A missing
  include is an ordinary error, so the retries have backed off by then.
source: https://github.com/fluxcd/source-controller/pull/724
flux: 0.30.2
properties: { recovers-within: 5m }
remotes:
  app: { url: https://git.example.com/app, files: {} }
  lib: { url: https://git.example.com/lib, files: {} }
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1beta2
        kind: GitRepository
        metadata: { name: app, namespace: flux-system }
        spec:
          url: https://git.example.com/app
          interval: 1m
          ref: { branch: main }
          include: [{ repository: { name: lib } }]
  - at: 26m
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1beta2
        kind: GitRepository
        metadata: { name: lib, namespace: flux-system }
        spec: { url: https://git.example.com/lib, interval: 1m, ref: { branch: main } }
  - at: 40m
    expect:
      object: GitRepository/flux-system/app
      condition: Ready
      status: "False"
      message: could not get resource for include 'lib'
  - { at: 41m, expect: { object: GitRepository/flux-system/app, condition: Ready, status: "True" } }
known:
  - { property: recovers-within, object: GitRepository/flux-system/app }
