# twin: --set timeline.0.apply.1.spec.provider=github
apiVersion: stuckcheck/v1
kind: Scenario
name: github-app-without-provider
description: >-
  A GitRepository's Secret is for a GitHub App, but spec.provider is not set. From Flux 2.5 that is refused, even for
  a public repository.
source: https://github.com/fluxcd/source-controller/blob/v1.5.0/internal/controller/gitrepository_controller.go
flux: 2.5.0
remotes:
  fleet: { url: https://github.example.com/org/fleet, refs: [main] }
timeline:
  - at: 0s
    apply:
      - apiVersion: v1
        kind: Secret
        metadata: { name: github-app, namespace: flux-system }
        stringData: { githubAppID: "1001", githubAppInstallationID: "2002", githubAppPrivateKey: example-key }
      - apiVersion: source.toolkit.fluxcd.io/v1
        kind: GitRepository
        metadata: { name: fleet, namespace: flux-system }
        spec:
          url: https://github.example.com/org/fleet
          interval: 1m
          ref: { branch: main }
          secretRef: { name: github-app }
  - at: 1h
    expect:
      object: GitRepository/flux-system/fleet
      condition: Ready
      status: "False"
      reason: InvalidProviderConfiguration
      message: has github app data but provider is not set to github
known:
  - { property: eventually-ready, object: GitRepository/flux-system/fleet }
