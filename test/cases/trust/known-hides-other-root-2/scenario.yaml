apiVersion: stuckcheck/v1
kind: Scenario
description: >-
  web waits for db, whose failure is accepted. If the patch with the window comes last, db is mended, and
  web then fails by itself.
known: [{ property: eventually-ready, object: Kustomization/db }]
remotes:
  fleet:
    url: https://git.example.com/fleet
    files:
      db/map.yaml: [{ apiVersion: v1, kind: ConfigMap, metadata: { name: db, namespace: default } }]
      web/map.yaml: [{ apiVersion: v1, kind: ConfigMap, metadata: { name: web, namespace: absent } }]
timeline:
  - apply:
      - apiVersion: source.toolkit.fluxcd.io/v1
        kind: GitRepository
        metadata: { name: fleet }
        spec: { url: https://git.example.com/fleet, interval: 10m, ref: { branch: main } }
      - apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: { name: db }
        spec: { interval: 10m, path: ./nowhere, prune: true, sourceRef: { kind: GitRepository, name: fleet } }
  - { at: 1m..3m, patch: { object: Kustomization/db, merge: { spec: { path: ./db } } } }
  - { at: 2m, patch: { object: Kustomization/db, merge: { spec: { path: ./elsewhere } } } }
  - at: 5m
    apply:
      - apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: { name: web }
        spec:
          interval: 10m
          path: ./web
          prune: true
          dependsOn: [{ name: db }]
          sourceRef: { kind: GitRepository, name: fleet }
