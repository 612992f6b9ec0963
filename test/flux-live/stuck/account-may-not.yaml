# names: tenant
# cause: [Rr]ole|permission|may not|right
# cure: none
apiVersion: stuckcheck/v1
kind: Scenario
description: The tenant's account may not write Deployments.
flux: 2.9.0
known: [{ property: eventually-ready, object: Kustomization/apps/web }]
remotes:
  fleet:
    url: https://git.example.com/fleet
    refs: [main]
    files:
      web/web.yaml:
        - apiVersion: apps/v1
          kind: Deployment
          metadata: { name: web, namespace: apps }
          spec:
            selector: { matchLabels: { app: web } }
            template:
              metadata: { labels: { app: web } }
              spec:
                containers: [{ name: web, image: "web:1" }]
timeline:
  - at: 0s
    apply:
      - apiVersion: v1
        kind: ServiceAccount
        metadata: { name: tenant, namespace: apps }
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: Role
        metadata: { name: tenant, namespace: apps }
        rules: [{ apiGroups: [""], resources: [configmaps], verbs: ["*"] }]
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: { name: tenant, namespace: apps }
        roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: tenant }
        subjects: [{ kind: ServiceAccount, name: tenant, namespace: apps }]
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
          serviceAccountName: tenant
