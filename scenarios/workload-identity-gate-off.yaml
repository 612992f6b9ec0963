# twin: --set controllers.source-controller.args=[--feature-gates=ObjectLevelWorkloadIdentity=true] --set controllers.image-reflector-controller.args=[--feature-gates=ObjectLevelWorkloadIdentity=true]
# twin: --flux 2.5.1
apiVersion: stuckcheck/v1
kind: Scenario
name: workload-identity-gate-off
description: >-
  After an upgrade, an OCIRepository and an ImageRepository that set both a provider and a serviceAccountName stall.
  The pair now means a login as that account, which needs the feature gate ObjectLevelWorkloadIdentity.
source: https://github.com/fluxcd/source-controller/blob/v1.6.0/internal/controller/ocirepository_controller.go
flux: 2.6.0
remotes:
  ecr: { url: 111122223333.dkr.ecr.us-west-2.amazonaws.com, auth: ecr, tags: [1.0.0], files: {} }
timeline:
  - at: 0s
    apply:
      - { apiVersion: v1, kind: ServiceAccount, metadata: { name: puller, namespace: flux-system } }
      - apiVersion: source.toolkit.fluxcd.io/v1
        kind: OCIRepository
        metadata: { name: app, namespace: flux-system }
        spec:
          url: oci://111122223333.dkr.ecr.us-west-2.amazonaws.com/app
          interval: 5m
          ref: { tag: 1.0.0 }
          provider: aws
          serviceAccountName: puller
      - apiVersion: image.toolkit.fluxcd.io/v1beta2
        kind: ImageRepository
        metadata: { name: web, namespace: flux-system }
        spec:
          image: 111122223333.dkr.ecr.us-west-2.amazonaws.com/web
          interval: 1m
          provider: aws
          serviceAccountName: puller
  - at: 1h
    expect: { object: OCIRepository/flux-system/app, condition: Stalled, status: "True", reason: FeatureGateDisabled }
  - at: 1h
    expect: { object: ImageRepository/flux-system/web, condition: Stalled, status: "True", reason: FeatureGateDisabled }
known:
  - { property: eventually-ready, object: OCIRepository/flux-system/app }
  - { property: eventually-ready, object: ImageRepository/flux-system/web }
