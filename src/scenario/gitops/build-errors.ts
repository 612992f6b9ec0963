/** Flux would fail here too, so the model is told, and a finding follows. */
export class BuildFailure extends Error {}

/** Flux may well succeed, but it can't be done offline, so the verdict is inconclusive. */
export class Unbuildable extends Error {}
