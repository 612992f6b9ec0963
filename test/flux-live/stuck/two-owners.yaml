# names: settings
# cause: [Tt]wo|both|second Kustomization
# cure: none
apiVersion: stuckcheck/v1
kind: Scenario
description: Two Kustomizations apply the same ConfigMap with different data.
flux: 2.9.0
known: [{ property: settles, object: ConfigMap/apps/settings }]
remotes:
  fleet:
    url: https://git.example.com/fleet
    refs: [main]
    files:
      web/settings.yaml:
        - apiVersion: v1
          kind: ConfigMap
          metadata: { name: settings, namespace: apps }
          data:
            mode: fast
      base/settings.yaml:
        - apiVersion: v1
          kind: ConfigMap
          metadata: { name: settings, namespace: apps }
          data:
            mode: slow
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1
        kind: GitRepository
        metadata: { name: fleet, namespace: apps }
        spec:
          interval: 15s
          url: https://git.example.com/fleet
          ref: { branch: main }
      - apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: { name: base, namespace: apps }
        spec:
          interval: 20s
          timeout: 12s
          path: ./base
          prune: true
          sourceRef: { kind: GitRepository, name: fleet }
      - apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: { name: web, namespace: apps }
        spec:
          interval: 20s
          timeout: 12s
          path: ./web
          prune: true
          sourceRef: { kind: GitRepository, name: fleet }
