# twin: --set controllers.kustomize-controller.args=[--feature-gates=MigrateAPIVersion=true]
apiVersion: stuckcheck/v1
kind: Scenario
name: old-api-version-in-managed-fields
description: >-
  Every dry run fails on a field that Git never mentions. A managedFields entry still names the CRD's old version,
  which lacks a field that the new one defaults. Cured by the MigrateAPIVersion feature gate, from Flux 2.8.6.
source: https://github.com/fluxcd/flux2/issues/5715
flux: 2.8.6
known:
  - { property: eventually-ready, object: Kustomization/flux-system/apps }
remotes:
  fleet:
    url: https://git.example.com/fleet
    files:
      apps/store.yaml:
        - apiVersion: example.com/v1beta1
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
            - name: v1beta1
              served: true
              storage: true
              subresources: { status: {} }
              schema:
                openAPIV3Schema:
                  type: object
                  properties:
                    spec:
                      type: object
                      properties: { size: { type: string } }
                    status: { type: object, properties: { phase: { type: string } } }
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
  - at: 1m
    patch:
      object: Store/default/x
      manager: store-operator
      apiVersion: example.com/v1beta1
      subresource: status
      merge: { status: { phase: Bound } }
  - at: 5m
    apply:
      - apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: { name: stores.example.com }
        spec:
          group: example.com
          scope: Namespaced
          names: { kind: Store, plural: stores }
          versions:
            - name: v1beta1
              served: true
              storage: false
              subresources: { status: {} }
              schema:
                openAPIV3Schema:
                  type: object
                  properties:
                    spec:
                      type: object
                      properties: { size: { type: string } }
                    status: { type: object, properties: { phase: { type: string } } }
            - name: v1
              served: true
              storage: true
              subresources: { status: {} }
              schema:
                openAPIV3Schema:
                  type: object
                  properties:
                    spec:
                      type: object
                      properties: { size: { type: string }, accessPolicy: { type: string, default: open } }
                    status: { type: object, properties: { phase: { type: string } } }
  - at: 6m
    commit:
      remote: fleet
      files:
        apps/store.yaml:
          - apiVersion: example.com/v1
            kind: Store
            metadata: { name: x, namespace: default }
            spec: { size: small }
  - at: 2h
    expect:
      object: Kustomization/flux-system/apps
      condition: Ready
      status: "False"
      reason: ReconciliationFailed
      message: ".spec.accessPolicy: field not declared in schema"
