# twin: --set timeline.1.apply.0.spec.secretRef.name=fleet-auth
apiVersion: stuckcheck/v1
kind: Scenario
name: automation-cannot-push
description: >-
  An ImageUpdateAutomation is Ready until the first new tag, and then fails for good. Its GitRepository is public and
  has no secretRef, which is enough to clone and not to push.
source: https://github.com/fluxcd/image-automation-controller/blob/v1.2.1/internal/source/git.go
flux: 2.7.5
remotes:
  images: { url: registry.example.com/web, tags: [1.0.0] }
  fleet:
    url: https://git.example.com/fleet
    files:
      apps/web.yaml:
        - apiVersion: v1
          kind: ConfigMap
          metadata: { name: web, namespace: default }
          data:
            image: registry.example.com/web:1.0.0 # {"$imagepolicy": "flux-system:web"}
timeline:
  - { at: 0s, issueToken: { remote: fleet, secret: flux-system/fleet-auth } }
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1
        kind: GitRepository
        metadata: { name: fleet, namespace: flux-system }
        spec: { url: https://git.example.com/fleet, interval: 5m, ref: { branch: main } }
      - apiVersion: image.toolkit.fluxcd.io/v1
        kind: ImageRepository
        metadata: { name: web, namespace: flux-system }
        spec: { image: registry.example.com/web, interval: 5m }
      - apiVersion: image.toolkit.fluxcd.io/v1
        kind: ImagePolicy
        metadata: { name: web, namespace: flux-system }
        spec: { imageRepositoryRef: { name: web }, policy: { semver: { range: 1.x } } }
  - at: 1m
    apply:
      - apiVersion: image.toolkit.fluxcd.io/v1
        kind: ImageUpdateAutomation
        metadata: { name: fleet, namespace: flux-system }
        spec:
          interval: 5m
          sourceRef: { kind: GitRepository, name: fleet }
          git: { commit: { author: { email: flux@example.com } } }
  - { at: 7m, expect: { object: ImageUpdateAutomation/flux-system/fleet, condition: Ready, status: "True" } }
  - { at: 8m, publish: { remote: images, tag: 1.1.0 } }
  - at: 1h
    expect:
      object: ImageUpdateAutomation/flux-system/fleet
      condition: Ready
      status: "False"
      reason: GitOperationFailed
      message: "failed to push to remote: authentication required"
known:
  - { property: eventually-ready, object: ImageUpdateAutomation/flux-system/fleet }
