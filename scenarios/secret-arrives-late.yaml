# twin: --set properties.recovers-within=16m
apiVersion: stuckcheck/v1
kind: Scenario
name: secret-arrives-late
description: >-
  A HelmRepository's Secret arrives after 26 minutes. By then the retries are 15 minutes apart and Secrets are not
  watched, so the repository recovers much later than its five-minute interval suggests.
source: https://github.com/fluxcd/source-controller/issues/1173
flux: 2.0.1
remotes:
  charts: { url: https://charts.example.com, auth: password, charts: { redis: [1.0.0] } }
properties: { recovers-within: 5m }
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1beta2
        kind: HelmRepository
        metadata: { name: charts, namespace: infra }
        spec: { url: https://charts.example.com, interval: 5m, secretRef: { name: charts-auth } }
  # Retries fall at 25m35.25s and 40m35.25s: backoff ignores the interval, and Secrets are not watched.
  - { at: 26m, issueToken: { remote: charts, secret: infra/charts-auth } }
  - at: 40m30s
    expect:
      object: HelmRepository/infra/charts
      condition: Ready
      status: "False"
      reason: AuthenticationFailed
      message: secrets "charts-auth" not found
  - { at: 40m40s, expect: { object: HelmRepository/infra/charts, condition: Ready, status: "True" } }
known:
  - { property: recovers-within, object: HelmRepository/infra/charts }
