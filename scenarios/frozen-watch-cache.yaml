# twin: --flux 0.39.0
# twin: --set timeline.1.until=20m
apiVersion: stuckcheck/v1
kind: Scenario
name: frozen-watch-cache
description: >-
  The API server's watch cache for Secrets stops moving. A source-controller that reads Secrets from an informer never
  sees the one that its HelmRepository waits for, even after a restart.
source: https://github.com/fluxcd/source-controller/issues/1173
# The report's guess, a stale cache in the API server. It blocks releases that read Secrets from an informer. From
# 0.39.0 they are read live, so it cannot explain the report's 2.0.1.
flux: 0.38.0
remotes:
  charts: { url: https://charts.example.com, auth: password, charts: { redis: [1.0.0] } }
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1beta2
        kind: HelmRepository
        metadata: { name: charts, namespace: infra }
        spec: { url: https://charts.example.com, interval: 5m, secretRef: { name: charts-auth } }
  - { at: 30s, stall: { kind: Secret } }
  - { at: 1m, issueToken: { remote: charts, secret: infra/charts-auth } }
  - { at: 1h, expect: { object: Secret/infra/charts-auth, exists: true } }
  - at: 1h
    expect: { object: HelmRepository/infra/charts, condition: Ready, status: "False", message: Secret "charts-auth" not found }
known:
  - { property: eventually-ready, object: HelmRepository/infra/charts }
