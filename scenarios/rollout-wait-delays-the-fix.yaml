# twin: --set controllers.kustomize-controller.args=[--feature-gates=CancelHealthCheckOnNewRevision=true]
apiVersion: stuckcheck/v1
kind: Scenario
name: rollout-wait-delays-the-fix
description: >-
  A commit that repairs a Deployment waits behind the health check of the broken revision, whose pods lack a Secret.
  From Flux 2.7.0 the CancelHealthCheckOnNewRevision gate ends that check.
source: https://github.com/fluxcd/kustomize-controller/blob/v1.7.0/CHANGELOG.md
flux: 2.7.0
properties: { recovers-within: 5m }
known:
  - { property: recovers-within, object: Kustomization/flux-system/apps }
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
                containers: [{ name: web, image: web, envFrom: [{ secretRef: { name: misspelt } }] }]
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
          interval: 1h
          path: ./apps
          prune: true
          sourceRef: { kind: GitRepository, name: fleet }
          wait: true
          timeout: 30m
  - at: 2m
    commit:
      remote: fleet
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
  - { at: 9m, expect: { object: Kustomization/flux-system/apps, condition: Ready, status: "Unknown" } }
  - { at: 11m, expect: { object: Kustomization/flux-system/apps, condition: Ready, status: "True" } }
