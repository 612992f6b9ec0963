# twin: --set controllers.helm-controller.args.0=--feature-gates=CancelHealthCheckOnNewRevision=true,DefaultToRetryOnFailure=true
apiVersion: stuckcheck/v1
kind: Scenario
name: helm-wait-cancelled
description: >-
  With CancelHealthCheckOnNewRevision on, an install fails with "context canceled" and the HelmRelease is Stalled,
  although nothing changed. Whatever queues the release cancels Helm's wait, and that uses up the only attempt.
source: https://github.com/fluxcd/helm-controller/issues/1429
flux: 2.8.2
cluster: { rollout: 2m }
controllers: { helm-controller: { args: [--feature-gates=CancelHealthCheckOnNewRevision=true] } }
known: [{ property: eventually-ready }]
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
                  containers: [{ name: web, image: "web:1" }]
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1
        kind: HelmRepository
        metadata: { name: charts, namespace: apps }
        spec: { url: https://charts.example.com, interval: 10m }
      - apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: { name: web, namespace: apps }
        spec:
          interval: 5m
          chart:
            spec: { chart: web, version: 1.0.0, sourceRef: { kind: HelmRepository, name: charts } }
  # Up to Flux 2.8.1 a chart that is fetched again cancels the wait too.
  - { at: 30s, restart: source-controller }
  - { at: 50s, expect: { object: HelmRelease/apps/web, condition: Ready, status: Unknown } }
  - { at: 1m, reconcile: HelmRelease/apps/web }
  - { at: 1h, expect: { object: HelmRelease/apps/web, condition: Released, message: context canceled } }
  - { at: 1h, expect: { object: HelmRelease/apps/web, condition: Ready, status: "False", reason: HealthCheckCanceled } }
  - { at: 1h, expect: { object: HelmRelease/apps/web, condition: Stalled, status: "True" } }
