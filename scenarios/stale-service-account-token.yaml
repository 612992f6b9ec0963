# twin: --flux 0.31.0
apiVersion: stuckcheck/v1
kind: Scenario
name: stale-service-account-token
description: >-
  helm-controller reads its service account token once and never again. The API server audits it as stale after an
  hour, EKS refuses it after 90 days, and every HelmRelease fails until a restart.
source: https://github.com/fluxcd/helm-controller/issues/479
flux: 0.30.2
cluster: { profile: eks }
remotes:
  charts:
    url: https://charts.example.com
    charts: { podinfo: [6.1.0] }
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1beta2
        kind: HelmRepository
        metadata: { name: charts, namespace: apps }
        spec: { url: https://charts.example.com, interval: 10m }
      - apiVersion: helm.toolkit.fluxcd.io/v2beta1
        kind: HelmRelease
        metadata: { name: podinfo, namespace: apps }
        spec:
          interval: 5m
          chart:
            spec:
              chart: podinfo
              sourceRef: { kind: HelmRepository, name: charts }
  - at: 2h
    expect: { audit: "subject: system:serviceaccount:flux-system:helm-controller, seconds after warning threshold" }
  - { at: 89d, expect: { object: HelmRelease/apps/podinfo, condition: Ready, status: "True" } }
  - { at: 91d, expect: { object: HelmRelease/apps/podinfo, condition: Ready, status: "False", reason: GetLastReleaseFailed } }
  - { at: 91d, expect: { object: HelmRepository/apps/charts, condition: Ready, status: "True" } }
known:
  - { property: eventually-ready, object: HelmRelease/apps/podinfo }
  - { property: fresh-credentials, object: HelmRelease/apps/podinfo }
