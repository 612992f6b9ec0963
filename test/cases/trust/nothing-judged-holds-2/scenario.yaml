apiVersion: stuckcheck/v1
kind: Scenario
remotes:
  fleet: { url: https://git.example.com/fleet, files: {} }
timeline:
  - apply: [{ apiVersion: v1, kind: ConfigMap, metadata: { name: lonely } }]
  - { at: 1m..2m, restart: kustomize-controller }
  - at: 3m
    commit:
      remote: fleet
      files: { app/map.yaml: [{ apiVersion: v1, kind: ConfigMap, metadata: { name: app, namespace: absent } }] }
