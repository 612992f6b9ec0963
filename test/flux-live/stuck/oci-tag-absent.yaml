# names: 1\.1\.0
# cause: never pushed
# cure: correct
apiVersion: stuckcheck/v1
kind: Scenario
description: The source names the tag 1.1.0, which the registry lacks.
flux: 2.9.0
known: [{ property: eventually-ready, object: OCIRepository/apps/web }]
remotes:
  registry:
    url: oci://registry.example.com/web
    tags: [1.0.0]
    files:
      settings.yaml:
        - apiVersion: v1
          kind: ConfigMap
          metadata: { name: settings, namespace: apps }
          data:
            mode: fast
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1
        kind: OCIRepository
        metadata: { name: web, namespace: apps }
        spec:
          interval: 15s
          url: oci://registry.example.com/web
          ref: { tag: 1.1.0 }
