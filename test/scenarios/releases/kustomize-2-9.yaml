apiVersion: stuckcheck/v1
kind: Scenario
description: Each Kustomization shows one thing that kustomize-controller 1.9 does and some earlier release does not.
flux: 2.9.0
controllers:
  kustomize-controller:
    args: ["--feature-gates=CancelHealthCheckOnNewRevision=true,DisableFailFastBehavior=true"]
remotes:
  fleet:
    url: https://git.example.com/fleet
    files:
      plain/a.yaml: [{ apiVersion: v1, kind: ConfigMap, metadata: { name: plain, namespace: apps } }]
      pruned/README.md: []
      pruned/a.yaml: [{ apiVersion: v1, kind: ConfigMap, metadata: { name: kept, namespace: apps } }]
      sealed/a.yaml:
        - apiVersion: v1
          kind: Secret
          metadata: { name: sealed, namespace: apps, annotations: { kustomize.toolkit.fluxcd.io/decrypt: Disabled } }
          data: { plain: YQ== }
          sops: { mac: "ENC[]" }
      staged/a.yaml:
        - apiVersion: v1
          kind: Namespace
          metadata: { name: skipped, annotations: { kustomize.toolkit.fluxcd.io/ssa: Ignore } }
      stalled/a.yaml:
        - apiVersion: apps/v1
          kind: Deployment
          metadata: { name: web, namespace: apps }
          spec:
            progressDeadlineSeconds: 30
            selector: { matchLabels: { app: web } }
            template:
              metadata: { labels: { app: web } }
              spec: { containers: [{ name: web, image: web, envFrom: [{ secretRef: { name: absent } }] }] }
timeline:
  - at: 0s
    apply:
      - &fleet
        apiVersion: source.toolkit.fluxcd.io/v1
        kind: GitRepository
        metadata: { name: fleet, namespace: apps }
        spec: { url: https://git.example.com/fleet, interval: 1m }
      - &kustomization
        apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: { name: pruned, namespace: apps }
        spec: &spec { interval: 1h, path: ./pruned, prune: true, sourceRef: { kind: GitRepository, name: fleet } }
      - <<: *kustomization
        metadata: { name: dependent, namespace: apps }
        spec: { <<: *spec, dependsOn: [{ name: absent }] }
      - <<: *kustomization
        metadata: { name: variables, namespace: apps }
        spec: { <<: *spec, path: ./plain, postBuild: { substituteFrom: [{ kind: ConfigMap, name: late }] } }
      - <<: *kustomization
        metadata: { name: sealed, namespace: apps }
        spec: { <<: *spec, path: ./sealed }
      - <<: *kustomization
        metadata: { name: staged, namespace: apps }
        spec: { <<: *spec, path: ./staged }
      - <<: *kustomization
        metadata: { name: stalled, namespace: apps }
        spec: { <<: *spec, path: ./stalled, wait: true }
      - <<: *kustomization
        metadata: { name: cancelled, namespace: apps }
        spec: { <<: *spec, path: ./plain, healthChecks: [{ kind: Deployment, name: absent, namespace: apps }] }
  - { at: 2m, expect: { object: Kustomization/apps/dependent, condition: Ready, message: 'kustomizations.kustomize.toolkit.fluxcd.io "absent" not found' } }
  - { at: 2m, expect: { object: Kustomization/apps/variables, condition: Ready, message: "post build failed for 'ConfigMap.v1.[noGrp]/plain'" } }
  - { at: 2m, expect: { object: Kustomization/apps/staged, condition: Ready, message: "timeout waiting for: [Namespace/skipped status: 'NotFound']" } }
  - { at: 2m, expect: { object: Kustomization/apps/stalled, condition: Healthy, message: failed early due to stalled resources } }
  - { at: 2m, expect: { object: Secret/apps/sealed, exists: true } }
  - { at: 3m, patch: { object: Kustomization/apps/cancelled, merge: { spec: { healthChecks: null } } } }
  - { at: 4m, expect: { object: Kustomization/apps/cancelled, condition: Ready, status: "True" } }
  - { at: 5m, patch: { object: ConfigMap/apps/kept, merge: { metadata: { annotations: { kustomize.toolkit.fluxcd.io/ssa: Ignore } } } } }
  - { at: 6m, commit: { remote: fleet, files: { pruned/a.yaml: null } } }
  - { at: 9m, expect: { object: ConfigMap/apps/kept, exists: true } }
  - { at: 10m, apply: [{ apiVersion: v1, kind: ConfigMap, metadata: { name: late, namespace: apps }, data: { a: b } }] }
  - { at: 11m, delete: GitRepository/apps/fleet }
  - { at: 12m, apply: [*fleet] }
  - { at: 13m, expect: { object: Kustomization/apps/variables, condition: Ready, reason: BuildFailed } }
