/** Flux would fail here too, so the model is told, and a finding follows. */
export class BuildFailure extends Error {
  /** A digest of the files. The message names only the first fault, so it can't tell two commits apart. */
  inputs?: string;
  /** The files that the build read, as reports name them. */
  files: readonly string[] = [];
}

/** Flux may well succeed, but it can't be done offline, so the verdict is inconclusive. */
export class Unbuildable extends Error {
  /** The files that were read before the build was given up, as reports name them. */
  files: readonly string[] = [];
}
