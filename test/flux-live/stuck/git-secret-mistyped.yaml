# names: fleet-lgoin
# cause: fleet-lgoin does not exist
# cure: correct
apiVersion: stuckcheck/v1
kind: Scenario
description: The source names the Secret fleet-lgoin, and there is fleet-login.
flux: 2.9.0
known: [{ property: eventually-ready, object: GitRepository/apps/fleet }]
remotes:
  fleet:
    url: https://git.example.com/fleet
    refs: [main]
    auth: password
    files:
      web/settings.yaml:
        - apiVersion: v1
          kind: ConfigMap
          metadata: { name: settings, namespace: apps }
          data:
            mode: fast
timeline:
  - { at: 0s, issueToken: { remote: fleet, secret: Secret/apps/fleet-login } }
  - at: 1s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1
        kind: GitRepository
        metadata: { name: fleet, namespace: apps }
        spec:
          interval: 15s
          url: https://git.example.com/fleet
          ref: { branch: main }
          secretRef: { name: fleet-lgoin }
      - apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: { name: web, namespace: apps }
        spec:
          interval: 20s
          timeout: 12s
          path: ./web
          prune: true
          sourceRef: { kind: GitRepository, name: fleet }
