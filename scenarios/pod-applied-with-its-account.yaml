# twin: --flux 0.17.2
apiVersion: stuckcheck/v1
kind: Scenario
name: pod-applied-with-its-account
description: >-
  A bare Pod fails every dry run because its service account does not exist. The account is in the same stage, which
  is only applied once all of its dry runs pass. Cured by applying the account from another Kustomization.
source: https://github.com/fluxcd/kustomize-controller/issues/531
flux: 0.25.1
known:
  - { property: eventually-ready, object: Kustomization/flux-system/apps }
remotes:
  fleet:
    url: https://git.example.com/fleet
    files:
      apps/test.yaml:
        - { apiVersion: v1, kind: ServiceAccount, metadata: { name: smoke-test, namespace: default } }
        - apiVersion: v1
          kind: Pod
          metadata: { name: smoke-test, namespace: default }
          spec: { serviceAccountName: smoke-test, containers: [{ name: test, image: test }] }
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
  - at: 29m
    expect:
      object: Kustomization/flux-system/apps
      condition: Ready
      status: "False"
      reason: ReconciliationFailed
      message: "error looking up service account default/smoke-test"
