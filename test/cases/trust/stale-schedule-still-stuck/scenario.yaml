apiVersion: stuckcheck/v1
kind: Scenario
name: killed-during-install
flux: 0.38.0
cluster:
  profile: upstream
remotes:
  charts:
    url: https://charts.example.com
    charts:
      db:
        1.0.0: []
timeline:
  - apply:
      - apiVersion: source.toolkit.fluxcd.io/v1beta2
        kind: HelmRepository
        metadata:
          name: charts
          namespace: default
        spec:
          url: https://charts.example.com
          interval: 10m
  - at: 3m
    apply:
      - apiVersion: helm.toolkit.fluxcd.io/v2beta1
        kind: HelmRelease
        metadata:
          name: db
          namespace: default
        spec:
          interval: 10m
          chart:
            spec:
              chart: db
              sourceRef:
                kind: HelmRepository
                name: charts
faults:
  restart: 1
schedule:
  prefix:
    - at: 0s
      steps:
        - "step 1: due"
        - "step 1: apply"
        - "informer source-controller HelmRepository.source.toolkit.fluxcd.io/default/charts: sync"
        - "queue source-controller helmrepository HelmRepository.source.toolkit.fluxcd.io/default/charts: reconcile"
        - "worker source-controller helmrepository HelmRepository.source.toolkit.fluxcd.io/default/charts: patch"
        - "informer source-controller HelmRepository.source.toolkit.fluxcd.io/default/charts: sync"
    - at: 0.75s
      timers:
        - "queue source-controller helmrepository HelmRepository.source.toolkit.fluxcd.io/default/charts: earliest-requeue"
      steps:
        - "queue source-controller helmrepository HelmRepository.source.toolkit.fluxcd.io/default/charts: earliest-requeue"
        - "queue source-controller helmrepository HelmRepository.source.toolkit.fluxcd.io/default/charts: reconcile"
        - "worker source-controller helmrepository HelmRepository.source.toolkit.fluxcd.io/default/charts: fetch"
        - "worker source-controller helmrepository HelmRepository.source.toolkit.fluxcd.io/default/charts: store"
        - "worker source-controller helmrepository HelmRepository.source.toolkit.fluxcd.io/default/charts: patch"
        - "worker source-controller helmrepository HelmRepository.source.toolkit.fluxcd.io/default/charts: patch"
        - "informer source-controller HelmRepository.source.toolkit.fluxcd.io/default/charts: sync"
    - at: 1m
      timers:
        - "step 2: due"
      steps:
        - "step 2: due"
        - "step 2: apply"
        - "informer helm-controller HelmRelease.helm.toolkit.fluxcd.io/default/db: sync"
        - "queue helm-controller helmrelease-legacy HelmRelease.helm.toolkit.fluxcd.io/default/db: reconcile"
        - "worker helm-controller helmrelease-legacy HelmRelease.helm.toolkit.fluxcd.io/default/db: patch"
        - "worker helm-controller helmrelease-legacy HelmRelease.helm.toolkit.fluxcd.io/default/db: patch"
        - "worker helm-controller helmrelease-legacy HelmRelease.helm.toolkit.fluxcd.io/default/db: reconcileChart"
        - "informer source-controller HelmChart.source.toolkit.fluxcd.io/default/default-db: sync"
        - "worker helm-controller helmrelease-legacy HelmRelease.helm.toolkit.fluxcd.io/default/db: patch"
        - "queue source-controller helmchart HelmChart.source.toolkit.fluxcd.io/default/default-db: reconcile"
        - "worker source-controller helmchart HelmChart.source.toolkit.fluxcd.io/default/default-db: patch"
        - "informer helm-controller HelmChart.source.toolkit.fluxcd.io/default/default-db: sync"
        - "informer helm-controller HelmRelease.helm.toolkit.fluxcd.io/default/db: sync"
        - "informer source-controller HelmChart.source.toolkit.fluxcd.io/default/default-db: sync"
    - at: 1m0.75s
      timers:
        - "queue source-controller helmchart HelmChart.source.toolkit.fluxcd.io/default/default-db: earliest-requeue"
      steps:
        - "queue source-controller helmchart HelmChart.source.toolkit.fluxcd.io/default/default-db: earliest-requeue"
        - "queue source-controller helmchart HelmChart.source.toolkit.fluxcd.io/default/default-db: reconcile"
        - "worker source-controller helmchart HelmChart.source.toolkit.fluxcd.io/default/default-db: fetch"
        - "worker source-controller helmchart HelmChart.source.toolkit.fluxcd.io/default/default-db: store"
        - "worker source-controller helmchart HelmChart.source.toolkit.fluxcd.io/default/default-db: patch"
        - "worker source-controller helmchart HelmChart.source.toolkit.fluxcd.io/default/default-db: patch"
        - "informer helm-controller HelmChart.source.toolkit.fluxcd.io/default/default-db: sync"
        - "queue helm-controller helmrelease-legacy HelmRelease.helm.toolkit.fluxcd.io/default/db: reconcile"
        - "worker helm-controller helmrelease-legacy HelmRelease.helm.toolkit.fluxcd.io/default/db: reconcileChart"
        - "worker helm-controller helmrelease-legacy HelmRelease.helm.toolkit.fluxcd.io/default/db: loadChart"
        - "worker helm-controller helmrelease-legacy HelmRelease.helm.toolkit.fluxcd.io/default/db: readStorage"
        - "worker helm-controller helmrelease-legacy HelmRelease.helm.toolkit.fluxcd.io/default/db: patch"
        - "worker helm-controller helmrelease-legacy HelmRelease.helm.toolkit.fluxcd.io/default/db: prepare"
        - "faults left: restart helm-controller"
        - "queue helm-controller helmrelease-legacy HelmRelease.helm.toolkit.fluxcd.io/default/db: reconcile"
        - "worker helm-controller helmrelease-legacy HelmRelease.helm.toolkit.fluxcd.io/default/db: reconcileChart"
        - "worker helm-controller helmrelease-legacy HelmRelease.helm.toolkit.fluxcd.io/default/db: loadChart"
        - "worker helm-controller helmrelease-legacy HelmRelease.helm.toolkit.fluxcd.io/default/db: readStorage"
        - "worker helm-controller helmrelease-legacy HelmRelease.helm.toolkit.fluxcd.io/default/db: patch"
        - "worker helm-controller helmrelease-legacy HelmRelease.helm.toolkit.fluxcd.io/default/db: prepare"
        - "worker helm-controller helmrelease-legacy HelmRelease.helm.toolkit.fluxcd.io/default/db: patch"
        - "informer helm-controller HelmRelease.helm.toolkit.fluxcd.io/default/db: sync"
        - "informer source-controller HelmChart.source.toolkit.fluxcd.io/default/default-db: sync"
