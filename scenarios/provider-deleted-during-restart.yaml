# twin: --flux 2.5.1
# twin: --set timeline.2.at=3m
apiVersion: stuckcheck/v1
kind: Scenario
name: provider-deleted-during-restart
description: >-
  A Provider that is deleted while notification-controller is down stays Terminating. A controller that starts passes over
  each Provider that has its finalizer, without looking at the deletion. Any update ends it, as would the informer's resync
  after about ten hours, which the model leaves out.
source: https://github.com/fluxcd/notification-controller/blob/v1.9.3/internal/controller/provider_predicate.go
flux: 2.9.0
known: [{ property: deletion-completes }]
timeline:
  - at: 0s
    apply:
      - apiVersion: notification.toolkit.fluxcd.io/v1beta3
        kind: Provider
        metadata: { name: slack, namespace: flux-system }
        spec: { type: slack, address: "https://hooks.example.com/flux" }
  - { at: 1m, restart: { controller: notification-controller, down: 1m } }
  - { at: 90s, delete: Provider/flux-system/slack }
  - { at: 1h, expect: { object: Provider/flux-system/slack, exists: true } }
