# twin: --flux 0.22.1
apiVersion: stuckcheck/v1
kind: Scenario
name: image-policy-in-another-namespace
description: >-
  An ImagePolicy stays Ready on an old tag while its ImageRepository, in another namespace, scans new ones. A policy
  has no timer, and the repository wakes only the policies in its own namespace, so this one runs once at each start
  of the controller.
source: https://github.com/fluxcd/image-reflector-controller/issues/195
flux: 0.21.1
remotes:
  images: { url: registry.example.com/web, tags: [1.0.0] }
timeline:
  - at: 0s
    apply:
      - apiVersion: image.toolkit.fluxcd.io/v1beta1
        kind: ImageRepository
        metadata: { name: web, namespace: apps }
        spec:
          image: registry.example.com/web
          interval: 1m
          accessFrom: { namespaceSelectors: [{ matchLabels: {} }] }
  - at: 30s
    apply:
      - apiVersion: image.toolkit.fluxcd.io/v1beta1
        kind: ImagePolicy
        metadata: { name: web, namespace: flux-system }
        spec: { imageRepositoryRef: { name: web, namespace: apps }, policy: { semver: { range: 1.x } } }
  - { at: 5m, publish: { remote: images, tag: 1.1.0 } }
  - { at: 59m, expect: { object: ImageRepository/apps/web, field: status.lastScanResult.tagCount, equals: 2 } }
  - at: 59m
    expect: { object: ImagePolicy/flux-system/web, field: status.latestImage, equals: registry.example.com/web:1.0.0 }
  - { at: 1h, restart: { controller: image-reflector-controller, keepStorage: true } }
  - { at: 1h10m, publish: { remote: images, tag: 1.2.0 } }
  - { at: 3h, expect: { object: ImagePolicy/flux-system/web, condition: Ready, status: "True" } }
  - at: 3h
    expect: { object: ImagePolicy/flux-system/web, field: status.latestImage, equals: registry.example.com/web:1.1.0 }
known:
  - { property: converges-to-source, object: ImagePolicy/flux-system/web }
