# twin: --set timeline.1.apply.0.spec.releaseName=other
apiVersion: stuckcheck/v1
kind: Scenario
name: helm-release-name-shared
description: >-
  Two HelmReleases remove each other's objects in turn. They have the same release name and storage namespace, which
  is all that Helm knows a release by, so each takes the other's revision for a release to take over. From Flux 2.2
  they also uninstall it now and then.
source: https://github.com/fluxcd/helm-controller/issues/1348
flux: 2.1.2
known: [{ property: settles }]
remotes:
  charts:
    url: https://charts.example.com
    charts:
      a:
        1.0.0:
          - { apiVersion: v1, kind: ConfigMap, metadata: { name: a, namespace: a }, data: { mode: fast } }
      b:
        1.0.0:
          - { apiVersion: v1, kind: ConfigMap, metadata: { name: b, namespace: b }, data: { mode: fast } }
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1beta2
        kind: HelmRepository
        metadata: { name: charts, namespace: apps }
        spec: { url: https://charts.example.com, interval: 10m }
      - apiVersion: helm.toolkit.fluxcd.io/v2beta1
        kind: HelmRelease
        metadata: { name: a, namespace: apps }
        spec:
          interval: 5m
          releaseName: test
          targetNamespace: a
          install: { createNamespace: true }
          chart:
            spec: { chart: a, version: 1.0.0, sourceRef: { kind: HelmRepository, name: charts } }
      - { apiVersion: v1, kind: Namespace, metadata: { name: b } }
  - at: 2m
    apply:
      - apiVersion: helm.toolkit.fluxcd.io/v2beta1
        kind: HelmRelease
        metadata: { name: b, namespace: apps }
        spec:
          interval: 5m
          releaseName: test
          targetNamespace: b
          chart:
            spec: { chart: b, version: 1.0.0, sourceRef: { kind: HelmRepository, name: charts } }
  - { at: 2m10s, expect: { object: HelmRelease/apps/b, field: status.lastReleaseRevision, equals: 2 } }
  - { at: 2m10s, expect: { object: ConfigMap/a/a, exists: false } }
  - { at: 6m, expect: { object: ConfigMap/b/b, exists: false } }
  - { at: 28m, expect: { object: HelmRelease/apps/b, field: status.lastReleaseRevision, equals: 12 } }
