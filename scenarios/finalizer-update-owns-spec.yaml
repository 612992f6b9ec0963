# twin: --flux 0.26.2
# twin: --set assume=[]
apiVersion: stuckcheck/v1
kind: Scenario
name: finalizer-update-owns-spec
description: >-
  A secretRef removed in Git stays on a GitRepository, by the account given in the report: the update that adds the
  finalizer takes ownership of the whole spec. A real API server does not behave so, and the finding says that it
  rests on an assumption.
source: https://github.com/fluxcd/flux2/issues/2286
flux: 0.25.1
# The account given in the report. A real API server does not behave so, hence an
# assumption: the update that adds the finalizer also sends a managedFields entry claiming all of spec. It is inert
# in releases that add the finalizer by patch.
assume: [finalizer-update-owns-spec]
remotes:
  app: { url: https://git.example.com/app, files: {} }
  fleet:
    url: https://git.example.com/fleet
    files:
      sources/app.yaml:
        - apiVersion: source.toolkit.fluxcd.io/v1beta1
          kind: GitRepository
          metadata: { name: app, namespace: flux-system }
          spec: { url: https://git.example.com/app, interval: 15m, ref: { branch: main }, secretRef: { name: git-auth } }
timeline:
  - { at: 0s, issueToken: { remote: app, secret: flux-system/git-auth } }
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1beta1
        kind: GitRepository
        metadata: { name: fleet, namespace: flux-system }
        spec: { url: https://git.example.com/fleet, interval: 1m, ref: { branch: main } }
      - apiVersion: kustomize.toolkit.fluxcd.io/v1beta2
        kind: Kustomization
        metadata: { name: sources, namespace: flux-system }
        spec: { interval: 10m, path: ./sources, prune: true, sourceRef: { kind: GitRepository, name: fleet } }
  - at: 30m
    commit:
      remote: fleet
      files:
        sources/app.yaml:
          - apiVersion: source.toolkit.fluxcd.io/v1beta1
            kind: GitRepository
            metadata: { name: app, namespace: flux-system }
            spec: { url: https://git.example.com/app, interval: 15m, ref: { branch: main } }
  - { at: 1h, expect: { object: Kustomization/flux-system/sources, condition: Ready, status: "True" } }
  - { at: 1h, expect: { object: GitRepository/flux-system/app, field: spec.secretRef.name, equals: git-auth } }
known:
  - { property: converges-to-source, object: GitRepository/flux-system/app }
