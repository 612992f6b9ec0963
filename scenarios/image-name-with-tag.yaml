# twin: --set timeline.0.apply.0.spec.image=registry.example.com/web
apiVersion: stuckcheck/v1
kind: Scenario
name: image-name-with-tag
description: >-
  An ImageRepository's image has a tag, so it stalls. From Flux 2.6 its policies stall with it.
source: https://github.com/fluxcd/image-reflector-controller/blob/v0.35.0/internal/controller/imagepolicy_controller.go
flux: 2.9.4
remotes:
  images: { url: registry.example.com/web, tags: [1.0.0] }
timeline:
  - at: 0s
    apply:
      - apiVersion: image.toolkit.fluxcd.io/v1
        kind: ImageRepository
        metadata: { name: web, namespace: flux-system }
        spec: { image: registry.example.com/web:1.0.0, interval: 5m }
      - apiVersion: image.toolkit.fluxcd.io/v1
        kind: ImagePolicy
        metadata: { name: web, namespace: flux-system }
        spec: { imageRepositoryRef: { name: web }, policy: { semver: { range: 1.x } } }
  - at: 1h
    expect:
      object: ImagePolicy/flux-system/web
      condition: Stalled
      status: "True"
      reason: ImageURLInvalid
      message: should not include a tag
known:
  - { property: eventually-ready, object: ImageRepository/flux-system/web }
