apiVersion: stuckcheck/v1
kind: Scenario
flux: 2.9.0
remotes:
  fleet:
    url: https://git.example.com/fleet
    files:
      app/a.yaml:
        - apiVersion: networking.k8s.io/v1
          kind: Ingress
          metadata: { name: web, namespace: apps, labels: { app: web, version: 1 }, annotations: { redirect: true } }
          spec:
            defaultBackend: { service: { name: web, port: { number: 80 } } }
            tls: [{ hosts: [example.com], secret: web }]
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1
        kind: GitRepository
        metadata: { name: fleet, namespace: apps }
        spec: { url: https://git.example.com/fleet, interval: 15s }
      - apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: { name: app, namespace: apps }
        spec: { interval: 10m, path: ./app, prune: true, sourceRef: { kind: GitRepository, name: fleet } }
  - { at: 1m, expect: { object: Ingress/apps/web, field: metadata.labels.app, absent: true } }
  - { at: 1m, expect: { object: Ingress/apps/web, field: metadata.annotations.redirect, equals: "true" } }
  - { at: 1m, expect: { object: Ingress/apps/web, field: "spec.tls[0].secret", absent: true } }
