# twin: --flux 2.3.0
apiVersion: stuckcheck/v1
kind: Scenario
name: automation-misses-its-source
description: >-
  An ImageUpdateAutomation says that its GitRepository is missing long after that was created in another namespace. It
  does not retry, and a GitRepository wakes only the automations in its own namespace.
source: https://github.com/fluxcd/image-automation-controller/blob/v0.37.1/internal/controller/imageupdateautomation_controller.go
flux: 2.2.3
remotes:
  fleet: { url: https://git.example.com/fleet, files: {} }
timeline:
  - at: 0s
    apply:
      - apiVersion: image.toolkit.fluxcd.io/v1beta1
        kind: ImageUpdateAutomation
        metadata: { name: shop, namespace: shop }
        spec:
          interval: 5m
          sourceRef: { kind: GitRepository, name: fleet, namespace: flux-system }
          git: { commit: { author: { email: flux@example.com } } }
  - at: 1m
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1
        kind: GitRepository
        metadata: { name: fleet, namespace: flux-system }
        spec: { url: https://git.example.com/fleet, interval: 5m, ref: { branch: main } }
  - at: 1h
    expect:
      object: ImageUpdateAutomation/shop/shop
      condition: Ready
      status: "False"
      reason: GitRepositoryNotAvailable
known:
  - { property: eventually-ready, object: ImageUpdateAutomation/shop/shop }
