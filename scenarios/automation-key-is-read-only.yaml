# twin: --set remotes.fleet.readOnly=false
apiVersion: stuckcheck/v1
kind: Scenario
name: automation-key-is-read-only
description: >-
  An ImageUpdateAutomation is Ready until the first new tag, and then fails for good. Its GitRepository's deploy key
  can read the repository and not write to it.
source: https://github.com/fluxcd/image-automation-controller/issues/491
flux: 2.7.5
remotes:
  images: { url: registry.example.com/web, tags: [1.0.0] }
  fleet:
    url: ssh://git@git.example.com/fleet
    auth: ssh
    readOnly: true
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
        spec:
          url: ssh://git@git.example.com/fleet
          interval: 5m
          ref: { branch: main }
          secretRef: { name: fleet-auth }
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
known:
  - { property: eventually-ready, object: ImageUpdateAutomation/flux-system/fleet }
