# twin: --set timeline.3.restart=source-controller
apiVersion: stuckcheck/v1
kind: Scenario
name: crd-goes-before-its-objects
description: >-
  A Kustomization never finishes deleting after the CRD of one of its objects was removed and the controller
  restarted. Pruning accepts NotFound, but not a kind that the client has never seen. Cured by installing the CRD
  again.
source: https://github.com/fluxcd/pkg/blob/ssa/v0.76.1/ssa/manager_delete.go
flux: 2.9.4
known:
  - { property: deletion-completes, object: Kustomization/flux-system/apps }
remotes:
  fleet:
    url: https://git.example.com/fleet
    files:
      apps/store.yaml:
        - apiVersion: example.com/v1
          kind: Store
          metadata: { name: x, namespace: default }
          spec: { size: small }
timeline:
  - at: 0s
    apply:
      - apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: { name: stores.example.com }
        spec:
          group: example.com
          scope: Namespaced
          names: { kind: Store, plural: stores }
          versions:
            - name: v1
              served: true
              storage: true
              schema:
                openAPIV3Schema:
                  type: object
                  properties:
                    spec:
                      type: object
                      properties: { size: { type: string } }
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
  - { at: 2m, delete: CustomResourceDefinition/stores.example.com }
  - { at: 3m, restart: kustomize-controller }
  - { at: 4m, delete: Kustomization/flux-system/apps }
  - { at: 1h, expect: { log: 'Store/default/x dry-run failed: no matches for kind' } }
  - { at: 1h, expect: { log: 'query failed: no matches for kind "Store"' } }
  - { at: 1h, expect: { object: Kustomization/flux-system/apps, exists: true } }
