# twin: --set cluster.loadBalancers=true
# twin: --flux 2.8.0
apiVersion: stuckcheck/v1
kind: Scenario
name: load-balancer-gets-no-address
description: >-
  A HelmRelease fails to install although its pods run. Its chart has a Service of type LoadBalancer, nothing in the
  cluster gives out addresses, and Helm 3 waits for one. The wait with kstatus, the default from Flux 2.8, does not.
source: https://github.com/fluxcd/helm-controller/issues/701
flux: 2.7.2
known: [{ property: eventually-ready }]
cluster: { loadBalancers: false }
remotes:
  charts:
    url: oci://registry.example.com/charts
    charts:
      web:
        1.0.0:
          - apiVersion: v1
            kind: Service
            metadata: { name: web }
            spec: { type: LoadBalancer, ports: [{ port: 80 }] }
timeline:
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1
        kind: OCIRepository
        metadata: { name: web, namespace: apps }
        spec: { url: oci://registry.example.com/charts/web, interval: 10m, ref: { tag: 1.0.0 } }
      - apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: { name: web, namespace: apps }
        spec: { interval: 5m, chartRef: { kind: OCIRepository, name: web } }
  - { at: 1h, expect: { object: HelmRelease/apps/web, condition: Ready, status: "False", reason: InstallFailed } }
