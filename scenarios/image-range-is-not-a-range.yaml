# twin: --set timeline.0.apply.1.spec.policy.semver.range=1.x
apiVersion: stuckcheck/v1
kind: Scenario
name: image-range-is-not-a-range
description: >-
  An ImagePolicy's range is the word latest, which is no range. The policy stalls, and no scan brings it further.
source: https://github.com/fluxcd/image-reflector-controller/blob/v1.2.0/internal/policy/semver.go
flux: 2.9.4
remotes:
  images: { url: registry.example.com/web, tags: [1.0.0, latest] }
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
        spec: { imageRepositoryRef: { name: web }, policy: { semver: { range: latest } } }
  - at: 1h
    expect:
      object: ImagePolicy/flux-system/web
      condition: Stalled
      status: "True"
      reason: InvalidPolicy
      message: 'improper constraint: "latest"'
known:
  - { property: eventually-ready, object: ImagePolicy/flux-system/web }
