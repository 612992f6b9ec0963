# twin: --flux 0.25.3
# twin: --flux 0.31.0
apiVersion: stuckcheck/v1
kind: Scenario
name: helm-impersonation-stale-token
description: >-
  A tenant's HelmRelease fails after 90 days on EKS. Helm used to act with the tenant account's own token; since it
  impersonates the account instead, it depends on the token that helm-controller read at start-up.
source: https://github.com/fluxcd/helm-controller/issues/479
flux: 0.26.0
cluster: { profile: eks }
known: [{ property: eventually-ready }, { property: fresh-credentials }]
remotes:
  charts:
    url: https://charts.example.com
    charts:
      web: [1.0.0]
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1beta1
        kind: HelmRepository
        metadata: { name: charts, namespace: apps }
        spec: { url: https://charts.example.com, interval: 10m }
      - { apiVersion: v1, kind: ServiceAccount, metadata: { name: deployer, namespace: apps } }
      - apiVersion: helm.toolkit.fluxcd.io/v2beta1
        kind: HelmRelease
        metadata: { name: web, namespace: apps }
        spec:
          interval: 10m
          serviceAccountName: deployer
          chart:
            spec: { chart: web, version: 1.0.0, sourceRef: { kind: HelmRepository, name: charts } }
  - { at: 89d, expect: { object: HelmRelease/apps/web, condition: Ready, status: "True" } }
  - at: 91d
    expect: { object: HelmRelease/apps/web, condition: Ready, status: "False", reason: GetLastReleaseFailed }
