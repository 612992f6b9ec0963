apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: { name: legacy, namespace: flux-system }
spec:
  interval: 10m
  path: ./old
  prune: true
  sourceRef: { kind: GitRepository, name: flux-system }
  dependsOn: [{ name: ghost }]
