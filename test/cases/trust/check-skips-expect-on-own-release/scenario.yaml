apiVersion: stuckcheck/v1
kind: Scenario
flux: 2.4.0
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1
        kind: GitRepository
        metadata: { name: app, namespace: default }
        spec: { url: https://git.example.com/app, interval: 1m }
  - { at: 1m, expect: { object: GitRepository/default/app, condition: Ready, status: "False" } }
