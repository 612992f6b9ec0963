# twin: --set timeline.0.apply.1.spec.install.strategy.name=RetryOnFailure --set timeline.0.apply.1.spec.upgrade.strategy.name=RetryOnFailure
apiVersion: stuckcheck/v1
kind: Scenario
name: helm-out-of-retries
description: >-
  A HelmRelease is Stalled although its workload now runs. A Secret that the workload needs came after the install had
  timed out, and by default a failed install is never tried again.
source: https://github.com/fluxcd/flux2/issues/5592
flux: 2.7.2
known: [{ property: eventually-ready }]
remotes:
  charts:
    url: oci://registry.example.com/charts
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
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1
        kind: OCIRepository
        metadata: { name: web, namespace: apps }
        spec: { url: oci://registry.example.com/charts/web, interval: 10m, ref: { tag: 1.0.0 } }
      - apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: { name: web, namespace: apps }
        spec:
          interval: 5m
          chartRef: { kind: OCIRepository, name: web }
          install: { strategy: { name: RemediateOnFailure } }
          upgrade: { strategy: { name: RemediateOnFailure } }
  - { at: 12m, apply: [{ apiVersion: v1, kind: Secret, metadata: { name: web-tls, namespace: apps } }] }
  - at: 1h
    expect:
      object: HelmRelease/apps/web
      condition: Stalled
      status: "True"
      message: Failed to install after 1 attempt(s)
  - { at: 1h, expect: { object: HelmRelease/apps/web, condition: Ready, status: "False", reason: InstallFailed } }
