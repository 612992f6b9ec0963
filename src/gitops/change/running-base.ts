import { keyOf, type ObjectKey } from '../../../model/kubernetes/object.js';
import { InputError } from '../../scenario/input-error.js';
import type { Building, Built } from '../build/build.js';
import type { Walk } from '../build/walk.js';
import { BuildFailure, Unbuildable } from '../read/build-errors.js';
import { earlierCommits } from '../read/git.js';
import type { Located } from '../read/manifests.js';
import { type RepositoryLayout, readCommit } from '../read/read-tree.js';
import type { Tree } from '../read/tree.js';

/** How far back the last commit that builds is looked for. */
const MOST_EARLIER_COMMITS = 30;
const BAD_PATH = /leaves the repository|symbolic link/;

/** Makes a bad path a failure of its one build, so that the two commits can still be compared. */
export const forComparing = (builder: Building): Building => ({
  masked: (...args) => builder.masked(...args),
  build: (...args) =>
    builder.build(...args).catch((error: unknown) => {
      throw error instanceof InputError && BAD_PATH.test(error.cause) ? new BuildFailure(error.message) : error;
    }),
});

/**
 * Builds the base as a running cluster has it. Flux leaves the objects of a broken build as they were, so where the
 * change mends a build, the base has what the last commit that builds gave.
 */
export class RunningBase implements Building {
  /** The errors of the builds for which an earlier commit stands in. */
  readonly mended = new Map<ObjectKey, string>();
  #commits: readonly string[] | undefined;

  constructor(
    private readonly builder: Building,
    private readonly head: Walk,
    private readonly base: { readonly layout: RepositoryLayout; readonly ref: string; readonly tree: Tree },
  ) {}

  readonly masked: Building['masked'] = (...args) => this.builder.masked(...args);

  async build(delivered: Tree, kustomization: Located, flux: string): Promise<Built> {
    const key = keyOf(kustomization.manifest);
    try {
      return await this.builder.build(delivered, kustomization, flux);
    } catch (error) {
      const now = this.head.builds.find((build) => keyOf(build.kustomization.manifest) === key)?.outcome;
      if (!(error instanceof BuildFailure) || now?.type !== 'built') throw error;
      for (const tree of this.#earlier(delivered)) {
        const built = await this.builder.build(tree, kustomization, flux).catch(unlessBroken);
        if (!built) continue;
        this.mended.set(key, error.message);
        return built;
      }
      throw error;
    }
  }

  /** The commits before the base, newest first, without the files that the base's source leaves out. */
  *#earlier(delivered: Tree): Generator<Tree> {
    const { layout, ref, tree } = this.base;
    this.#commits ??= earlierCommits(layout.root, ref, MOST_EARLIER_COMMITS);
    for (const commit of this.#commits) {
      yield readCommit(layout, commit, tree).filter((path) => delivered.files.has(path) || !tree.files.has(path));
    }
  }
}

function unlessBroken(error: unknown): undefined {
  if (error instanceof BuildFailure || error instanceof Unbuildable || error instanceof InputError) return undefined;
  throw error;
}
