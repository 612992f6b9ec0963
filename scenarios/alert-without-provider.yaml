# twin: --set timeline.0.apply.1.spec.providerRef.name=slack
# twin: --flux 2.2.0
apiVersion: stuckcheck/v1
kind: Scenario
name: alert-without-provider
description: >-
  An Alert is Stalled because the Provider that it names does not exist. From Flux 2.2 an Alert has no status, so the same
  mistake holds nothing up, and its events are lost with only a line in the log.
source: https://fluxcd.io/flux/components/notification/alerts/#provider-reference
flux: 0.36.0
known: [{ property: eventually-ready }]
timeline:
  - at: 0s
    apply:
      - apiVersion: notification.toolkit.fluxcd.io/v1beta1
        kind: Provider
        metadata: { name: slack, namespace: flux-system }
        spec: { type: slack, address: "https://hooks.example.com/flux" }
      - apiVersion: notification.toolkit.fluxcd.io/v1beta1
        kind: Alert
        metadata: { name: errors, namespace: flux-system }
        spec: { providerRef: { name: chat }, eventSources: [{ kind: Kustomization, name: "*" }] }
  - { at: 1m, expect: { object: Alert/flux-system/errors, condition: Stalled, status: "True", message: failed to get provider } }
