# names: 1\.4\.0
# cause: version does not exist
# cure: correct
apiVersion: stuckcheck/v1
kind: Scenario
description: The release asks for version 1.4.0 of a chart that has 1.0.0 and 1.3.0.
flux: 2.9.0
known: [{ property: eventually-ready, object: HelmChart/apps/apps-web }]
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
        1.3.0:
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
            spec: { chart: web, version: 1.4.0, sourceRef: { kind: HelmRepository, name: charts } }
