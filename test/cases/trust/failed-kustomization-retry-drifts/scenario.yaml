apiVersion: stuckcheck/v1
kind: Scenario
remotes:
  fleet:
    url: https://git.example.com/fleet
    files: { app/map.yaml: [{ apiVersion: v1, kind: ConfigMap, metadata: { name: app, namespace: late } }] }
properties: { recovers-within: 1m }
timeline:
  - apply:
      - apiVersion: source.toolkit.fluxcd.io/v1
        kind: GitRepository
        metadata: { name: fleet }
        spec: { url: https://git.example.com/fleet, interval: 1h, ref: { branch: main } }
  - at: 1m
    apply:
      - apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: { name: app }
        spec: { interval: 1h, retryInterval: 5m, path: ./app, prune: true, sourceRef: { kind: GitRepository, name: fleet } }
  - { at: 20m30s, apply: [{ apiVersion: v1, kind: Namespace, metadata: { name: late } }] }
