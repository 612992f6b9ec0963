# names: Deployment/apps/web
# cause: db-url.*db_url
# cure: correct
apiVersion: stuckcheck/v1
kind: Scenario
description: A container takes the key db-url from a ConfigMap that has db_url.
flux: 2.9.0
known: [{ property: eventually-ready, object: Kustomization/apps/web }]
remotes:
  fleet:
    url: https://git.example.com/fleet
    refs: [main]
    files:
      web/all.yaml:
        - apiVersion: v1
          kind: ConfigMap
          metadata: { name: settings, namespace: apps }
          data:
            db_url: postgres
        - apiVersion: apps/v1
          kind: Deployment
          metadata: { name: web, namespace: apps }
          spec:
            selector: { matchLabels: { app: web } }
            template:
              metadata: { labels: { app: web } }
              spec:
                containers:
                  - name: web
                    image: web:1
                    env: [{ name: DB, valueFrom: { configMapKeyRef: { name: settings, key: db-url } } }]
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
          wait: true
