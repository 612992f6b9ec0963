# twin: --set timeline.1.until=9s
apiVersion: stuckcheck/v1
kind: Scenario
name: helm-status-write-lost
description: >-
  A HelmRelease stays Ready=Unknown although its release is deployed and its workload runs. After the install the
  history reached the API server and the conditions did not, and later passes find the release in sync and so never
  write them.
source: https://github.com/fluxcd/helm-controller/issues/1409
flux: 2.9.4
cluster: { rollout: 10s }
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
          interval: 1m
          chart:
            spec: { chart: web, version: 1.0.0, sourceRef: { kind: HelmRepository, name: charts } }
  - at: 5s
    until: 11s
    reject: { verb: patch, object: HelmRelease/apps/web, subresource: status, field: status.conditions, code: 409 }
  - { at: 1h, expect: { object: HelmRelease/apps/web, condition: Ready, status: Unknown, reason: Progressing } }
  - { at: 1h, expect: { object: HelmRelease/apps/web, condition: Released, absent: true } }
  - { at: 1h, expect: { object: HelmRelease/apps/web, field: "status.history[0].status", equals: deployed } }
