apiVersion: stuckcheck/v1
kind: Scenario
name: source-2-9
description: What source-controller and image-reflector-controller say on Flux 2.9, and did not on every earlier release.
flux: 2.9.0
remotes:
  fleet: { url: https://git.example.com/fleet, refs: [main] }
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1
        kind: GitRepository
        metadata: { name: fleet, namespace: apps }
        spec: { url: https://git.example.com/fleet, interval: 1m, ref: { branch: main } }
      - apiVersion: source.toolkit.fluxcd.io/v1
        kind: GitRepository
        metadata: { name: range, namespace: apps }
        spec: { url: https://git.example.com/fleet, interval: 1m, ref: { semver: latest } }
      - apiVersion: image.toolkit.fluxcd.io/v1
        kind: ImageRepository
        metadata: { name: web, namespace: apps }
        spec: { image: registry.example.com/web:1.0.0, interval: 5m }
  - { at: 1m, expect: { object: GitRepository/apps/fleet, condition: Ready, message: "revision 'main@sha1:" } }
  - { at: 1m, expect: { object: GitRepository/apps/range, condition: Ready, message: 'improper constraint: "latest"' } }
  - { at: 1m, expect: { object: ImageRepository/apps/web, condition: Stalled, message: should not include a tag } }
