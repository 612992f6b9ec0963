# twin: --set timeline.0.apply.1.spec.force=true
apiVersion: stuckcheck/v1
kind: Scenario
name: job-template-changes
description: >-
  A new image for a Job fails every dry run, and holds back everything else in the Kustomization. A Job's template is
  immutable. Cured by force, or by deleting the Job.
source: https://github.com/fluxcd/kustomize-controller/blob/v1.9.4/docs/spec/v1/kustomizations.md#force
flux: 2.9.4
known:
  - { property: eventually-ready, object: Kustomization/flux-system/apps }
remotes:
  fleet:
    url: https://git.example.com/fleet
    files:
      apps/job.yaml:
        - apiVersion: batch/v1
          kind: Job
          metadata: { name: migrate, namespace: default }
          spec:
            template:
              spec: { restartPolicy: Never, containers: [{ name: migrate, image: "migrate:1" }] }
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
          interval: 10m
          path: ./apps
          prune: true
          sourceRef: { kind: GitRepository, name: fleet }
  - at: 5m
    commit:
      remote: fleet
      files:
        apps/job.yaml:
          - apiVersion: batch/v1
            kind: Job
            metadata: { name: migrate, namespace: default }
            spec:
              template:
                spec: { restartPolicy: Never, containers: [{ name: migrate, image: "migrate:2" }] }
  - at: 29m
    expect:
      object: Kustomization/flux-system/apps
      condition: Ready
      status: "False"
      reason: ReconciliationFailed
      message: "field is immutable"
