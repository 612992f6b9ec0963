# twin: --set timeline.1.patch.merge.stringData.token=example
# twin: --set timeline.1.patch.merge.stringData.token=example --flux 2.6.4
apiVersion: stuckcheck/v1
kind: Scenario
name: receiver-secret-lacks-token
description: >-
  A Receiver never gets its webhook path, although its Secret exists. notification-controller reads only the key
  "token", and the Secret has its value under another.
source: https://fluxcd.io/flux/components/notification/receivers/#secret-reference
flux: 2.9.0
known: [{ property: eventually-ready }]
timeline:
  - at: 0s
    apply:
      - apiVersion: v1
        kind: Secret
        metadata: { name: webhook, namespace: flux-system, labels: { reconcile.fluxcd.io/watch: Enabled } }
      - apiVersion: notification.toolkit.fluxcd.io/v1
        kind: Receiver
        metadata: { name: github, namespace: flux-system }
        spec: { type: github, secretRef: { name: webhook }, resources: [{ kind: GitRepository, name: fleet }] }
  - { at: 1h, patch: { object: Secret/flux-system/webhook, merge: { stringData: { secret: example } } } }
  - { at: 1h1s, expect: { object: Receiver/flux-system/github, condition: Ready, status: "False", reason: TokenNotFound } }
