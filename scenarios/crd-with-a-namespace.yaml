# twin: --flux 0.35.0
apiVersion: stuckcheck/v1
kind: Scenario
name: crd-with-a-namespace
description: >-
  A Kustomization times out waiting for a CRD that was applied and is fine. The manifest carries a namespace, and the
  wait looks for the CRD there. Fixed in Flux 0.35.0.
source: https://github.com/fluxcd/flux2/issues/2739
flux: 0.30.2
known:
  - { property: eventually-ready, object: Kustomization/flux-system/apps }
remotes:
  fleet:
    url: https://git.example.com/fleet
    files:
      apps/crd.yaml:
        - apiVersion: apiextensions.k8s.io/v1
          kind: CustomResourceDefinition
          metadata: { name: stores.example.com, namespace: default }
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
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1beta2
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
          timeout: 2m
  - at: 5m
    expect:
      object: Kustomization/flux-system/apps
      condition: Ready
      status: "False"
      reason: ReconciliationFailed
      message: "timeout waiting for: [CustomResourceDefinition/default/stores.example.com"
