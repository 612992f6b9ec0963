# twin: --set timeline.0.apply.1.spec.reconcileStrategy=Revision
apiVersion: stuckcheck/v1
kind: Scenario
name: chart-version-not-raised
description: >-
  A chart in Git is changed, its GitRepository has the new commit, and the HelmChart stays as it was. With the default
  reconcileStrategy a chart is packaged again only when its version changes.
source: https://github.com/fluxcd/source-controller/pull/308
flux: 2.9.4
remotes:
  app:
    url: https://git.example.com/app
    files:
      charts/web/templates/a.yaml: [{ apiVersion: v1, kind: ConfigMap, metadata: { name: a, namespace: flux-system } }]
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1
        kind: GitRepository
        metadata: { name: app, namespace: flux-system }
        spec: { url: https://git.example.com/app, interval: 1m, ref: { branch: main } }
      - apiVersion: source.toolkit.fluxcd.io/v1
        kind: HelmChart
        metadata: { name: web, namespace: flux-system }
        spec:
          chart: ./charts/web
          interval: 5m
          reconcileStrategy: ChartVersion
          sourceRef: { kind: GitRepository, name: app }
  - at: 10m
    commit:
      remote: app
      files:
        charts/web/templates/b.yaml: [{ apiVersion: v1, kind: ConfigMap, metadata: { name: b, namespace: flux-system } }]
  - { at: 1h, expect: { object: GitRepository/flux-system/app, condition: Ready, status: "True", message: main@sha1 } }
  - { at: 1h, expect: { object: HelmChart/flux-system/web, condition: Ready, status: "True" } }
  - { at: 1h, expect: { object: HelmChart/flux-system/web, field: status.artifact.revision, equals: 0.1.0 } }
known:
  - { property: converges-to-source, object: HelmChart/flux-system/web }
