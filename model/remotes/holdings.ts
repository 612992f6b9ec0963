import { posix } from 'node:path';
import type { World } from '../runtime/definition.js';
import { matchRemote, pathOf } from './address.js';
import { type Chart, type Charts, entryOf, type Index } from './content.js';
import { actionsOn, type Commit, type Remote } from './remote.js';
import { parseVersion } from './versions.js';

export const tagNames = (remote: Remote): string[] => remote.tags.map(({ name }) => name);

export function indexOf({ charts }: Remote): Index {
  return Object.fromEntries(Object.entries(charts).map(([name, versions]) => [name, Object.keys(versions).sort()]));
}

/** A chart is listed by its path, or by any tail of it. */
export function chartAt(charts: Charts | undefined, path: string): Charts[string] | undefined {
  const segments = path.split('/');
  return segments.map((_, index) => entryOf(charts, segments.slice(index).join('/'))).find(Boolean);
}

/** The segments of a URL that follow those of its remote. */
export const pathWithin = ({ spec }: Remote, url: string): string => matchRemote({ spec }, url)?.path ?? '';

/**
 * The versions at a registry URL. The chart's name must account for all that follows the remote's URL. Only a remote
 * that is a bare host does not say in which folder its charts are, though no chart is inside another.
 */
export function chartVersionsAt(remote: Remote, url: string): Charts[string] | undefined {
  const [path, rest] = [pathOf(url), pathWithin(remote, url)];
  const isInChart = chartAt(remote.charts, posix.dirname(rest)) !== undefined;
  const shortest = path === rest && !isInChart ? 0 : rest.length;
  const reachable = Object.entries(remote.charts).filter(([name]) => name.length >= shortest);
  return chartAt(Object.fromEntries(reachable), path);
}

/** The chart version that a registry URL and a tag name. Registries spell `+` as `_`. */
export function chartTagged(remote: Remote, url: string, tag: string): Chart | undefined {
  const version = tag.replaceAll('_', '+');
  const manifests = entryOf(chartVersionsAt(remote, url), version);
  return manifests && { name: posix.basename(pathOf(url)), version, manifests };
}

/**
 * What a tag points to. A version stays where it was pushed, while a tag such as `latest` moves with each push. A remote
 * that lists no `tags` has every tag that the timeline does not publish later.
 */
export function commitTagged(world: World, remote: Remote, tag: string): Commit | undefined {
  const listed = remote.tags.find(({ name }) => name === tag);
  if (listed) return (parseVersion(tag) ? listed.commit : remote.head) ?? { id: '', files: {} };
  const comesLater = actionsOn(world, 'publish', remote.name).some((action) => action.tag === tag);
  return remote.spec.tags?.length || remote.spec.refs || comesLater ? undefined : remote.head;
}

/** In Git, every tag stays where it was made. */
export const gitTag = (world: World, remote: Remote, tag: string): Commit | undefined =>
  remote.tags.find(({ name }) => name === tag)?.commit ?? commitTagged(world, remote, tag);

/** Whether a Git remote has a ref that is not a tag. One that lists no `refs` has all that are spelt in full, once. */
export function hasRef(remote: Remote | undefined, ref: string): boolean {
  const listed = remote?.spec.refs && [...remote.spec.refs, ...(remote.branches ?? [])];
  if (!listed) return ref === 'HEAD' || /^refs\/(?!heads\/refs\/heads\/)/.test(ref);
  return ref === 'HEAD' || listed.some((name) => (name.startsWith('refs/') ? name : `refs/heads/${name}`) === ref);
}

export const hasCommit = (remote: Remote | undefined, hash: string): boolean =>
  remote?.spec.refs?.some((ref) => ref.toLowerCase() === hash.toLowerCase()) ?? true;
