# stuckcheck fuzz site.yaml --allow-processes
# The twin that holds: add --set 'processes.0.command=[node, site-operator.mjs, --fixed]'
apiVersion: stuckcheck/v1
kind: Scenario
processes:
  - name: site-operator
    command: [node, site-operator.mjs]
quiet: 1s
timeline:
  - apply: site-crd.yaml
  - apply:
      apiVersion: example.com/v1
      kind: Site
      metadata: {name: shop}
      spec: {text: Hello}
