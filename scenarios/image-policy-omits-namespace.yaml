# twin: --flux 0.23.0
# twin: --flux 0.22.0
apiVersion: stuckcheck/v1
kind: Scenario
name: image-policy-omits-namespace
description: >-
  An ImagePolicy stays on an old tag although it shares its ImageRepository's namespace. The fix for references across
  namespaces filed a policy that omits the namespace under an empty one, so no scan wakes it.
source: https://github.com/fluxcd/image-reflector-controller/issues/198
flux: 0.22.1
remotes:
  images: { url: registry.example.com/web, tags: [1.0.0] }
timeline:
  - at: 0s
    apply:
      - apiVersion: image.toolkit.fluxcd.io/v1beta1
        kind: ImageRepository
        metadata: { name: web, namespace: flux-system }
        spec: { image: registry.example.com/web, interval: 1m }
  - at: 30s
    apply:
      - apiVersion: image.toolkit.fluxcd.io/v1beta1
        kind: ImagePolicy
        metadata: { name: web, namespace: flux-system }
        spec: { imageRepositoryRef: { name: web }, policy: { semver: { range: 1.x } } }
  - { at: 5m, publish: { remote: images, tag: 1.1.0 } }
  - at: 1h
    expect: { object: ImagePolicy/flux-system/web, field: status.latestImage, equals: registry.example.com/web:1.0.0 }
known:
  - { property: converges-to-source, object: ImagePolicy/flux-system/web }
