import { inventoryEntry } from '../../../../model/flux/kustomize/inventory.js';
import type { KubeObject, ObjectKey } from '../../../../model/kubernetes/object.js';
import type { Json } from '../../../engine/json.js';
import { type ClusterEvidence, isFluxKey, keyFor, type ObjectEvidence } from '../../read/cluster-evidence.js';
import { UNNAMED } from '../../read/facts.js';
import { itemsAt } from '../../read/objects.js';
import { isDefault, MOST_FIELDS } from '../../rebuild/defaults.js';
import { ATTEMPT, type Draft, draftAround, withAction, withManifest } from '../../rebuild/draft.js';
import { displayField, fieldAt, withoutField } from '../../rebuild/fields.js';
import { manifestInGit, manifestOf } from '../../rebuild/manifests.js';
import { applierOf } from '../../rebuild/members.js';
import { withoutMember } from '../../rebuild/revise.js';
import type { Moment } from '../../rebuild/run.js';
import { commitOf } from '../../rebuild/to-scenario.js';
import { isWell, type Observation, observation } from '../../symptoms/observations.js';
import type { Leftover, Symptom } from '../../symptoms/symptom.js';
import { leftoverIn, orphanedIn, quoteField } from './leftovers.js';

/** The object as a Kustomization brings it, and a commit that changes it to `after` or takes it out. */
function committed(
  cluster: ClusterEvidence,
  key: ObjectKey,
  after: (before: KubeObject) => KubeObject | undefined,
  inClear = false,
): Draft {
  const applier = applierOf(cluster.objects.get(key)) ?? keyFor('Kustomization', 'flux-system', UNNAMED);
  const around = draftAround(cluster, [key, applier]);
  const before = around.manifests.get(key);
  const spelt = (manifest: KubeObject): KubeObject =>
    inClear ? { ...manifest, data: undefined, stringData: manifest.data } : manifest;
  const draft = before ? withManifest(around, key, spelt(before), applier) : around;
  const changed = before && after(before);
  const later = changed ? withManifest(draft, key, spelt(changed)) : withoutMember(draft, key);
  return withAction(draft, ATTEMPT, ...commitOf(later, applier));
}

/** The other Flux objects must be Ready. Otherwise their failure would explain why the object differs from Git. */
export const othersReady = (key: ObjectKey): Observation =>
  observation([], (moment) =>
    [...moment.objects.keys()].every((other) => other === key || !isFluxKey(other) || isWell(other, moment)),
  );

export function leftoverField(cluster: ClusterEvidence, evidence: ObjectEvidence): Symptom[] {
  const found = leftoverIn(evidence);
  const manifest = found && manifestOf(cluster, evidence.key, []);
  const fields =
    found?.fields
      .slice(0, MOST_FIELDS)
      .filter((path) => manifest && fieldAt(manifest, path) !== undefined && !isDefault(manifest, path)) ?? [];
  if (!found || fields.length === 0) return [];
  const inClear = manifestInGit(cluster, evidence.key)?.stringData !== undefined;
  return [keeping(cluster, evidence, { ...found, fields }, inClear)];
}

/** An object that keeps fields after a commit has taken them out. `inClear`: Git has its data as `stringData`. */
export function keeping(
  cluster: ClusterEvidence,
  evidence: ObjectEvidence,
  leftover: Leftover,
  inClear: boolean,
): Symptom {
  const { key } = evidence;
  const quotes = [...leftover.fields.map((path) => quoteField(evidence, path)), ...leftover.quotes].flatMap(
    (quote) => quote ?? [],
  );
  const stays = ({ objects }: Moment): boolean =>
    leftover.fields.every((path) => fieldAt(objects.get(key), path) !== undefined);
  const without = (before: KubeObject): KubeObject => leftover.fields.reduce<Json>(withoutField, before) as KubeObject;
  return {
    key,
    description: `has ${leftover.fields.map(displayField).join(', ')}, which its source does not`,
    afterSync: true,
    leftover,
    doubt: leftover.doubtful ? 'That matters only if the manifest is the whole of what Git has.' : undefined,
    tentative: leftover.tracked && !leftover.owner,
    observations: [observation(quotes, stays), othersReady(key)],
    draft: () => committed(cluster, key, without, inClear),
    isOver: (moment) => !stays(moment),
  };
}

export function orphan(cluster: ClusterEvidence, evidence: ObjectEvidence): Symptom[] {
  const { key } = evidence;
  const quotes = orphanedIn(cluster, evidence);
  const applier = applierOf(evidence);
  if (!quotes || !applier) return [];
  const dropped = observation(quotes, ({ objects }) => {
    const inventory = itemsAt(objects.get(applier), 'status', 'inventory', 'entries');
    return objects.has(key) && !inventory.some(({ id }) => id === inventoryEntry(key, '').id);
  });
  return [
    {
      key,
      description: 'still exists, although its Kustomization prunes and no longer lists it',
      afterSync: true,
      observations: [dropped, othersReady(key)],
      draft: () => committed(cluster, key, () => undefined),
      isOver: ({ objects }) => !objects.has(key),
    },
  ];
}
