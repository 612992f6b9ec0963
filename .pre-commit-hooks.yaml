- id: stuckcheck
  name: stuckcheck
  description: Checks that the commit will land on the repository's Flux clusters
  entry: stuckcheck check --base HEAD
  language: node
  pass_filenames: false
  # A commit that only deletes files matches no pattern, and any file can be an input of a generator.
  always_run: true
