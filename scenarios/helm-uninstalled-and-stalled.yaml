# twin: --flux 2.2.0
# twin: --flux 2.8.0
apiVersion: stuckcheck/v1
kind: Scenario
name: helm-uninstalled-and-stalled
description: >-
  An application is gone and its HelmRelease is Stalled. A failed upgrade was remediated by an uninstall, and since
  that used the last retry, the install that should follow is never run.
source: https://github.com/fluxcd/helm-controller/commit/4889b07
flux: 2.7.5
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
          valuesFrom: [{ kind: ConfigMap, name: values, optional: true }]
          upgrade: { remediation: { strategy: uninstall, remediateLastFailure: true } }
          chart:
            spec: { chart: web, version: 1.0.0, sourceRef: { kind: HelmRepository, name: charts } }
  # The interval finds the new values. After any other trigger its timer would still run, and bring another pass.
  - at: 1m
    apply:
      - { apiVersion: v1, kind: ConfigMap, metadata: { name: values, namespace: apps }, data: { values.yaml: "replicas: 2" } }
  - { at: 1m, until: 6m, reject: { verb: get, object: Deployment/apps/web, code: 403 } }
  - { at: 1h, expect: { object: HelmRelease/apps/web, condition: Stalled, status: "True", reason: RetriesExceeded } }
  - { at: 1h, expect: { object: Deployment/apps/web, exists: false } }
