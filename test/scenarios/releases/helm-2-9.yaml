apiVersion: stuckcheck/v1
kind: Scenario
description: Each HelmRelease shows one thing that helm-controller 1.6.3 does and some earlier release does not.
flux: 2.9.4
cluster: { rollout: 5s }
remotes:
  registry: { url: oci://registry.example.com/charts, charts: { web: { 1.0.0: [] } } }
  charts:
    url: https://charts.example.com
    charts:
      empty: { 1.0.0: [] }
      plain: { 1.0.0: [{ apiVersion: v1, kind: ConfigMap, metadata: { name: plain }, data: { mode: a } }] }
      lost: { 1.0.0: [{ apiVersion: v1, kind: ConfigMap, metadata: { name: lost, namespace: nowhere } }] }
      custom: { 1.0.0: [{ apiVersion: example.com/v1, kind: Widget, metadata: { name: one }, spec: { size: 2 } }] }
      tested:
        1.0.0:
          - { apiVersion: v1, kind: ConfigMap, metadata: { name: first, annotations: { helm.sh/hook: test } } }
          - { apiVersion: v1, kind: ConfigMap, metadata: { name: second, annotations: { helm.sh/hook: test } } }
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1
        kind: HelmRepository
        metadata: { name: charts, namespace: apps }
        spec: { url: https://charts.example.com, interval: 10m }
      - { apiVersion: v1, kind: ConfigMap, metadata: { name: values, namespace: apps }, data: { size: "2" } }
      - { apiVersion: example.com/v1, kind: Widget, metadata: { name: one, namespace: apps }, spec: { size: 1 } }
      - apiVersion: source.toolkit.fluxcd.io/v1
        kind: OCIRepository
        metadata: { name: web, namespace: apps }
        spec: { url: oci://registry.example.com/charts/web, interval: 1m, ref: { tag: 1.0.0 } }
      - apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: { name: woken, namespace: apps }
        spec:
          interval: 1h
          chartRef: { kind: OCIRepository, name: web }
          timeout: 1s
          valuesFrom: [{ kind: ConfigMap, name: values, valuesKey: size, targetPath: size }]
      - apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: { name: drifting, namespace: apps }
        spec:
          interval: 5m
          chart: { spec: { chart: plain, sourceRef: &charts { kind: HelmRepository, name: charts } } }
          driftDetection: { mode: enabled }
      - apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: { name: lost, namespace: apps }
        spec:
          interval: 5m
          chart: { spec: { chart: lost, sourceRef: *charts } }
      - apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: { name: adopting, namespace: apps }
        spec:
          interval: 5m
          chart: { spec: { chart: custom, sourceRef: *charts } }
          install: { serverSideApply: false }
      - apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: { name: tested, namespace: apps }
        spec:
          interval: 5m
          chart: { spec: { chart: tested, sourceRef: *charts } }
          test: { enable: true, filters: [{ name: first }] }
      - apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: { name: waiting, namespace: apps }
        spec:
          interval: 5m
          chart: { spec: { chart: empty, sourceRef: *charts } }
          dependsOn: [{ name: nothing }]
      - apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: { name: slow, namespace: apps }
        spec:
          interval: 5m
          chart: { spec: { chart: empty, sourceRef: *charts } }
          timeout: 1s
      - apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: { name: valued, namespace: apps }
        spec:
          interval: 5m
          chart: { spec: { chart: empty, sourceRef: *charts } }
          values: { web: { size: 1 } }
          valuesFrom: [{ kind: ConfigMap, name: values, valuesKey: size, targetPath: web.size }]
      - apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: { name: labelled, namespace: apps }
        spec:
          interval: 5m
          chart: { spec: { chart: empty, sourceRef: *charts } }
      - apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: { name: delayed, namespace: apps }
        spec:
          interval: 5m
          chart: { spec: { chart: empty, sourceRef: *charts } }
  - { at: 1m, patch: { object: ConfigMap/apps/values, merge: { data: { size: "3" } } } }
  - { at: 1m, delete: ConfigMap/apps/plain }
  - { at: 1m, until: 20m, reject: { object: ConfigMap/apps/plain, verb: create, code: 403 } }
  - { at: 1m, patch: { object: HelmRelease/apps/labelled, merge: { spec: { commonMetadata: &team { labels: { team: a } } } } } }
  - at: 1m
    patch:
      object: HelmRelease/apps/delayed
      merge: { spec: { commonMetadata: *team, valuesFrom: [{ kind: ConfigMap, name: late }] } }
  - at: 2m
    apply: [{ apiVersion: v1, kind: ConfigMap, metadata: { name: late, namespace: apps }, data: { values.yaml: "" } }]
  - { at: 2m, setRemote: { remote: registry, down: true } }
  - { at: 4m, setRemote: { remote: registry, down: false } }
  - { at: 9m, expect: { object: HelmRelease/apps/drifting, condition: Drifted, status: "True", message: ConfigMap/apps/plain removed } }
  - { at: 9m, expect: { object: HelmRelease/apps/drifting, condition: Ready, status: Unknown, message: correcting cluster drift } }
  - { at: 9m, expect: { object: HelmRelease/apps/lost, condition: Ready, message: "server-side apply failed for object nowhere/lost /v1, Kind=ConfigMap" } }
  - { at: 9m, expect: { object: Widget/apps/one, field: spec.size, equals: 2 } }
  - { at: 9m, expect: { object: HelmRelease/apps/tested, condition: Ready, message: 1 test hook completed successfully } }
  - { at: 9m, expect: { object: HelmRelease/apps/waiting, condition: Ready, message: helmreleases.helm.toolkit.fluxcd.io "nothing" not found } }
  - { at: 9m, expect: { object: HelmRelease/apps/slow, condition: Ready, message: context deadline exceeded } }
  - { at: 9m, expect: { object: HelmRelease/apps/valued, condition: Ready, reason: UpgradeSucceeded } }
  - { at: 9m, expect: { object: HelmRelease/apps/labelled, condition: Ready, reason: UpgradeSucceeded } }
  - { at: 9m, expect: { object: HelmRelease/apps/delayed, condition: Ready, reason: UpgradeSucceeded } }
  - { at: 9m, expect: { object: HelmRelease/apps/woken, condition: Ready, reason: UpgradeFailed } }
