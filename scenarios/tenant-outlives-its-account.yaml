# twin: --flux 0.18.0
apiVersion: stuckcheck/v1
kind: Scenario
name: tenant-outlives-its-account
description: >-
  A tenant's Kustomization never finishes deleting when one commit removes it and its service account. The finalizer
  needs the account in order to prune. From Flux 0.18.0 it gives up and leaves the workloads behind.
source: https://github.com/fluxcd/flux2/issues/997
flux: 0.17.2
known:
  - { property: deletion-completes, object: Kustomization/team/app }
remotes:
  fleet:
    url: https://git.example.com/fleet
    files:
      root/namespace.yaml:
        - { apiVersion: v1, kind: Namespace, metadata: { name: team } }
      root/tenant.yaml:
        - { apiVersion: v1, kind: ServiceAccount, metadata: { name: tenant, namespace: team } }
        - apiVersion: rbac.authorization.k8s.io/v1
          kind: RoleBinding
          metadata: { name: tenant, namespace: team }
          roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin }
          subjects: [{ kind: ServiceAccount, name: tenant, namespace: team }]
        - apiVersion: kustomize.toolkit.fluxcd.io/v1beta1
          kind: Kustomization
          metadata: { name: app, namespace: team }
          spec:
            interval: 10m0s
            path: ./app
            prune: true
            sourceRef: { kind: GitRepository, name: fleet, namespace: flux-system }
            serviceAccountName: tenant
      app/web.yaml:
        - apiVersion: apps/v1
          kind: Deployment
          metadata: { name: web, namespace: team }
          spec:
            selector: { matchLabels: { app: web } }
            template:
              metadata: { labels: { app: web } }
              spec:
                containers: [{ name: web, image: web }]
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1beta1
        kind: GitRepository
        metadata: { name: fleet, namespace: flux-system }
        spec: { url: https://git.example.com/fleet, interval: 1m0s, ref: { branch: main } }
  - at: 1m30s
    apply:
      - apiVersion: kustomize.toolkit.fluxcd.io/v1beta1
        kind: Kustomization
        metadata: { name: root, namespace: flux-system }
        spec:
          interval: 10m0s
          path: ./root
          prune: true
          sourceRef: { kind: GitRepository, name: fleet }
  - at: 5m
    commit:
      remote: fleet
      files:
        root/tenant.yaml: null
  - { at: 2h, expect: { log: 'ServiceAccount "tenant" not found' } }
  - { at: 2h, expect: { object: Kustomization/team/app, exists: true } }
  - { at: 2h, expect: { object: Deployment/team/web, exists: true } }
