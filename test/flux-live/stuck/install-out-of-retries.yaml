# names: retr
# cause: web-env was created after
# cure: allow-retries
apiVersion: stuckcheck/v1
kind: Scenario
description: The install timed out, because a Secret came late, and is not tried again.
flux: 2.9.0
known: [{ property: eventually-ready, object: HelmRelease/apps/web }]
remotes:
  charts:
    url: https://charts.example.com
    charts:
      web:
        1.0.0:
          - apiVersion: apps/v1
            kind: Deployment
            metadata: { name: web }
            spec:
              selector: { matchLabels: { app: web } }
              template:
                metadata: { labels: { app: web } }
                spec:
                  containers:
                    - name: web
                      image: web:1
                      envFrom: [{ secretRef: { name: web-env } }]
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1
        kind: HelmRepository
        metadata: { name: charts, namespace: apps }
        spec:
          interval: 30s
          url: https://charts.example.com
      - apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: { name: web, namespace: apps }
        spec:
          interval: 20s
          timeout: 12s
          chart:
            spec: { chart: web, version: 1.0.0, sourceRef: { kind: HelmRepository, name: charts } }
  - waitFor: { object: HelmRelease/apps/web, condition: Ready, status: "False", reason: InstallFailed }
  - apply:
      - apiVersion: v1
        kind: Secret
        metadata: { name: web-env, namespace: apps }
        stringData:
          TOKEN: plum-tree-4711
