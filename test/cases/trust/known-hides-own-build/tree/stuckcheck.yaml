known:
  - { property: eventually-ready, object: Kustomization/flux-system/legacy }
