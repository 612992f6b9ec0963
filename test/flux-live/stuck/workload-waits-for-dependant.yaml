# names: Deployment/apps/api
# cause: settings does not exist
# cure: drop-dependency
apiVersion: stuckcheck/v1
kind: Scenario
description: A Deployment needs a ConfigMap from a Kustomization that depends on its own.
flux: 2.9.0
known: [{ property: eventually-ready, object: Kustomization/apps/base }]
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
            mode: fast
      base/api.yaml:
        - apiVersion: apps/v1
          kind: Deployment
          metadata: { name: api, namespace: apps }
          spec:
            selector: { matchLabels: { app: api } }
            template:
              metadata: { labels: { app: api } }
              spec:
                containers:
                  - name: api
                    image: api:1
                    envFrom: [{ configMapRef: { name: settings } }]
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
        metadata: { name: base, namespace: apps }
        spec:
          interval: 20s
          timeout: 12s
          path: ./base
          prune: true
          sourceRef: { kind: GitRepository, name: fleet }
          wait: true
      - apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: { name: web, namespace: apps }
        spec:
          interval: 20s
          timeout: 12s
          path: ./web
          prune: true
          sourceRef: { kind: GitRepository, name: fleet }
          dependsOn: [{ name: base }]
