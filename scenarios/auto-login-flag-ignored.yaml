# twin: --flux 0.41.0
# twin: --flux 0.39.0
apiVersion: stuckcheck/v1
kind: Scenario
name: auto-login-flag-ignored
description: >-
  After an upgrade, every scan of an image on ECR is refused with 401. The controller still accepts
  --aws-autologin-for-ecr, but logs in only for an ImageRepository with spec.provider.
source: https://github.com/fluxcd/image-reflector-controller/pull/353
flux: 0.40.0
controllers: { image-reflector-controller: { args: [--aws-autologin-for-ecr] } }
remotes:
  ecr: { url: 111122223333.dkr.ecr.us-west-2.amazonaws.com/web, auth: ecr, tags: [1.0.0] }
timeline:
  - at: 0s
    apply:
      - apiVersion: image.toolkit.fluxcd.io/v1beta2
        kind: ImageRepository
        metadata: { name: web, namespace: flux-system }
        spec: { image: 111122223333.dkr.ecr.us-west-2.amazonaws.com/web, interval: 1m }
  - at: 1h
    expect:
      object: ImageRepository/flux-system/web
      condition: Ready
      status: "False"
      reason: ReadOperationFailed
      message: 401 Unauthorized
known:
  - { property: eventually-ready, object: ImageRepository/flux-system/web }
