# twin: --flux 0.38.0
# twin: --flux 0.33.0
apiVersion: stuckcheck/v1
kind: Scenario
name: suspended-provider-not-deleted
description: >-
  A suspended Provider stays Terminating. notification-controller returns from a suspended object before it looks at the
  deletion, so the finalizer stays.
source: https://github.com/fluxcd/notification-controller/blob/v0.28.0/controllers/provider_controller.go
flux: 0.36.0
known: [{ property: deletion-completes }]
timeline:
  - at: 0s
    apply:
      - apiVersion: notification.toolkit.fluxcd.io/v1beta1
        kind: Provider
        metadata: { name: slack, namespace: flux-system }
        spec: { type: slack, address: "https://hooks.example.com/flux" }
  - { at: 1m, suspend: Provider/flux-system/slack }
  - { at: 2m, delete: Provider/flux-system/slack }
  - { at: 1h, expect: { object: Provider/flux-system/slack, exists: true } }
