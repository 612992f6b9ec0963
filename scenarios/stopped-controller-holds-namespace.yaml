# twin: --set timeline.1.until=30m
apiVersion: stuckcheck/v1
kind: Scenario
name: stopped-controller-holds-namespace
description: >-
  A namespace stays Terminating. source-controller was scaled to zero before it was deleted, so nothing removes the
  finalizer of the GitRepository in it.
source: https://fluxcd.io/flux/installation/uninstall/
flux: 2.9.0
known: [{ property: deletion-completes }]
remotes:
  fleet: { url: https://git.example.com/fleet, files: {} }
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1
        kind: GitRepository
        metadata: { name: fleet, namespace: apps }
        spec: { url: https://git.example.com/fleet, interval: 10m, ref: { branch: main } }
  - { at: 5m, stop: source-controller }
  - { at: 6m, delete: Namespace/apps }
  - { at: 20m, expect: { object: Namespace/apps, exists: true } }
