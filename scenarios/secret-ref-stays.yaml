# twin: --flux 0.26.2
apiVersion: stuckcheck/v1
kind: Scenario
name: secret-ref-stays
description: >-
  An ImageRepository was applied with kubectl before Flux took it over. When its secretRef is removed in Git, kubectl
  still owns the field, so it stays in the cluster while the Kustomization reports Ready.
source: https://github.com/fluxcd/flux2/issues/2286
flux: 0.25.1
remotes:
  images: { url: registry.example.com/some-app, tags: [1.0.0] }
  fleet:
    url: https://git.example.com/fleet
    files:
      apps/image.yaml:
        - &withSecretRef
          apiVersion: image.toolkit.fluxcd.io/v1beta1
          kind: ImageRepository
          metadata: { name: some-app, namespace: flux-system }
          spec: { image: registry.example.com/some-app, interval: 5m, secretRef: { name: registry-auth } }
timeline:
  - { at: 0s, issueToken: { remote: images, secret: flux-system/registry-auth } }
  # As Flux did up to 0.17, and as anyone does who applies a manifest by hand before committing it.
  - { at: 0s, apply: { clientSide: true, manifests: [*withSecretRef] } }
  - at: 1m
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1beta1
        kind: GitRepository
        metadata: { name: fleet, namespace: flux-system }
        spec: { url: https://git.example.com/fleet, interval: 1m, ref: { branch: main } }
      - apiVersion: kustomize.toolkit.fluxcd.io/v1beta2
        kind: Kustomization
        metadata: { name: apps, namespace: flux-system }
        spec: { interval: 10m, path: ./apps, prune: true, sourceRef: { kind: GitRepository, name: fleet } }
  - at: 30m
    commit:
      remote: fleet
      files:
        apps/image.yaml:
          - apiVersion: image.toolkit.fluxcd.io/v1beta1
            kind: ImageRepository
            metadata: { name: some-app, namespace: flux-system }
            spec: { image: registry.example.com/some-app, interval: 5m }
  - { at: 1h, expect: { object: Kustomization/flux-system/apps, condition: Ready, status: "True" } }
  - { at: 1h, expect: { object: ImageRepository/flux-system/some-app, field: spec.secretRef.name, equals: registry-auth } }
known:
  - { property: converges-to-source, object: ImageRepository/flux-system/some-app }
