# twin: --flux 2.5.0 --set timeline.0.apply.3.spec.deletionPolicy=Orphan
apiVersion: stuckcheck/v1
kind: Scenario
name: tenant-loses-its-binding
description: >-
  A tenant's Kustomization never finishes deleting once its RoleBinding is gone: the account exists, but may no longer
  prune. From Flux 2.5.0, deletionPolicy: Orphan skips the clean-up.
source: https://github.com/fluxcd/kustomize-controller/pull/1314
flux: 2.4.0
known:
  - { property: deletion-completes, object: Kustomization/team/app }
remotes:
  fleet:
    url: https://git.example.com/fleet
    files:
      app/settings.yaml:
        - apiVersion: v1
          kind: ConfigMap
          metadata: { name: settings, namespace: team }
          data: { mode: fast }
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1
        kind: GitRepository
        metadata: { name: fleet, namespace: flux-system }
        spec: { url: https://git.example.com/fleet, interval: 1m, ref: { branch: main } }
      - { apiVersion: v1, kind: ServiceAccount, metadata: { name: tenant, namespace: team } }
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: { name: tenant, namespace: team }
        roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin }
        subjects: [{ kind: ServiceAccount, name: tenant, namespace: team }]
      - apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: { name: app, namespace: team }
        spec:
          interval: 10m
          path: ./app
          prune: true
          sourceRef: { kind: GitRepository, name: fleet, namespace: flux-system }
          serviceAccountName: tenant
  - { at: 5m, delete: RoleBinding/team/tenant }
  - { at: 6m, delete: Kustomization/team/app }
  - { at: 1h, expect: { log: is forbidden } }
  - { at: 1h, expect: { object: Kustomization/team/app, exists: true } }
