# names: timeuot
# cause: misspelt|no such field|indent
# cure: correct
apiVersion: stuckcheck/v1
kind: Scenario
description: A source in Git has timeuot for timeout.
flux: 2.9.0
known: [{ property: eventually-ready, object: Kustomization/apps/web }]
remotes:
  fleet:
    url: https://git.example.com/fleet
    refs: [main]
    files:
      web/charts.yaml:
        - apiVersion: source.toolkit.fluxcd.io/v1
          kind: HelmRepository
          metadata: { name: charts, namespace: apps }
          spec:
            interval: 30s
            url: https://charts.example.com
            timeuot: 20s
  charts:
    url: https://charts.example.com
    charts:
      web:
        1.0.0:
          - apiVersion: v1
            kind: ConfigMap
            metadata: { name: web }
            data:
              mode: fast
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1
        kind: GitRepository
        metadata: { name: fleet, namespace: apps }
        spec:
          interval: 15s
          url: https://git.example.com/fleet
          ref: { branch: main }
      - apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: { name: web, namespace: apps }
        spec:
          interval: 20s
          timeout: 12s
          path: ./web
          prune: true
          sourceRef: { kind: GitRepository, name: fleet }
