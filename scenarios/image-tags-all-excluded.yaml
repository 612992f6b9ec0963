# twin: --set timeline.0.apply.0.spec.exclusionList=[-rc]
apiVersion: stuckcheck/v1
kind: Scenario
name: image-tags-all-excluded
description: >-
  An ImagePolicy reports no tags in database while its ImageRepository is Ready. The repository's exclusionList
  matches every tag, so each scan succeeds and stores nothing.
source: https://github.com/fluxcd/image-reflector-controller/pull/845
flux: 2.9.4
remotes:
  images: { url: registry.example.com/web, tags: [1.0.0] }
timeline:
  - at: 0s
    apply:
      - apiVersion: image.toolkit.fluxcd.io/v1
        kind: ImageRepository
        metadata: { name: web, namespace: flux-system }
        spec: { image: registry.example.com/web, interval: 5m, exclusionList: ['^1'] }
      - apiVersion: image.toolkit.fluxcd.io/v1
        kind: ImagePolicy
        metadata: { name: web, namespace: flux-system }
        spec: { imageRepositoryRef: { name: web }, policy: { semver: { range: 1.x } } }
  - at: 1h
    expect: { object: ImageRepository/flux-system/web, condition: Ready, status: "True", message: found 0 tags }
  - at: 1h
    expect:
      object: ImagePolicy/flux-system/web
      condition: Ready
      status: "False"
      message: "retrying in 30s error: no tags in database"
known:
  - { property: eventually-ready, object: ImagePolicy/flux-system/web }
