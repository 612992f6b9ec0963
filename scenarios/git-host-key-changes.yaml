# twin: --set timeline.5.at=1h
apiVersion: stuckcheck/v1
kind: Scenario
name: git-host-key-changes
description: >-
  Every clone fails with a key mismatch once the Git host presents a new SSH host key. The old key is in the Secret's
  known_hosts, so a restart changes nothing. In the twin the Secret is renewed after the change, and the next retry
  succeeds.
source: https://github.com/fluxcd/source-controller/issues/490
flux: 0.23.0
remotes:
  app: { url: ssh://git@git.example.com/app, auth: ssh, files: {} }
timeline:
  - { at: 0s, issueToken: { remote: app, secret: flux-system/git-auth } }
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1beta1
        kind: GitRepository
        metadata: { name: app, namespace: flux-system }
        spec: { url: ssh://git@git.example.com/app, interval: 1m, ref: { branch: main }, secretRef: { name: git-auth } }
      - apiVersion: kustomize.toolkit.fluxcd.io/v1beta2
        kind: Kustomization
        metadata: { name: app, namespace: flux-system }
        spec: { interval: 10m, path: ./, prune: true, sourceRef: { kind: GitRepository, name: app } }
  - { at: 10m, setRemote: { remote: app, revoke: true } }
  - at: 15m
    commit:
      remote: app
      files:
        b.yaml: [{ apiVersion: v1, kind: ConfigMap, metadata: { name: b, namespace: flux-system } }]
  - { at: 30m, restart: source-controller }
  # Too early to have the new key.
  - { at: 5m, issueToken: { remote: app, secret: flux-system/git-auth } }
  - at: 59m
    expect:
      object: GitRepository/flux-system/app
      condition: Ready
      status: "False"
      message: "knownhosts: key mismatch"
  - { at: 59m, expect: { object: ConfigMap/flux-system/b, exists: false } }
known:
  - { property: eventually-ready, object: GitRepository/flux-system/app }
