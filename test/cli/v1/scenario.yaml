# Frozen. Every later version must read this file as it is, and find the same in it.
apiVersion: stuckcheck/v1
kind: Scenario
name: frozen-v1
description: One use of each key and action. In the end the Secret is gone.
source: https://example.com/incident
flux: 2.0
cluster: { profile: upstream, rollout: 1s, provides: [ConfigMap/infra/given] }
controllers: { kustomize-controller: { args: [--override-manager=flux] } }
assume: []
remotes:
  charts: { url: https://charts.example.com, auth: password, charts: { redis: [1.0.0] } }
  images: { url: registry.example.com/app, auth: { ttl: 1h, expiredStatus: 401 }, tags: [1.0.0] }
  git: { url: https://git.example.com/fleet, files: {} }
timeline:
  - { at: 0s, issueToken: { remote: charts, secret: infra/auth } }
  - apply:
      manager: admin
      clientSide: false
      force: true
      manifests: &repository
        - apiVersion: source.toolkit.fluxcd.io/v1beta2
          kind: HelmRepository
          metadata: { name: charts, namespace: infra }
          spec: { url: https://charts.example.com, interval: 5m, secretRef: { name: auth } }
  - waitFor: { object: &charts HelmRepository/infra/charts, condition: Ready, status: True }
  - { at: 1m, every: 1m, until: 2m30s, replace: { manager: admin, manifests: *repository } }
  - { at: 3m, patch: { object: *charts, manager: admin, merge: { metadata: { labels: { a: b } } } } }
  - { at: 3m, patch: { object: *charts, json: [{ op: add, path: /metadata/labels/c, value: d }] } }
  - { at: 3m, expect: { object: *charts, field: .metadata.labels.c, equals: d } }
  - { at: 4m, suspend: *charts }
  - { at: 5m, resume: *charts }
  - { at: 6m, publish: { remote: charts, chart: redis, version: 1.1.0 } }
  - { at: 6m, publish: { remote: images, tag: 1.1.0 } }
  - { at: 6m, commit: { remote: git, files: { a.yaml: *repository } } }
  - { at: 7m, setRemote: { remote: images, down: true } }
  - { at: 8m..9m, restart: { controller: source-controller, down: 10s, keepStorage: true } }
  - { at: 10m, upgrade: 2.0.1 }
  - { at: 11m, until: 12m, stall: { kind: ConfigMap } }
  - { at: 13m, until: 14m, reject: { verb: delete, object: Secret/infra/auth, code: 403 } }
  - { at: 13m30s, refused: auth, delete: Secret/infra/auth }
  - { at: 15m, kubectlGet: { name: helmrepo, means: helmrepositories.source.toolkit.fluxcd.io } }
  - { at: 16m, delete: Secret/infra/auth }
  - { at: 17m, reconcile: *charts }
  - { at: 18m, expect: { object: Secret/infra/auth, exists: false } }
  - {
      at: 18m,
      expect: { object: *charts, condition: Ready, status: False, reason: AuthenticationFailed, message: not found },
    }
  - { at: 18m, expect: { object: *charts, condition: Stalled, absent: true } }
faults: { restart: 1 }
disturb: [late-secret]
properties: { settles: true, recovers-within: false }
known: [{ property: eventually-ready, object: *charts }]
