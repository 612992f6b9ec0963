import { formatApiVersion, type KubeObject, type ObjectKey, parseKey } from '../../../model/kubernetes/object.js';
import { withPath } from '../../../model/kubernetes/plain-data.js';
import type { Action } from '../../../model/world/action.js';
import { type JsonObject, valueAt } from '../../engine/json.js';
import { keyFor } from '../read/cluster-evidence.js';
import { type Draft, withAction, withManifest } from './draft.js';
import { smallestSpec } from './manifests.js';
import { homeOf, isWorkloadKey } from './members.js';
import { chartWantedBy, commitOf, installedBy, remoteOf } from './to-scenario.js';

const NEXT_VERSION = '99.0.0';

export const shippedBy = (draft: Draft, owner: ObjectKey): ObjectKey[] =>
  [...draft.shippedBy].flatMap(([member, shipper]) => (shipper === owner ? [member] : []));

export function withoutMember(draft: Draft, member: ObjectKey): Draft {
  const others = <Value>(map: ReadonlyMap<ObjectKey, Value>): Map<ObjectKey, Value> =>
    new Map([...map].filter(([key]) => key !== member));
  return { ...draft, shippedBy: others(draft.shippedBy), manifests: others(draft.manifests) };
}

/** Gives what an object installs a workload, which waits for the Secret `needs` if that is given. */
export function withWorkload(draft: Draft, owner: ObjectKey, needs?: string): Draft {
  const manifest = draft.manifests.get(owner);
  const present = shippedBy(draft, owner).find(isWorkloadKey);
  if (!manifest || (present && needs === undefined)) return draft;
  const key = present ?? keyFor('Deployment', homeOf(manifest), manifest.metadata.name);
  const { kind, group, namespace, name } = parseKey(key);
  const apiVersion = formatApiVersion(group, 'v1');
  const workload = { apiVersion, kind, metadata: { name, namespace }, ...smallestSpec(kind, name, needs) };
  return withManifest(draft, key, workload, owner);
}

/** Adds a commit or a new chart version at a time, after which the object installs the content that it has in `next`. */
export function revised(draft: Draft, key: ObjectKey, at: number, next: Draft = draft): Draft {
  const manifest = draft.manifests.get(key);
  if (manifest?.kind === 'Kustomization') return withAction(draft, at, ...commitOf(touched(next, key), key));
  const [chart, remote] = [manifest && chartWantedBy(draft, manifest), remoteOf(draft, key)];
  if (!manifest?.spec?.chart || !chart || !remote)
    return withAction(draft, at, specPatch(key, { values: { changed: true } }));
  const manifests = installedBy(touched(next, key), key);
  const publish: Action = { type: 'publish', remote: remote.name, chart: chart.name, version: NEXT_VERSION, manifests };
  // Published early, so that the repository's index has it by then.
  const pinned = withManifest(draft, key, withVersion(manifest, chart.version));
  return withAction(withAction(pinned, 0, publish), at, specPatch(key, { chart: { spec: { version: NEXT_VERSION } } }));
}

function specPatch(object: ObjectKey, spec: JsonObject): Action {
  return { type: 'patch', object, manager: 'kubectl', merge: { spec } };
}

function withVersion(release: KubeObject, version: string): KubeObject {
  const template = { ...(valueAt(release.spec, 'chart', 'spec') as JsonObject), version };
  return { ...release, spec: { ...release.spec, chart: { spec: template } } };
}

/** Each member gets a new annotation and each workload a new spec, so that they are written and rolled out again. */
function touched(draft: Draft, owner: ObjectKey): Draft {
  const mark = ['metadata', 'annotations', 'changed'];
  return shippedBy(draft, owner).reduce((changed, key) => {
    const manifest = withPath(draft.manifests.get(key) as KubeObject, mark, 'true');
    const rolls = isWorkloadKey(key) && valueAt(manifest.spec, 'template');
    return withManifest(changed, key, rolls ? withPath(manifest, ['spec', 'template', ...mark], 'true') : manifest);
  }, draft);
}
