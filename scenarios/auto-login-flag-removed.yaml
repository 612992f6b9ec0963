# twin: --flux 2.6.4
apiVersion: stuckcheck/v1
kind: Scenario
name: auto-login-flag-removed
description: >-
  From Flux 2.7 no image is scanned, and no ImageRepository gets a status. The controller is still given
  --aws-autologin-for-ecr, which was removed, so it does not start.
source: https://github.com/fluxcd/image-reflector-controller/blob/v1.0.1/main.go
flux: 2.7.0
controllers: { image-reflector-controller: { args: [--aws-autologin-for-ecr] } }
remotes:
  images: { url: registry.example.com/web, tags: [1.0.0] }
timeline:
  - at: 0s
    apply:
      - apiVersion: image.toolkit.fluxcd.io/v1
        kind: ImageRepository
        metadata: { name: web, namespace: flux-system }
        spec: { image: registry.example.com/web, interval: 1m }
known:
  - { property: eventually-ready, object: ImageRepository/flux-system/web }
