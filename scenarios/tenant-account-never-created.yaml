# twin: --flux 0.26.0
apiVersion: stuckcheck/v1
kind: Scenario
name: tenant-account-never-created
description: >-
  A Kustomization fails although its service account is bound to a role, because the account itself does not exist.
  The controller reads its token. From Flux 0.26.0 it impersonates the name, and the binding is enough.
source: https://github.com/fluxcd/kustomize-controller/pull/550
flux: 0.25.3
known:
  - { property: eventually-ready, object: Kustomization/team/app }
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
      - apiVersion: source.toolkit.fluxcd.io/v1beta1
        kind: GitRepository
        metadata: { name: fleet, namespace: flux-system }
        spec: { url: https://git.example.com/fleet, interval: 1m, ref: { branch: main } }
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: { name: tenant, namespace: team }
        roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin }
        subjects: [{ kind: ServiceAccount, name: tenant, namespace: team }]
      - apiVersion: kustomize.toolkit.fluxcd.io/v1beta2
        kind: Kustomization
        metadata: { name: app, namespace: team }
        spec:
          interval: 10m
          path: ./app
          prune: true
          sourceRef: { kind: GitRepository, name: fleet, namespace: flux-system }
          serviceAccountName: tenant
  - at: 29m
    expect:
      object: Kustomization/team/app
      condition: Ready
      status: "False"
      reason: ReconciliationFailed
      message: "\"tenant\" not found"
