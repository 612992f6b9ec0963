import { memoize } from '../../../src/engine/collections.js';
import { keyOf, type ObjectKey } from '../../kubernetes/object.js';
import type { Files } from '../../remotes/content.js';
import { internalObject, isPrebuiltPath, prebuiltPath } from '../../remotes/prebuilt.js';
import { remoteNamed } from '../../remotes/remote.js';
import type { ClusterView, World } from '../../runtime/definition.js';
import type { Manifests } from '../../world/action.js';

/** What the real helm made of a release's chart and values in one commit of a repository, before the post-renderers. */
export type Rendering = {
  /** The chart's `crds/`. */
  readonly crds: Manifests;
  readonly manifests: Manifests;
  readonly error?: string;
  /** Values that can't be seen may have made other objects than these. */
  readonly isGuess?: boolean;
  /** Tells two contents of a chart apart, where no modelled source delivers them. */
  readonly build?: string;
};

type Header = Omit<Rendering, 'crds' | 'manifests'> & { readonly crds: number };

const pathOf = (release: ObjectKey): string => prebuiltPath(release, 'rendering');

export function renderingFile(
  release: ObjectKey,
  { crds, manifests, ...rest }: Rendering,
): readonly [string, Manifests] {
  const header: Header = { ...rest, crds: crds.length };
  return [pathOf(release), [internalObject('Rendering', 'chart', { header }), ...crds, ...manifests]];
}

const decoded = memoize(([first, ...objects]: Manifests): Rendering => {
  const header = first?.header as Header;
  return { ...header, crds: objects.slice(0, header.crds), manifests: objects.slice(header.crds) };
});

/** The remote that stands for the repository, with the newest content of each file that it ever has. */
const repositoryIn = memoize(({ scenario }: World): { readonly name?: string; readonly files: Files } => {
  const [name, spec] =
    Object.entries(scenario.remotes).find(([, { files = {} }]) => Object.keys(files).some(isPrebuiltPath)) ?? [];
  const committed = scenario.timeline.flatMap(({ action }) =>
    action.type === 'commit' && action.remote === name ? Object.entries(action.files) : [],
  );
  const kept = committed.flatMap(([path, content]) => (content ? [[path, content] as const] : []));
  return { name, files: { ...spec?.files, ...Object.fromEntries(kept) } };
});

/**
 * The rendering of the newest commit. A change's spec, values and chart may reach the cluster one by one, and an upgrade
 * in between gets the objects that all of them make together. A release that the change removes keeps its old ones.
 */
export function renderingFor(cluster: ClusterView, release: ObjectKey): Rendering | undefined {
  const { name, files } = repositoryIn(cluster.world);
  const newest = files[pathOf(release)];
  if (name === undefined || !newest) return undefined;
  const now = remoteNamed(cluster, name).head?.files[pathOf(release)];
  const isRemoved = cluster.world.scenario.remotes[name]?.files?.[pathOf(release)] === newest;
  return now || isRemoved ? decoded(now ?? newest) : undefined;
}

/** The releases whose objects were rendered without all their values. */
export function guessedReleases(world: World): ObjectKey[] {
  const { files } = repositoryIn(world);
  return world.manifests.map(keyOf).filter((key) => {
    const file = files[pathOf(key)];
    return file !== undefined && decoded(file).isGuess === true;
  });
}

const ACTION_FAILED = /Helm (install|upgrade|rollback|test|uninstall)|retries exhausted|Failed to (install|upgrade)/;

/** Whether a release's failure may only come of the values that stood in for unseen ones. They start with `standIn`. */
export function mayComeOfGuess(world: World, release: ObjectKey, failure: string, standIn: string): boolean {
  const file = repositoryIn(world).files[pathOf(release)];
  if (!file || decoded(file).error !== undefined) return false;
  if (failure.includes(`value: "${standIn}`) && !failure.includes('immutable')) return true;
  const isOfChart = ACTION_FAILED.test(failure) && !/namespaces "[^"]*" not found/.test(failure);
  return isOfChart && decoded(file).isGuess === true;
}
