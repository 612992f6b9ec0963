# twin: --flux 2.7.5
apiVersion: stuckcheck/v1
kind: Scenario
name: image-secret-is-no-docker-config
description: >-
  An ImageRepository's Secret has a user name and a password, but is not a Docker config. Until Flux 2.7 that fails
  the scan even of a public image. Later releases pass the Secret over, and scan anonymously.
source: https://github.com/fluxcd/image-reflector-controller/blob/v0.35.2/internal/secret/secret.go
flux: 2.6.4
remotes:
  images: { url: registry.example.com/web, tags: [1.0.0] }
timeline:
  - at: 0s
    apply:
      - apiVersion: v1
        kind: Secret
        metadata: { name: registry, namespace: flux-system }
        stringData: { username: example-user, password: example-password }
      - apiVersion: image.toolkit.fluxcd.io/v1beta2
        kind: ImageRepository
        metadata: { name: web, namespace: flux-system }
        spec: { image: registry.example.com/web, interval: 5m, secretRef: { name: registry } }
  - at: 1h
    expect:
      object: ImageRepository/flux-system/web
      condition: Ready
      status: "False"
      reason: AuthenticationFailed
      message: unknown secret type "Opaque"
known:
  - { property: eventually-ready, object: ImageRepository/flux-system/web }
