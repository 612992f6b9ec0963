# twin: --set remotes.fleet.files.apps/web.yaml.0.data.database-url=postgres://db
apiVersion: stuckcheck/v1
kind: Scenario
name: workload-needs-renamed-key
description: >-
  A Kustomization never passes its health check although every object that it names exists. The ConfigMap lacks the key
  from which a container takes a variable, so the kubelet never starts that container.
source: https://kubernetes.io/docs/tasks/configure-pod-container/configure-pod-configmap/#restrictions
flux: 2.9.0
known: [{ property: eventually-ready }]
remotes:
  fleet:
    url: https://git.example.com/fleet
    files:
      apps/web.yaml:
        - apiVersion: v1
          kind: ConfigMap
          metadata: { name: web, namespace: apps }
          data: { db-url: "postgres://db" }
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
                    image: "web:1"
                    env: [{ name: DATABASE_URL, valueFrom: { configMapKeyRef: { name: web, key: database-url } } }]
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1
        kind: GitRepository
        metadata: { name: fleet, namespace: apps }
        spec: { url: https://git.example.com/fleet, interval: 10m, ref: { branch: main } }
      - apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: { name: apps, namespace: apps }
        spec: { interval: 10m, timeout: 2m, path: ./apps, prune: true, wait: true, sourceRef: { kind: GitRepository, name: fleet } }
  - { at: 5m, expect: { object: Kustomization/apps/apps, condition: Ready, status: "False", reason: HealthCheckFailed } }
