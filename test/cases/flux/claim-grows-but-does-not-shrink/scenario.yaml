apiVersion: stuckcheck/v1
kind: Scenario
flux: 2.9.0
remotes:
  fleet:
    url: https://git.example.com/fleet
    files:
      app/a.yaml:
        - &claim
          apiVersion: v1
          kind: PersistentVolumeClaim
          metadata: { name: data, namespace: apps }
          spec: &spec { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } }
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1
        kind: GitRepository
        metadata: { name: fleet, namespace: apps }
        spec: { url: https://git.example.com/fleet, interval: 15s }
      - apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: { name: app, namespace: apps }
        spec: { interval: 10m, path: ./app, prune: true, sourceRef: { kind: GitRepository, name: fleet } }
  - at: 1m
    commit:
      remote: fleet
      files:
        app/a.yaml: [{ <<: *claim, spec: { <<: *spec, resources: { requests: { storage: 3Gi } } } }]
  - { at: 2m, expect: { object: PersistentVolumeClaim/apps/data, field: spec.resources.requests.storage, equals: 3Gi } }
  - at: 3m
    commit:
      remote: fleet
      files:
        app/a.yaml: [{ <<: *claim, spec: { <<: *spec, resources: { requests: { storage: 2Gi } } } }]
  - { at: 4m, expect: { object: Kustomization/apps/app, condition: Ready, message: can not be less than status.capacity } }
