# twin: --flux 2.7.5
apiVersion: stuckcheck/v1
kind: Scenario
name: image-tags-with-leading-zeros
description: >-
  An ImagePolicy finds no version among tags such as 2025.01.15, because a number with a leading zero is not strict
  semver. Flux 2.7 accepts them.
source: https://github.com/fluxcd/pkg/blob/version/v0.9.0/version/version.go
flux: 2.6.4
remotes:
  images: { url: registry.example.com/web, tags: [2025.01.15, 2025.02.03] }
timeline:
  - at: 0s
    apply:
      - apiVersion: image.toolkit.fluxcd.io/v1beta2
        kind: ImageRepository
        metadata: { name: web, namespace: flux-system }
        spec: { image: registry.example.com/web, interval: 5m }
      - apiVersion: image.toolkit.fluxcd.io/v1beta2
        kind: ImagePolicy
        metadata: { name: web, namespace: flux-system }
        spec: { imageRepositoryRef: { name: web }, policy: { semver: { range: '>=2025.0.0' } } }
  - at: 1h
    expect:
      object: ImagePolicy/flux-system/web
      condition: Ready
      status: "False"
      reason: Failure
      message: unable to determine latest version from provided list
known:
  - { property: eventually-ready, object: ImagePolicy/flux-system/web }
