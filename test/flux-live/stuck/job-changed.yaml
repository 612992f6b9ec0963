# names: immutable
# cause: changed that field
# cure: force
apiVersion: stuckcheck/v1
kind: Scenario
description: A commit changes a Job's template, which is immutable.
flux: 2.9.0
known: [{ property: eventually-ready, object: Kustomization/apps/base }]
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
      base/job.yaml:
        - apiVersion: batch/v1
          kind: Job
          metadata: { name: migrate, namespace: apps }
          spec:
            template:
              spec: { restartPolicy: Never, containers: [{ name: migrate, image: "migrate:1" }] }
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
          dependsOn: [{ name: base }]
  - waitFor: { object: Kustomization/apps/base, condition: Ready, status: "True" }
  - commit:
      remote: fleet
      files:
        base/job.yaml:
          - apiVersion: batch/v1
            kind: Job
            metadata: { name: migrate, namespace: apps }
            spec:
              template:
                spec: { restartPolicy: Never, containers: [{ name: migrate, image: "migrate:2" }] }
