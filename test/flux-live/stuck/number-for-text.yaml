# names: port
# cause: quot|number
# cure: correct
apiVersion: stuckcheck/v1
kind: Scenario
description: A ConfigMap has a number for a value.
flux: 2.9.0
known: [{ property: eventually-ready, object: Kustomization/apps/web }]
remotes:
  fleet:
    url: https://git.example.com/fleet
    refs: [main]
    files:
      web/settings.yaml:
        - apiVersion: v1
          kind: ConfigMap
          metadata: { name: settings, namespace: apps }
          data:
            port: 8080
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
