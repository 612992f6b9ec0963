import { fluxKindOf } from '../../../model/flux/kinds.js';
import { compareVersions, NEWEST, RELEASES } from '../../../model/flux/releases.js';
import { lastToServe, servedIn } from '../../../model/flux/schemas/table.js';
import { TABLES } from '../../../model/flux/schemas/tables.js';
import { type KubeObject, parseApiVersion } from '../../../model/kubernetes/object.js';

/**
 * The release of a repository that names none: the newest that serves all its API versions. A change does not take
 * the cluster back from the `earlier` release, so an old version that it brings is still refused.
 */
export function guessRelease(objects: readonly KubeObject[], earlier?: string): string {
  const used = objects.flatMap((object) => {
    const kind = fluxKindOf(object);
    const { version } = parseApiVersion(object.apiVersion);
    // A version that never existed is a mistake on any release.
    return kind && lastToServe(TABLES[kind.kind], version) ? [{ table: TABLES[kind.kind], version }] : [];
  });
  const servesAll = (flux: string): boolean =>
    used.every(({ table, version }) => servedIn(table, flux).includes(version));
  const newest = RELEASES.findLast(({ flux }) => servesAll(flux))?.flux;
  if (earlier === undefined) return newest ?? NEWEST.flux;
  return newest && !servesAll(earlier) && compareVersions(newest, earlier) > 0 ? newest : earlier;
}
