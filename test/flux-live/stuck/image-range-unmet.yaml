# names: range|2\.x|no tag
# cause: range
# cure: correct
apiVersion: stuckcheck/v1
kind: Scenario
description: The policy takes 2.x, and the registry has only 1.x.
flux: 2.9.0
known: [{ property: eventually-ready, object: ImagePolicy/apps/web }]
remotes:
  registry: { url: registry.example.com/web, tags: [1.0.0, 1.2.0] }
timeline:
  - at: 0s
    apply:
      - apiVersion: image.toolkit.fluxcd.io/v1
        kind: ImageRepository
        metadata: { name: web, namespace: apps }
        spec:
          interval: 15s
          image: registry.example.com/web
      - apiVersion: image.toolkit.fluxcd.io/v1
        kind: ImagePolicy
        metadata: { name: web, namespace: apps }
        spec:
          imageRepositoryRef: { name: web }
          policy: { semver: { range: 2.x } }
