import { NEWEST } from '../../../model/flux/releases.js';
import { keyOf } from '../../../model/kubernetes/object.js';
import { InputError } from '../../scenario/input-error.js';
import { instanceIn } from '../operator/flux-instance.js';
import { BuildFailure, Unbuildable } from '../read/build-errors.js';
import { appliedFolderOf } from '../read/fields.js';
import { type Bootstrap, withBuiltRoot } from './bootstrap.js';
import type { Builder } from './build.js';
import type { Walk } from './walk.js';

/**
 * Walks a cluster from its real root. If the cluster's own files have none, it may be in a base that the folder's
 * overlay builds, or Flux Operator may make it for a FluxInstance anywhere in the cluster.
 */
export async function walkCluster(
  written: Bootstrap,
  builder: Builder,
  walk: (bootstrap: Bootstrap) => Promise<Walk>,
): Promise<Walk> {
  const bootstrap = written.isSynthetic ? await fromBase(written, builder) : written;
  const first = await walk(bootstrap);
  const sync = bootstrap.isSynthetic ? instanceIn(first.objects)?.sync : undefined;
  if (!sync || appliedFolderOf(sync.root.manifest) !== appliedFolderOf(bootstrap.root.manifest)) return first;
  // A Kustomization of the repository's own that has the root's name takes its place.
  const isTaken = first.objects.some(({ by, manifest }) => by && keyOf(manifest) === keyOf(sync.root.manifest));
  return isTaken ? first : walk({ ...bootstrap, ...sync, isSynthetic: false, isByOperator: true });
}

async function fromBase(bootstrap: Bootstrap, builder: Builder): Promise<Bootstrap> {
  try {
    return withBuiltRoot(bootstrap, (await builder.build(bootstrap.tree, bootstrap.root, NEWEST.flux)).objects);
  } catch (error) {
    // The walk meets the same failure, and reports it.
    if (error instanceof BuildFailure || error instanceof Unbuildable || error instanceof InputError) return bootstrap;
    throw error;
  }
}
