# twin: --flux 0.36.0
apiVersion: stuckcheck/v1
kind: Scenario
name: git-tag-overrides-semver
description: >-
  A GitRepository has a range, and beside it a leftover tag that no longer exists. From Flux 0.37 the tag wins, so the
  clone fails.
source: https://github.com/fluxcd/pkg/blob/git/v0.7.0/git/gogit/client.go
flux: 0.37.0
remotes:
  fleet: { url: https://git.example.com/fleet, refs: [main, refs/tags/v2.0.0] }
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1beta2
        kind: GitRepository
        metadata: { name: fleet, namespace: flux-system }
        spec: { url: https://git.example.com/fleet, interval: 1m, ref: { tag: v1.0.0, semver: 2.x } }
  - at: 1h
    expect:
      object: GitRepository/flux-system/fleet
      condition: Ready
      status: "False"
      reason: GitOperationFailed
      message: couldn't find remote ref "refs/tags/v1.0.0"
known:
  - { property: eventually-ready, object: GitRepository/flux-system/fleet }
