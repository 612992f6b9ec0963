# twin: --flux 0.26.2
apiVersion: stuckcheck/v1
kind: Scenario
name: client-side-field-stays
description: >-
  An environment variable removed from Git stays on a Deployment that kubectl created. Flux only gives up its own
  share of the field, and kubectl's entry keeps it alive. From Flux 0.26.0 that entry is taken over.
source: https://github.com/fluxcd/kustomize-controller/issues/486
flux: 0.25.3
known:
  - { property: converges-to-source, object: Deployment/default/web }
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
                containers: [{ name: web, image: web, env: [{ name: A, value: a }, { name: B, value: b }] }]
timeline:
  - at: 0s
    apply:
      clientSide: true
      manifests:
        - apiVersion: apps/v1
          kind: Deployment
          metadata: { name: web, namespace: default }
          spec:
            selector: { matchLabels: { app: web } }
            template:
              metadata: { labels: { app: web } }
              spec:
                containers: [{ name: web, image: web, env: [{ name: A, value: a }, { name: B, value: b }] }]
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
  - at: 5m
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
                  containers: [{ name: web, image: web, env: [{ name: A, value: a }] }]
  - { at: 29m, expect: { object: Kustomization/flux-system/apps, condition: Ready, status: "True" } }
  - at: 29m
    expect: { object: Deployment/default/web, field: 'spec.template.spec.containers[0].env[1].name', equals: B }
