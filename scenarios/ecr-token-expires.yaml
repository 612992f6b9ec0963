# twin: --flux 0.31.3
apiVersion: stuckcheck/v1
kind: Scenario
name: ecr-token-expires
description: >-
  A job renews the ECR token in a Secret every six hours, but source-controller keeps using the first one from its
  shared auth cache. After twelve hours that token expires, ECR answers 403, and the HelmChart fails until a restart.
source: https://github.com/fluxcd/source-controller/issues/787
flux: 0.31.2
cluster: { profile: eks }
remotes:
  ecr:
    url: oci://111122223333.dkr.ecr.us-west-2.amazonaws.com/helm
    auth: ecr
    charts: { my-chart: [0.2.0] }
timeline:
  - { at: 0s, every: 6h, issueToken: { remote: ecr, secret: flux-system/ecr-auth } }
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1beta2
        kind: HelmRepository
        metadata: { name: ecr, namespace: flux-system }
        spec:
          type: oci
          url: oci://111122223333.dkr.ecr.us-west-2.amazonaws.com/helm
          interval: 5m
          secretRef: { name: ecr-auth }
      - apiVersion: helm.toolkit.fluxcd.io/v2beta1
        kind: HelmRelease
        metadata: { name: my-app, namespace: apps }
        spec:
          interval: 1m
          chart:
            spec:
              chart: my-chart
              version: 0.2.0
              sourceRef: { kind: HelmRepository, name: ecr, namespace: flux-system }
  - { at: 11h, expect: { object: HelmRelease/apps/my-app, condition: Ready, status: "True" } }
  - { at: 13h, expect: { object: HelmRepository/flux-system/ecr, condition: Ready, status: "True" } }
  - at: 13h
    expect:
      object: HelmChart/flux-system/apps-my-app
      condition: Ready
      status: "False"
      message: "unexpected status code 403: denied: Your authorization token has expired"
  - at: 13h
    expect:
      object: HelmRelease/apps/my-app
      condition: Ready
      status: "False"
      message: HelmChart 'flux-system/apps-my-app' is not ready
  - { at: 14h, restart: source-controller }
  - { at: 14h10m, expect: { object: HelmChart/flux-system/apps-my-app, condition: Ready, status: "True" } }
  # The token cached after the restart was minted at 12h.
  - { at: 25h, expect: { object: HelmChart/flux-system/apps-my-app, condition: Ready, status: "False" } }
known:
  - { property: eventually-ready, object: HelmChart/flux-system/apps-my-app }
  - { property: fresh-credentials, object: HelmChart/flux-system/apps-my-app }
