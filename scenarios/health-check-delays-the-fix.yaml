# twin: --flux 2.1.0
apiVersion: stuckcheck/v1
kind: Scenario
name: health-check-delays-the-fix
description: >-
  A commit that repairs a stalled object is not applied until the health check of the broken revision times out. From
  Flux 2.1.0 the check ends as soon as an object has failed.
source: https://github.com/fluxcd/kustomize-controller/blob/v1.1.0/CHANGELOG.md
flux: 2.0.1
properties: { recovers-within: 10m }
known:
  - { property: recovers-within, object: HelmRepository/default/charts }
remotes:
  fleet:
    url: https://git.example.com/fleet
    files:
      apps/charts.yaml:
        - apiVersion: source.toolkit.fluxcd.io/v1beta2
          kind: HelmRepository
          metadata: { name: charts, namespace: default }
          spec: { url: "ftp://charts.example.com", interval: 1h }
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1
        kind: GitRepository
        metadata: { name: fleet, namespace: flux-system }
        spec: { url: https://git.example.com/fleet, interval: 1m, ref: { branch: main } }
      - apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: { name: apps, namespace: flux-system }
        spec:
          interval: 1h
          path: ./apps
          prune: true
          sourceRef: { kind: GitRepository, name: fleet }
          wait: true
          timeout: 30m
  - at: 2m
    commit:
      remote: fleet
      files:
        apps/charts.yaml:
          - apiVersion: source.toolkit.fluxcd.io/v1beta2
            kind: HelmRepository
            metadata: { name: charts, namespace: default }
            spec: { url: "https://charts.example.com", interval: 1h }
  - { at: 29m, expect: { object: Kustomization/flux-system/apps, condition: Ready, status: "Unknown" } }
  - { at: 35m, expect: { object: Kustomization/flux-system/apps, condition: Ready, status: "True" } }
