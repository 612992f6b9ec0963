import { type KubeObject, keyOf } from '../../../model/kubernetes/object.js';
import { isJsonObject, type Json, type JsonObject } from '../../../src/engine/json.js';
import { objectIn } from '../cluster/api.js';
import { mappingOf, mapValues } from '../prepare/manifests.js';
import type { Stage } from '../run/stage.js';

function leaves(value: Json | undefined, path: string): [string, Json][] {
  if (Array.isArray(value))
    return value.flatMap((item, index) => leaves(item, `${path}[${mappingOf(item).name ?? index}]`));
  if (isJsonObject(value)) return Object.entries(value).flatMap(([key, child]) => leaves(child, `${path}.${key}`));
  return value === undefined || value === null ? [] : [[path, value]];
}

function fieldsOf({
  apiVersion: _version,
  status: _status,
  sops: _sops,
  metadata,
  stringData,
  ...rest
}: JsonObject): Map<string, Json> {
  const { labels, annotations } = mappingOf(metadata);
  const encoded = mapValues(mappingOf(stringData), (text) => Buffer.from(String(text)).toString('base64'));
  return new Map(
    leaves({ ...rest, data: { ...mappingOf(rest.data), ...encoded }, metadata: { labels, annotations } }, ''),
  );
}

/**
 * The first field in which an object differs from its manifest: one that the manifest sets, or one that only an
 * earlier manifest set. The server says what the manifest comes to, with its defaults, in a dry run.
 */
export async function differingField(
  stage: Stage,
  live: KubeObject,
  manifest: KubeObject,
  earlier: readonly KubeObject[],
  isEnforced: boolean,
): Promise<string | undefined> {
  const [has, written] = [fieldsOf(live), fieldsOf(manifest)];
  const changed = isEnforced ? [...written].filter(([path, value]) => has.get(path) !== value) : [];
  const kept = earlier
    .flatMap((old) => [...fieldsOf(old)])
    .filter(([path, value]) => !written.has(path) && has.get(path) === value);
  if (changed.length + kept.length === 0 || manifest.sops || JSON.stringify([manifest, earlier]).includes('${'))
    return undefined;
  const metadata = { ...manifest.metadata, name: 'dry-run', namespace: live.metadata.namespace };
  const reply = await stage.cluster.api.create({ ...manifest, metadata }, { dryRun: 'All' });
  const fresh = objectIn(reply);
  if (!fresh) return undefined;
  const wanted = fieldsOf(fresh);
  const path = [...changed.filter(([at]) => wanted.has(at)), ...kept].find(
    ([at]) => wanted.get(at) !== has.get(at),
  )?.[0];
  return path && `${stage.plain(keyOf(live))} differs from its source in ${path}`;
}
