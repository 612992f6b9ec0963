# names: values\.ya?ml
# cause: values\.yml
# cure: correct
apiVersion: stuckcheck/v1
kind: Scenario
description: The Secret of valuesFrom has the key values.yml, not values.yaml.
flux: 2.9.0
known: [{ property: eventually-ready, object: HelmRelease/apps/web }]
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
      - apiVersion: v1
        kind: Secret
        metadata: { name: web-values, namespace: apps }
        stringData:
          values.yml: "password: plum-tree-4711"
      - apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: { name: web, namespace: apps }
        spec:
          interval: 20s
          timeout: 12s
          chart:
            spec: { chart: web, version: 1.0.0, sourceRef: { kind: HelmRepository, name: charts } }
          valuesFrom: [{ kind: Secret, name: web-values }]
