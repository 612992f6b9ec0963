# twin: --set timeline.0.apply.1.spec.upgrade.remediation.strategy=uninstall
apiVersion: stuckcheck/v1
kind: Scenario
name: helm-nothing-to-roll-back-to
description: >-
  A HelmRelease with upgrade retries is Stalled after one attempt. Its install failed, a change led to an upgrade that
  failed too, and the rollback that must precede a retry has no deployed revision to return to.
source: https://github.com/fluxcd/flux2/issues/4772
flux: 2.2.3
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
                  volumes: [{ name: tls, secret: { secretName: web-tls } }]
        1.1.0:
          - apiVersion: apps/v1
            kind: Deployment
            metadata: { name: web }
            spec:
              selector: { matchLabels: { app: web } }
              template:
                metadata: { labels: { app: web } }
                spec:
                  containers: [{ name: web, image: "web:2" }]
                  volumes: [{ name: tls, secret: { secretName: web-tls } }]
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1beta2
        kind: HelmRepository
        metadata: { name: charts, namespace: apps }
        spec: { url: https://charts.example.com, interval: 10m }
      - apiVersion: helm.toolkit.fluxcd.io/v2beta2
        kind: HelmRelease
        metadata: { name: web, namespace: apps }
        spec:
          interval: 5m
          upgrade: { remediation: { retries: 3, strategy: rollback } }
          chart:
            spec: { chart: web, version: 1.0.0, sourceRef: { kind: HelmRepository, name: charts } }
  - { at: 10m, patch: { object: HelmRelease/apps/web, merge: { spec: { chart: { spec: { version: 1.1.0 } } } } } }
  - { at: 17m, apply: [{ apiVersion: v1, kind: Secret, metadata: { name: web-tls, namespace: apps } }] }
  - at: 1h
    expect: { object: HelmRelease/apps/web, condition: Stalled, status: "True", reason: MissingRollbackTarget }
