# twin: --flux 0.28.0
apiVersion: stuckcheck/v1
kind: Scenario
name: partial-manifest-takes-over-addon
description: >-
  A manifest that only sets the replicas of an add-on fails for ever. The clean-up takes over all of kubectl's fields,
  so the apply would remove the rest of the Deployment. From Flux 0.28.0, ssa: merge prevents that.
source: https://github.com/fluxcd/kustomize-controller/blob/v0.22.0/CHANGELOG.md
flux: 0.27.4
known:
  - { property: eventually-ready, object: Kustomization/flux-system/apps }
remotes:
  fleet:
    url: https://git.example.com/fleet
    files:
      apps/dns.yaml:
        - apiVersion: apps/v1
          kind: Deployment
          metadata: { name: dns, namespace: default, annotations: { kustomize.toolkit.fluxcd.io/ssa: merge } }
          # Go's types would add a null for the selector and the containers, and that fails on every release.
          spec:
            replicas: 3
            selector: { matchLabels: { app: dns } }
            template: { spec: { containers: [{ name: dns }] } }
timeline:
  - at: 0s
    apply:
      clientSide: true
      manifests:
        - apiVersion: apps/v1
          kind: Deployment
          metadata: { name: dns, namespace: default }
          spec:
            selector: { matchLabels: { app: dns } }
            template:
              metadata: { labels: { app: dns } }
              spec:
                containers: [{ name: dns, image: dns }]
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
  - at: 29m
    expect:
      object: Kustomization/flux-system/apps
      condition: Ready
      status: "False"
      reason: ReconciliationFailed
      message: "Deployment/default/dns dry-run failed"
