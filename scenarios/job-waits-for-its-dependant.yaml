# twin: --flux 0.28.5
apiVersion: stuckcheck/v1
kind: Scenario
name: job-waits-for-its-dependant
description: >-
  A Job needs a ConfigMap from a Kustomization that depends on the Job's own. Up to Flux 0.28 a started Job passed its
  health check; since then it must complete, and the two wait for each other.
source: https://github.com/fluxcd/kustomize-controller/blob/v0.23.0/CHANGELOG.md
flux: 0.29.0
known:
  - { property: eventually-ready, object: Kustomization/flux-system/migrations }
remotes:
  fleet:
    url: https://git.example.com/fleet
    files:
      migrations/job.yaml:
        - apiVersion: batch/v1
          kind: Job
          metadata: { name: migrate, namespace: default }
          spec:
            template:
              spec:
                restartPolicy: Never
                containers: [{ name: migrate, image: migrate, envFrom: [{ configMapRef: { name: settings } }] }]
      apps/settings.yaml:
        - apiVersion: v1
          kind: ConfigMap
          metadata: { name: settings, namespace: default }
          data: { mode: fast }
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1beta2
        kind: GitRepository
        metadata: { name: fleet, namespace: flux-system }
        spec: { url: https://git.example.com/fleet, interval: 1m, ref: { branch: main } }
      - apiVersion: kustomize.toolkit.fluxcd.io/v1beta2
        kind: Kustomization
        metadata: { name: migrations, namespace: flux-system }
        spec:
          interval: 10m
          path: ./migrations
          prune: true
          sourceRef: { kind: GitRepository, name: fleet }
          wait: true
          timeout: 2m
      - apiVersion: kustomize.toolkit.fluxcd.io/v1beta2
        kind: Kustomization
        metadata: { name: apps, namespace: flux-system }
        spec:
          interval: 10m
          path: ./apps
          prune: true
          sourceRef: { kind: GitRepository, name: fleet }
          dependsOn: [{ name: migrations }]
  - at: 5m
    expect:
      object: Kustomization/flux-system/migrations
      condition: Ready
      status: "False"
      reason: HealthCheckFailed
      message: "Job/default/migrate status: 'InProgress'"
  - at: 5m
    expect:
      { object: Kustomization/flux-system/apps, condition: Ready, status: "False", reason: DependencyNotReady }
