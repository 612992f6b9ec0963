apiVersion: stuckcheck/v1
kind: Scenario
name: made-twice
flux: 2.9.4
cluster:
  profile: upstream
modules:
  - operator.ts
timeline:
  - apply:
      - apiVersion: example.com/v1
        kind: App
        metadata:
          name: a
          namespace: default
faults:
  restart: 1
properties:
  converges-to-source: false
  fresh-credentials: false
  names-resolve: false
schedule:
  prefix:
    - at: 0s
      steps:
        - "step 1: due"
        - "step 1: apply"
        - "informer app-controller App.example.com/default/a: sync"
        - "queue app-controller reconciler App.example.com/default/a: reconcile"
        - "worker app-controller reconciler App.example.com/default/a: call"
        - "worker app-controller reconciler App.example.com/default/a: call"
        - "faults left: restart app-controller"
  loop:
    period: 16m40s
    instants:
      - at: 38m30.715s
        timers:
          - "queue app-controller reconciler App.example.com/default/a: earliest-requeue"
        steps:
          - "queue app-controller reconciler App.example.com/default/a: earliest-requeue"
          - "queue app-controller reconciler App.example.com/default/a: reconcile"
          - "worker app-controller reconciler App.example.com/default/a: call"
          - "worker app-controller reconciler App.example.com/default/a: call"
