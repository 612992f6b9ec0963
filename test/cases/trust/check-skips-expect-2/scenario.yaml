apiVersion: stuckcheck/v1
kind: Scenario
remotes:
  fleet:
    url: https://git.example.com/fleet
    files:
      app/map.yaml: [{ apiVersion: v1, kind: ConfigMap, metadata: { name: app, namespace: default }, data: { tier: gold } }]
timeline:
  - apply:
      - apiVersion: source.toolkit.fluxcd.io/v1
        kind: GitRepository
        metadata: { name: fleet }
        spec: { url: https://git.example.com/fleet, interval: 1m, ref: { branch: main } }
      - apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: { name: app }
        spec: { interval: 5m, path: ./app, prune: true, sourceRef: { kind: GitRepository, name: fleet } }
  - { at: 2m, expect: { object: ConfigMap/app, exists: true } }
  - { expect: { object: ConfigMap/app, field: data.tier, equals: silver } }
  - { reconcile: Kustomization/app }
