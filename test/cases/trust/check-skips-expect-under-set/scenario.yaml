apiVersion: stuckcheck/v1
kind: Scenario
remotes:
  charts: { url: https://charts.example.com, auth: password, charts: { web: [1.0.0] } }
timeline:
  - apply:
      - apiVersion: source.toolkit.fluxcd.io/v1
        kind: HelmRepository
        metadata: { name: charts }
        spec: { url: https://charts.example.com, interval: 5m, secretRef: { name: auth } }
  - { at: 10m, issueToken: { remote: charts, secret: default/auth } }
  - { at: 5m, expect: { object: HelmRepository/charts, condition: Ready, status: "False" } }
