# twin: --set timeline.0.apply.0.spec.ref.branch=main
apiVersion: stuckcheck/v1
kind: Scenario
name: git-branch-missing
description: >-
  A GitRepository without a ref, or with a branch that the remote lacks, fails for ever. The default is master,
  whatever the remote's own default branch is.
source: https://github.com/fluxcd/pkg/blob/git/v0.52.0/git/gogit/client.go
flux: 2.9.4
remotes:
  fleet: { url: https://git.example.com/fleet, refs: [main] }
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1
        kind: GitRepository
        metadata: { name: fleet, namespace: flux-system }
        spec: { url: https://git.example.com/fleet, interval: 1m, ref: { branch: master } }
  - at: 1h
    expect:
      object: GitRepository/flux-system/fleet
      condition: Ready
      status: "False"
      reason: GitOperationFailed
      message: couldn't find remote ref "refs/heads/master"
known:
  - { property: eventually-ready, object: GitRepository/flux-system/fleet }
