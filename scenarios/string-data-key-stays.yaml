# twin: --flux 0.27.1
apiVersion: stuckcheck/v1
kind: Scenario
name: string-data-key-stays
description: >-
  A key removed from a Secret's stringData stays in the cluster. The server moves it to data, where nobody owns it.
  From Flux 0.27.1 the controller applies data instead.
source: https://github.com/kubernetes/kubernetes/issues/108008
flux: 0.27.0
known:
  - { property: converges-to-source, object: Secret/default/login }
remotes:
  fleet:
    url: https://git.example.com/fleet
    files:
      apps/login.yaml:
        - apiVersion: v1
          kind: Secret
          metadata: { name: login, namespace: default }
          stringData: { user: example-user, legacy: example-value }
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1beta1
        kind: GitRepository
        metadata: { name: fleet, namespace: flux-system }
        spec: { url: https://git.example.com/fleet, interval: 1m, ref: { branch: main } }
      - apiVersion: kustomize.toolkit.fluxcd.io/v1beta2
        kind: Kustomization
        metadata: { name: apps, namespace: flux-system }
        spec:
          interval: 10m
          path: ./apps
          prune: true
          sourceRef: { kind: GitRepository, name: fleet }
  - at: 5m
    commit:
      remote: fleet
      files:
        apps/login.yaml:
          - apiVersion: v1
            kind: Secret
            metadata: { name: login, namespace: default }
            stringData: { user: example-user }
  - { at: 29m, expect: { object: Kustomization/flux-system/apps, condition: Ready, status: "True" } }
  - { at: 29m, expect: { object: Secret/default/login, field: data.legacy, absent: false } }
