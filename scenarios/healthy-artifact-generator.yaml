apiVersion: stuckcheck/v1
kind: Scenario
name: healthy-artifact-generator
description: >-
  An ArtifactGenerator makes an ExternalArtifact of one folder of a repository, and follows its commits. A manual
  reconcile moves the repository's next poll, as it does in every controller with a priority queue.
flux: 2.9.4
remotes:
  fleet:
    url: https://git.example.com/fleet
    files:
      apps/a.yaml: [{ apiVersion: v1, kind: ConfigMap, metadata: { name: a, namespace: flux-system } }]
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1
        kind: GitRepository
        metadata: { name: fleet, namespace: flux-system }
        spec: { url: https://git.example.com/fleet, interval: 5m, ref: { branch: main } }
      - apiVersion: source.extensions.fluxcd.io/v1beta1
        kind: ArtifactGenerator
        metadata: { name: split, namespace: flux-system }
        spec:
          sources: [{ alias: fleet, kind: GitRepository, name: fleet }]
          artifacts: [{ name: apps, copy: [{ from: "@fleet/apps/**", to: "@artifact/" }] }]
  - { at: 1m, expect: { object: ArtifactGenerator/flux-system/split, condition: Ready, status: "True" } }
  - { at: 3m, reconcile: GitRepository/flux-system/fleet }
  - { at: 4m, setRemote: { remote: fleet, down: true } }
  - { at: 7m, expect: { object: GitRepository/flux-system/fleet, condition: Ready, status: "True" } }
  - { at: 7m30s, setRemote: { remote: fleet, down: false } }
  - at: 10m
    commit:
      remote: fleet
      files:
        apps/b.yaml: [{ apiVersion: v1, kind: ConfigMap, metadata: { name: b, namespace: flux-system } }]
