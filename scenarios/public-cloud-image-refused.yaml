# twin: --flux 0.31.5
# twin: --flux 0.31.3
apiVersion: stuckcheck/v1
kind: Scenario
name: public-cloud-image-refused
description: >-
  A public image on a cloud's registry is never scanned. The controller recognises the host, finds auto-login switched
  off, and takes that for a failure where it should scan anonymously.
source: https://github.com/fluxcd/image-reflector-controller/pull/290
flux: 0.31.4
remotes:
  images: { url: gcr.io/example/web, tags: [1.0.0] }
timeline:
  - at: 0s
    apply:
      - apiVersion: image.toolkit.fluxcd.io/v1beta1
        kind: ImageRepository
        metadata: { name: web, namespace: flux-system }
        spec: { image: gcr.io/example/web, interval: 1m }
  - at: 1h
    expect:
      object: ImageRepository/flux-system/web
      condition: Ready
      status: "False"
      message: GCR authentication failed
  - at: 1h
    expect: { object: ImageRepository/flux-system/web, field: "metadata.finalizers[0]", equals: finalizers.fluxcd.io }
known:
  - { property: eventually-ready, object: ImageRepository/flux-system/web }
