import { isJsonObject, type Json, type JsonObject, valueAt } from '../../../src/engine/json.js';
import { threeWayPatch } from '../../kubernetes/client-side-apply.js';
import type { Write } from '../../kubernetes/cluster/server.js';
import { type KubeObject, keyOf, type ObjectKey, parseKey } from '../../kubernetes/object.js';
import { asList, asObject, isEmpty, isList, withFields } from '../../kubernetes/plain-data.js';
import { ANY } from '../../kubernetes/schema/schema.js';
import { pathsIgnoredBy } from '../common/installer.js';
import type { HelmClient } from './helm-client.js';
import { field } from './spec.js';
import type { Revision } from './storage.js';

const EXCLUSION = 'helm.toolkit.fluxcd.io/driftDetection';

/** `wanted`, but as it is in `live` at the path. */
function keepLive(
  wanted: Json | undefined,
  live: Json | undefined,
  [part, ...rest]: readonly string[],
): Json | undefined {
  if (part === undefined) return live;
  if (isJsonObject(wanted))
    return withFields(wanted, { [part]: keepLive(valueAt(wanted, part), valueAt(live, part), rest) });
  if (!isList(wanted)) return wanted;
  return wanted.flatMap((item, index) => {
    const kept = String(index) === part ? keepLive(item, asList(live)[index], rest) : item;
    return kept === undefined ? [] : [kept];
  });
}

const compared = ({ metadata: { labels, annotations }, status: _, ...rest }: KubeObject): JsonObject => ({
  ...rest,
  metadata: { labels, annotations },
});

/** The write that would undo an object's drift, found by a dry run of a forced apply. */
function correctionOf(helm: HelmClient, release: KubeObject, wanted: KubeObject): Write | undefined {
  const key = keyOf(wanted);
  const { group, kind, namespace, name } = parseKey(key);
  const ignored = pathsIgnoredBy(field(release, 'driftDetection', 'ignore'), { group, kind, namespace, name });
  const { labels, annotations } = wanted.metadata;
  if ([labels, annotations].some((map) => map?.[EXCLUSION] === 'disabled')) return undefined;
  if (ignored.some((path) => path.length === 0)) return undefined;
  const found = helm.get(key);
  if (!found) return { verb: 'create', body: wanted };
  const live = compared(found);
  const dryRun: Json = compared(helm.write(key, { verb: 'apply', body: wanted, force: true, dryRun: true }));
  const desired = asObject(ignored.reduce<Json | undefined>((value, path) => keepLive(value, live, path), dryRun));
  const body = threeWayPatch(ANY, { last: live, wanted: desired, live });
  return isEmpty(body) ? undefined : { verb: 'mergePatch', body };
}

export function correctionsOf(helm: HelmClient, release: KubeObject, revision: Revision): [ObjectKey, Write][] {
  return revision.manifests.flatMap((wanted): [ObjectKey, Write][] => {
    const write = correctionOf(helm, release, wanted);
    return write ? [[keyOf(wanted), write]] : [];
  });
}
