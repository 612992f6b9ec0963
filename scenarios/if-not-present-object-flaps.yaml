# twin: --flux 2.8.7
apiVersion: stuckcheck/v1
kind: Scenario
name: if-not-present-object-flaps
description: >-
  A cluster-scoped object marked ssa: IfNotPresent is deleted and created again on alternate passes. When it is
  skipped, it is recorded under the namespace that kustomize gave it, and its real inventory entry is pruned. Fixed in
  Flux 2.8.7.
source: https://github.com/fluxcd/kustomize-controller/blob/v1.8.5/CHANGELOG.md
flux: 2.8.6
known:
  - { property: settles, object: Issuer/main }
  - { property: converges-to-source, object: Issuer/main }
remotes:
  fleet:
    url: https://git.example.com/fleet
    files:
      apps/issuer.yaml:
        - apiVersion: example.com/v1
          kind: Issuer
          metadata: { name: main, annotations: { kustomize.toolkit.fluxcd.io/ssa: IfNotPresent } }
          spec: { size: small }
timeline:
  - at: 0s
    apply:
      - apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: { name: issuers.example.com }
        spec:
          group: example.com
          scope: Cluster
          names: { kind: Issuer, plural: issuers }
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
          targetNamespace: default
  - { at: 1h, expect: { log: Issuer/main deleted } }
