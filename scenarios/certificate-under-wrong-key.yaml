# twin: --flux 2.6.4
apiVersion: stuckcheck/v1
kind: Scenario
name: certificate-under-wrong-key
description: >-
  A HelmRepository's certSecretRef has its certificate under ca.pem, where ca.crt is read. Older releases ignore the
  Secret, which goes unnoticed if the host's certificate is trusted anyway. From Flux 2.7 it is refused.
source: https://github.com/fluxcd/pkg/blob/runtime/v0.110.1/runtime/secrets/secrets.go
flux: 2.7.0
remotes:
  charts: { url: https://charts.example.com, charts: { web: [1.0.0] } }
timeline:
  - at: 0s
    apply:
      - apiVersion: v1
        kind: Secret
        metadata: { name: charts-ca, namespace: flux-system }
        stringData: { ca.pem: example-certificate }
      - apiVersion: source.toolkit.fluxcd.io/v1
        kind: HelmRepository
        metadata: { name: charts, namespace: flux-system }
        spec: { url: https://charts.example.com, interval: 5m, certSecretRef: { name: charts-ca } }
  - at: 1h
    expect:
      object: HelmRepository/flux-system/charts
      condition: Ready
      status: "False"
      reason: AuthenticationFailed
      message: must contain either 'ca.crt' or both 'tls.crt' and 'tls.key'
known:
  - { property: eventually-ready, object: HelmRepository/flux-system/charts }
