apiVersion: stuckcheck/v1
kind: Scenario
description: Only some built-in kinds go through their Go types, and a value of the wrong type fails there.
flux: 2.1.2
remotes:
  fleet:
    url: https://git.example.com/fleet
    files:
      service/a.yaml:
        - apiVersion: v1
          kind: Service
          metadata: { name: web, namespace: apps }
          spec: { ports: [{ port: 80 }], selectors: { app: web } }
      misfit/a.yaml:
        - { apiVersion: v1, kind: Service, metadata: { name: misfit, namespace: apps }, spec: { ports: [{ port: "80" }] } }
      budget/a.yaml:
        - { apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: { name: web, namespace: apps }, spec: { minAvailible: 1 } }
      role/a.yaml:
        - { apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: { name: web, namespace: apps }, rule: [] }
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1
        kind: GitRepository
        metadata: { name: fleet, namespace: apps }
        spec: { url: https://git.example.com/fleet, interval: 1h }
      - &kustomization
        apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: { name: service, namespace: apps }
        spec: &spec { interval: 1h, path: ./service, prune: true, sourceRef: { kind: GitRepository, name: fleet } }
      - { <<: *kustomization, metadata: { name: misfit, namespace: apps }, spec: { <<: *spec, path: ./misfit } }
      - { <<: *kustomization, metadata: { name: budget, namespace: apps }, spec: { <<: *spec, path: ./budget } }
      - { <<: *kustomization, metadata: { name: role, namespace: apps }, spec: { <<: *spec, path: ./role } }
  - { at: 1m, expect: { object: Kustomization/apps/service, condition: Ready, status: "True" } }
  - { at: 1m, expect: { object: Kustomization/apps/misfit, condition: Ready, message: "Service/apps/misfit validation error: unrecognized type: int32" } }
  - { at: 1m, expect: { object: Kustomization/apps/budget, condition: Ready, message: ".spec.minAvailible: field not declared in schema" } }
  - { at: 1m, expect: { object: Kustomization/apps/role, condition: Ready, message: ".rule: field not declared in schema" } }
  - { at: 1m, expect: { object: Kustomization/apps/misfit, condition: Ready, reason: ReconciliationFailed } }
