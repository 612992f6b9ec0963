# twin: --flux 0.39.0
apiVersion: stuckcheck/v1
kind: Scenario
name: immutable-selector-changes
description: >-
  A change to a Deployment's selector fails every dry run, because the field is immutable. From Flux 0.39.0 the force
  annotation has the object recreated; before, only spec.force does.
source: https://github.com/fluxcd/kustomize-controller/blob/v0.33.0/CHANGELOG.md
flux: 0.38.3
known:
  - { property: eventually-ready, object: Kustomization/flux-system/apps }
remotes:
  fleet:
    url: https://git.example.com/fleet
    files:
      apps/web.yaml:
        - apiVersion: apps/v1
          kind: Deployment
          metadata: { name: web, namespace: default, annotations: { kustomize.toolkit.fluxcd.io/force: enabled } }
          spec:
            selector: { matchLabels: { app: web } }
            template:
              metadata: { labels: { app: web } }
              spec:
                containers: [{ name: web, image: web }]
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1beta2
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
  - at: 5m
    commit:
      remote: fleet
      files:
        apps/web.yaml:
          - apiVersion: apps/v1
            kind: Deployment
            metadata: { name: web, namespace: default, annotations: { kustomize.toolkit.fluxcd.io/force: enabled } }
            spec:
              selector: { matchLabels: { app: site } }
              template:
                metadata: { labels: { app: site } }
                spec:
                  containers: [{ name: web, image: web }]
  - at: 29m
    expect:
      object: Kustomization/flux-system/apps
      condition: Ready
      status: "False"
      reason: ReconciliationFailed
      message: "field is immutable"
