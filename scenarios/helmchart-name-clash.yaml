# twin: --set cluster.profile=upstream
apiVersion: stuckcheck/v1
kind: Scenario
name: helmchart-name-clash
description: >-
  k3s has a HelmChart kind of its own. There, kubectl get helmchart lists k3s's objects and not Flux's, so a HelmChart
  that exists seems to have been garbage collected.
source: https://github.com/fluxcd/source-controller/issues/831
flux: 0.31.3
cluster: { profile: k3s }
remotes:
  registry:
    url: oci://registry.example.com/podinfo/helm
    auth: password
    charts: { podinfo: [6.1.14] }
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1beta2
        kind: HelmRepository
        metadata: { name: podinfo, namespace: podinfo }
        spec: { type: oci, url: oci://registry.example.com/podinfo/helm, interval: 30s }
      - apiVersion: helm.toolkit.fluxcd.io/v2beta1
        kind: HelmRelease
        metadata: { name: podinfo, namespace: podinfo }
        spec:
          interval: 1m
          chart:
            spec:
              chart: podinfo
              sourceRef: { kind: HelmRepository, name: podinfo }
  - { at: 2m, expect: { object: HelmRepository/podinfo/podinfo, condition: Ready, status: "True" } }
  - { at: 2m, expect: { object: HelmChart/podinfo/podinfo-podinfo, condition: Ready, status: "False", message: "401" } }
  - { at: 2m, kubectlGet: { name: helmchart, means: helmcharts.source.toolkit.fluxcd.io } }
  - { at: 5m, setRemote: { remote: registry, auth: none } }
  - { at: 15m, expect: { object: HelmRelease/podinfo/podinfo, condition: Ready, status: "True" } }
  # What was collected is a lock file on the controller's disk. The HelmChart was there all along.
  - { at: 15m, expect: { log: garbage collected 1 artifacts } }
  - { at: 15m, expect: { object: HelmChart/podinfo/podinfo-podinfo, exists: true } }
known:
  - { property: names-resolve, object: CustomResourceDefinition/helmcharts.helm.cattle.io }
