# twin: --flux 2.7.3
# twin: --flux 2.6.4
# twin: --flux 0.39.0
apiVersion: stuckcheck/v1
kind: Scenario
name: image-policy-after-restart
description: >-
  After the controller's pod is replaced, an ImagePolicy reports no tags in database for good while its
  ImageRepository is Ready. The policy ran before the first scan had refilled the database. It does not retry, and a
  scan that finds the same tags wakes nobody.
source: https://github.com/fluxcd/image-reflector-controller/issues/844
flux: 2.7.2
remotes:
  images: { url: registry.example.com/web, tags: [1.0.0] }
timeline:
  - at: 0s
    apply:
      - apiVersion: image.toolkit.fluxcd.io/v1
        kind: ImageRepository
        metadata: { name: web, namespace: flux-system }
        spec: { image: registry.example.com/web, interval: 5m }
      - apiVersion: image.toolkit.fluxcd.io/v1
        kind: ImagePolicy
        metadata: { name: web, namespace: flux-system }
        spec: { imageRepositoryRef: { name: web }, policy: { semver: { range: 1.x } } }
  - { at: 10m30s, setRemote: { remote: images, delay: 10s } }
  - { at: 11m, restart: image-reflector-controller }
  - { at: 11m5s, expect: { object: ImagePolicy/flux-system/web, condition: Ready, status: "False" } }
  - { at: 12m, setRemote: { remote: images, delay: 0s } }
  - at: 2h
    expect:
      object: ImageRepository/flux-system/web
      condition: Ready
      status: "True"
      message: "successful scan: found 1 tags"
  - at: 2h
    expect: { object: ImagePolicy/flux-system/web, condition: Ready, status: "False", message: no tags in database }
known:
  - { property: eventually-ready, object: ImagePolicy/flux-system/web }
