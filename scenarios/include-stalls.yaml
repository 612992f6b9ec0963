# twin: --flux 0.28.3
# twin: --flux 0.27.4
apiVersion: stuckcheck/v1
kind: Scenario
name: include-stalls
description: >-
  A GitRepository stays failed long after the repository that it includes has become Ready. It stalled when it found
  no artifact to include, and nothing watches included repositories.
source: https://github.com/fluxcd/source-controller/pull/639
flux: 0.28.2
remotes:
  app: { url: https://git.example.com/app, files: {} }
  lib: { url: https://git.example.com/lib, files: {} }
timeline:
  - { at: 0s, setRemote: { remote: lib, down: true } }
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1beta2
        kind: GitRepository
        metadata: { name: lib, namespace: flux-system }
        spec: { url: https://git.example.com/lib, interval: 1m, ref: { branch: main } }
  - at: 10s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1beta2
        kind: GitRepository
        metadata: { name: app, namespace: flux-system }
        spec:
          url: https://git.example.com/app
          interval: 1m
          ref: { branch: main }
          include: [{ repository: { name: lib } }]
  - { at: 1m, setRemote: { remote: lib, down: false } }
  - { at: 1h, expect: { object: GitRepository/flux-system/lib, condition: Ready, status: "True" } }
  - at: 1h
    expect: { object: GitRepository/flux-system/app, condition: Stalled, status: "True", reason: NoArtifact }
known:
  - { property: eventually-ready, object: GitRepository/flux-system/app }
