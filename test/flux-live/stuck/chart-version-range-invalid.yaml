# names: latest
# cause: latest|not a (valid )?(version|range)|semver
# cure: correct
apiVersion: stuckcheck/v1
kind: Scenario
description: The release asks for the version latest, which is no range.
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
            spec: { chart: web, version: latest, sourceRef: { kind: HelmRepository, name: charts } }
