# twin: --set timeline.1.upgrade=0.26.2
apiVersion: stuckcheck/v1
kind: Scenario
name: field-from-flux-0-17-stays
description: >-
  After an upgrade from Flux 0.17, an environment variable removed from Git stays. The old controller applied with
  kubectl, and its client-side entry still holds the field. Cured by Flux 0.26.2.
source: https://github.com/fluxcd/kustomize-controller/issues/486
flux: 0.17.2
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
      - apiVersion: source.toolkit.fluxcd.io/v1beta1
        kind: GitRepository
        metadata: { name: fleet, namespace: flux-system }
        spec: { url: https://git.example.com/fleet, interval: 1m, ref: { branch: main } }
      - apiVersion: kustomize.toolkit.fluxcd.io/v1beta1
        kind: Kustomization
        metadata: { name: apps, namespace: flux-system }
        spec:
          interval: 10m
          path: ./apps
          prune: true
          sourceRef: { kind: GitRepository, name: fleet }
  - { at: 2m, upgrade: 0.25.3 }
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
