// What sources and their remotes have to offer, for explanations and remedies. No controller reads this.
import { posix } from 'node:path';
import { storedObject } from '../kubernetes/cluster/stored-object.js';
import { type KubeObject, keyOf } from '../kubernetes/object.js';
import { type Charts, entryOf, type Files } from '../remotes/content.js';
import { chartAt, chartVersionsAt, tagNames } from '../remotes/holdings.js';
import { isPrebuiltPath } from '../remotes/prebuilt.js';
import { isCommitHash, type Remote, remoteAt } from '../remotes/remote.js';
import { highestMatching, selectChartVersion } from '../remotes/versions.js';
import type { ClusterView } from '../runtime/definition.js';
import type { Manifests } from '../world/action.js';
import { type Selection, textAt } from './kinds/references.js';
import { fluxKindOf, referencedBy } from './kinds.js';
import { buildOverlay } from './kustomize/build.js';
import { contentOf } from './source/artifact.js';
import { cleanPath } from './source/tree.js';

/** A source that is still to be applied counts too. */
function sourceOf({ tx, world }: ClusterView, object: KubeObject): KubeObject | undefined {
  const [key] = referencedBy(object, 'source');
  return key ? (storedObject(tx, key) ?? world.manifests.findLast((each) => keyOf(each) === key)) : undefined;
}

function addressOf(cluster: ClusterView, object: KubeObject): string {
  const reader = [object, sourceOf(cluster, object)].find((each) => each && fluxKindOf(each)?.address);
  return (reader && fluxKindOf(reader)?.address?.(reader)) ?? '';
}

/** The remote that an object reads, by itself or through its source. */
export const remoteOf = (cluster: ClusterView, object: KubeObject): Remote | undefined =>
  remoteAt(cluster, addressOf(cluster, object));

const filesOf = (cluster: ClusterView, object: KubeObject): Files =>
  contentOf(cluster.tx, sourceOf(cluster, object) ?? null)?.files ?? remoteOf(cluster, object)?.head?.files ?? {};

function chartOf(cluster: ClusterView, object: KubeObject): Charts[string] {
  const remote = remoteOf(cluster, object);
  const name = textAt(object.spec, 'chart') ?? textAt(object.spec, 'chart', 'spec', 'chart');
  return (remote && (name ? chartAt(remote.charts, name) : chartVersionsAt(remote, addressOf(cluster, object)))) ?? {};
}

/** What an object would install if nothing held it up. Of a chart, it is what any version installs. */
export function plannedBy(cluster: ClusterView, object: KubeObject): Manifests {
  if (object.kind === 'Kustomization') {
    const build = buildOverlay(object, filesOf(cluster, object));
    return 'manifests' in build ? build.manifests : [];
  }
  const assumed = entryOf(cluster.world.scenario.chartCrds, keyOf(object)) ?? [];
  return [...assumed, ...Object.values(chartOf(cluster, object)).flat()];
}

export function foldersAmong(paths: Iterable<string>): string[] {
  const folders = new Set([...paths].map(posix.dirname));
  for (const folder of folders) folders.add(posix.dirname(folder));
  return [...folders].filter((folder) => folder !== '.');
}

function namesOffered(cluster: ClusterView, object: KubeObject, noun: Selection['noun']): string[] {
  const remote = remoteOf(cluster, object);
  if (noun === 'folder') return foldersAmong(Object.keys(filesOf(cluster, object)).filter((at) => !isPrebuiltPath(at)));
  if (!remote) return [];
  if (noun === 'chart') return Object.keys(remote.charts);
  if (noun === 'version') return Object.keys(chartOf(cluster, object));
  if (noun !== 'branch') return [...tagNames(remote), ...Object.keys(chartOf(cluster, object))];
  const refs = [...(remote.spec.refs ?? []), ...(remote.spec.refs ? (remote.branches ?? []) : [])];
  return refs
    .map((ref) => ref.replace(/^refs\/heads\//, ''))
    .filter((ref) => !/^refs\//.test(ref) && !isCommitHash(ref));
}

export type UnmetSelection = Selection & { readonly wanted: string; readonly offered: readonly string[] };

/** The fields that name what is not there. `offered` is empty only for a folder of a repository that was built ahead. */
export function unmetSelections(cluster: ClusterView, object: KubeObject): UnmetSelection[] {
  return (fluxKindOf(object)?.selections?.(object) ?? []).flatMap(({ wanted, noun, path }) => {
    if (wanted === undefined) return [];
    const offered = namesOffered(cluster, object, noun);
    const isMet = (): boolean => {
      if (noun === 'folder') {
        const files = filesOf(cluster, object);
        const build =
          Object.keys(files).length > 0 && !offered.includes(cleanPath(wanted)) && buildOverlay(object, files);
        return !build || !('failure' in build) || build.failure.reason !== 'ArtifactFailed';
      }
      if (offered.length === 0) return true;
      if (noun === 'chart') return Object.keys(chartOf(cluster, object)).length > 0;
      if (noun === 'version') return selectChartVersion(offered, wanted) !== undefined;
      return noun === 'tag range' ? highestMatching(offered, wanted) !== undefined : offered.includes(wanted);
    };
    return isMet() ? [] : [{ path, noun, wanted, offered }];
  });
}
