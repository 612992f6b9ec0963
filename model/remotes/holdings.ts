import { posix } from 'node:path';
import type { World } from '../runtime/definition.js';
import { pathOf } from './address.js';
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

/** The chart version that a registry URL and a tag name. Registries spell `+` as `_`. */
export function chartTagged(remote: Remote, url: string, tag: string): Chart | undefined {
  const version = tag.replaceAll('_', '+');
  const manifests = entryOf(chartAt(remote.charts, pathOf(url)), version);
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
  return remote.spec.tags?.length || comesLater ? undefined : remote.head;
}
