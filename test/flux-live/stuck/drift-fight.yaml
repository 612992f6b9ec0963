# names: drift
# cause: keeps changing a field
# cure: ignore-drift
apiVersion: stuckcheck/v1
kind: Scenario
description: Another writer keeps setting a field that drift correction restores.
flux: 2.9.0
known: [{ property: converges-to-source, object: ConfigMap/apps/web }]
remotes:
  charts:
    url: https://charts.example.com
    charts:
      web:
        1.0.0:
          - apiVersion: v1
            kind: ConfigMap
            metadata: { name: web }
            data:
              mode: fast
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1
        kind: HelmRepository
        metadata: { name: charts, namespace: apps }
        spec:
          interval: 30s
          url: https://charts.example.com
      - apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: { name: web, namespace: apps }
        spec:
          interval: 20s
          timeout: 12s
          chart:
            spec: { chart: web, version: 1.0.0, sourceRef: { kind: HelmRepository, name: charts } }
          driftDetection: { mode: enabled }
  - { at: 8s, every: 5s, patch: { object: ConfigMap/apps/web, manager: injector, merge: { data: { mode: slow } } } }
