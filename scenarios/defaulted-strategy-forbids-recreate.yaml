# twin: --set timeline.0.apply.1.spec.force=true
apiVersion: stuckcheck/v1
kind: Scenario
name: defaulted-strategy-forbids-recreate
description: >-
  Changing a Deployment to the Recreate strategy fails every dry run. The server defaulted a rollingUpdate block that
  no manager owns, so no apply removes it. Cured by one patch that sets the type and removes the block, or by force.
source: https://github.com/kubernetes/kubernetes/issues/24198
flux: 2.9.4
known:
  - { property: eventually-ready, object: Kustomization/flux-system/apps }
remotes:
  fleet:
    url: https://git.example.com/fleet
    files:
      apps/web.yaml:
        - apiVersion: apps/v1
          kind: Deployment
          metadata: { name: web, namespace: default }
          spec:
            selector: { matchLabels: { app: web } }
            template:
              metadata: { labels: { app: web } }
              spec:
                containers: [{ name: web, image: web }]
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1
        kind: GitRepository
        metadata: { name: fleet, namespace: flux-system }
        spec: { url: https://git.example.com/fleet, interval: 1m, ref: { branch: main } }
      - apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: { name: apps, namespace: flux-system }
        spec:
          interval: 10m
          path: ./apps
          prune: true
          sourceRef: { kind: GitRepository, name: fleet }
  - at: 5m
    commit:
      remote: fleet
      files:
        apps/web.yaml:
          - apiVersion: apps/v1
            kind: Deployment
            metadata: { name: web, namespace: default }
            spec:
              strategy: { type: Recreate }
              selector: { matchLabels: { app: web } }
              template:
                metadata: { labels: { app: web } }
                spec:
                  containers: [{ name: web, image: web }]
  - at: 59m
    expect:
      object: Kustomization/flux-system/apps
      condition: Ready
      status: "False"
      reason: ReconciliationFailed
      message: "spec.strategy.rollingUpdate: Forbidden"
  - at: 59m
    expect:
      object: Kustomization/flux-system/apps
      condition: Ready
      status: "False"
      reason: ReconciliationFailed
      message: "Deployment/default/web dry-run failed (Invalid): Deployment.apps"
  - at: 59m
    expect: { object: Kustomization/flux-system/apps, condition: Reconciling, reason: ProgressingWithRetry }
  - { at: 59m, expect: { object: Deployment/default/web, field: spec.strategy.type, equals: RollingUpdate } }
