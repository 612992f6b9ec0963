# stuckcheck fuzz note.yaml --allow-processes
# The twin that holds: add --set 'processes.0.command=[sh, note-operator.sh, --fixed]'
apiVersion: stuckcheck/v1
kind: Scenario
processes:
  - name: note-operator
    command: [sh, note-operator.sh]
quiet: 1s
timeline:
  - apply: note-crd.yaml
  - apply:
      apiVersion: example.com/v1
      kind: Note
      metadata: {name: greeting}
      spec: {text: Hello}
