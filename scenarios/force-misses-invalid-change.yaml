# twin: --flux 0.24.1
apiVersion: stuckcheck/v1
kind: Scenario
name: force-misses-invalid-change
description: >-
  A Kustomization with force still fails on a change that needs the object recreated. Only errors that say "immutable"
  count. From Flux 0.24.1 any Invalid answer does.
source: https://github.com/fluxcd/kustomize-controller/blob/v0.18.2/CHANGELOG.md
flux: 0.24.0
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
      - apiVersion: source.toolkit.fluxcd.io/v1beta1
        kind: GitRepository
        metadata: { name: fleet, namespace: flux-system }
        spec: { url: https://git.example.com/fleet, interval: 1m, ref: { branch: main } }
      - apiVersion: kustomize.toolkit.fluxcd.io/v1beta2
        kind: Kustomization
        metadata: { name: apps, namespace: flux-system }
        spec:
          interval: 10m
          path: ./apps
          prune: true
          sourceRef: { kind: GitRepository, name: fleet }
          force: true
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
      message: "dry-run failed, reason: Invalid"
