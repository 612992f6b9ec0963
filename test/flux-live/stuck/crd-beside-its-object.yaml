# names: CRD|CustomResourceDefinition
# cause: applied together
# cure: move
apiVersion: stuckcheck/v1
kind: Scenario
description: A Queue is applied together with the release that brings its CRD.
flux: 2.9.0
known: [{ property: eventually-ready, object: Kustomization/apps/web }]
remotes:
  fleet:
    url: https://git.example.com/fleet
    refs: [main]
    files:
      web/all.yaml:
        - apiVersion: source.toolkit.fluxcd.io/v1
          kind: HelmRepository
          metadata: { name: charts, namespace: apps }
          spec:
            interval: 30s
            url: https://charts.example.com
        - apiVersion: helm.toolkit.fluxcd.io/v2
          kind: HelmRelease
          metadata: { name: broker, namespace: apps }
          spec:
            interval: 20s
            timeout: 12s
            chart:
              spec: { chart: broker, version: 1.0.0, sourceRef: { kind: HelmRepository, name: charts } }
        - apiVersion: broker.example.com/v1
          kind: Queue
          metadata: { name: orders, namespace: apps }
  charts:
    url: https://charts.example.com
    charts:
      broker:
        1.0.0:
          - apiVersion: apiextensions.k8s.io/v1
            kind: CustomResourceDefinition
            metadata: { name: queues.broker.example.com }
            spec:
              group: broker.example.com
              scope: Namespaced
              names: { kind: Queue, plural: queues }
              versions: [{ name: v1, served: true, storage: true, schema: { openAPIV3Schema: { type: object } } }]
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
        metadata: { name: web, namespace: apps }
        spec:
          interval: 20s
          timeout: 12s
          path: ./web
          prune: true
          sourceRef: { kind: GitRepository, name: fleet }
