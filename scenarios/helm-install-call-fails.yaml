# twin: --set timeline.1.apply.1.spec.install.remediation.retries=-1
apiVersion: stuckcheck/v1
kind: Scenario
name: helm-install-call-fails
description: >-
  A HelmRelease is Stalled although nothing is wrong with it. The API server failed a request during the install, and
  by default a failed install is never tried again. `check --faults 1` finds this in any healthy release without retries.
source: https://github.com/fluxcd/flux2/issues/5592
flux: 2.9.4
known: [{ property: eventually-ready }]
remotes:
  charts:
    url: https://charts.example.com
    charts:
      web:
        1.0.0: [{ apiVersion: v1, kind: ConfigMap, metadata: { name: settings }, data: { mode: a } }]
timeline:
  - { at: 0s, until: 1m, reject: { verb: patch, object: ConfigMap/apps/settings } }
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
          chart: { spec: { chart: web, sourceRef: { kind: HelmRepository, name: charts } } }
