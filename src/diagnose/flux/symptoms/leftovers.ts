import { inventoryEntry } from '../../../../model/flux/kustomize/inventory.js';
import type { KubeObject, ObjectKey } from '../../../../model/kubernetes/object.js';
import { memoize } from '../../../engine/collections.js';
import { type Json, type JsonObject, valueAt } from '../../../engine/json.js';
import type { Quote } from '../../../report/report.js';
import {
  type ClusterEvidence,
  keyFor,
  liveAt,
  liveOf,
  managersOf,
  type ObjectEvidence,
} from '../../read/cluster-evidence.js';
import { type ObservedObject, UNNAMED } from '../../read/facts.js';
import { itemsAt, stringAt } from '../../read/values.js';
import { isDefault, MOST_FIELDS } from '../../rebuild/defaults.js';
import { ATTEMPT, type Draft, draftAround, withAction, withManifest, withOpenRemotes } from '../../rebuild/draft.js';
import {
  displayField,
  type FieldPath,
  fieldAt,
  fieldSetOf,
  fieldsOnlyIn,
  sharesField,
  withoutField,
} from '../../rebuild/fields.js';
import { manifestInGit, manifestOf } from '../../rebuild/manifests.js';
import { applierOf } from '../../rebuild/members.js';
import { withoutMember } from '../../rebuild/revise.js';
import { commitOf } from '../../rebuild/to-scenario.js';
import { observation, othersReady } from '../../symptoms/observations.js';
import type { Leftover, Symptom } from '../../symptoms/symptom.js';
import type { Moment } from '../../watch.js';

const APPLIER = 'kustomize-controller';
const LABEL = 'kustomize.toolkit.fluxcd.io';

/** The entries for the object itself, without those for its status. */
export const writersOf = (seen: ObservedObject): JsonObject[] =>
  managersOf(seen).filter(({ subresource }) => subresource === undefined);

export const appliedEntry = (seen: ObservedObject): JsonObject | undefined =>
  writersOf(seen).find(({ manager, operation }) => manager === APPLIER && operation === 'Apply');

const marked = ({ object }: ObservedObject, key: string): boolean =>
  ['labels', 'annotations'].some((place) => valueAt(object, 'metadata', place, `${LABEL}/${key}`) !== undefined);

/** Whether a label or an annotation tells kustomize-controller not to apply the object in the usual way. */
export const isExempt = (seen: ObservedObject): boolean => marked(seen, 'ssa') || marked(seen, 'reconcile');

export const isContent = (path: FieldPath): boolean =>
  path.length > 1 && (path[0] === 'f:spec' || path[0] === 'f:data') && path[1] !== 'f:suspend';

export const isLabel = (path: FieldPath): boolean =>
  path.length === 3 && path[1] === 'f:labels' && !path[2]?.includes('fluxcd.io/');

function leftoverIn(evidence: ObjectEvidence): Leftover | undefined {
  const live = liveOf(evidence);
  if (!live || isExempt(live)) return undefined;
  const [managers, applied] = [writersOf(live), appliedEntry(live)];
  const manifest = evidence.observed.findLast(({ form }) => form === 'manifest');
  const beyondGit = manifest ? fieldsBeyond(live, manifest) : [];
  const tracked = managersOf(live).length > 0;
  const inGit = manifest ? [manifest.quoteAt('metadata', 'name')] : [];
  const shared = { tracked, untracked: !tracked && live.whole && live.askedForManagedFields, doubtful: false };
  // A removal that changes nothing is never applied, so the applier may have no entry yet.
  const isApplied = applied !== undefined || (manifest?.fromGit && applierOf(evidence) !== undefined);
  for (const entry of managers.filter((other) => isApplied && other !== applied && isStale(other, applied))) {
    const dropped = fieldsOnlyIn(entry.fieldsV1, applied?.fieldsV1).filter(isContent);
    const fields = manifest?.fromGit ? beyondGit.filter((path) => holds(entry, path)) : dropped;
    if (fields.length === 0) continue;
    const index = String(managersOf(live).indexOf(entry));
    const [manager = '', operation = 'Update'] = [stringAt(entry, 'manager'), stringAt(entry, 'operation')];
    const owner = { manager, operation, wroteLast: applied !== undefined && String(entry.time) > String(applied.time) };
    const quotes = [...inGit, live.quoteAt('metadata', 'managedFields', index, 'manager')];
    return { ...shared, fields, owner, quotes };
  }
  const isOthers = (path: FieldPath): boolean => managers.some((entry) => entry !== applied && holds(entry, path));
  const fields = beyondGit.filter((path) => (tracked ? applied && !isOthers(path) : isContent(path)));
  if (fields.length === 0 || (tracked && !manifest?.fromGit)) return undefined;
  return { ...shared, fields, doubtful: !manifest?.fromGit, quotes: inGit };
}

export const holds = (entry: JsonObject, path: FieldPath): boolean => valueAt(entry.fieldsV1, ...path) !== undefined;

function fieldsBeyond(live: ObservedObject, { object }: ObservedObject): FieldPath[] {
  const data = Object.assign({}, object.data, object.stringData);
  const labels = { ...(valueAt(object, 'metadata', 'labels') as JsonObject | undefined) };
  const inGit = fieldSetOf({ ...object, data, metadata: { labels } });
  return fieldsOnlyIn(fieldSetOf(live.object), inGit).filter((path) => isContent(path) || isLabel(path));
}

/** Whether a manager owns fields by accident, because it once applied the same manifest. An autoscaler does not. */
export function isStale(entry: JsonObject, applied: JsonObject | undefined): boolean {
  const overlaps = ['f:spec', 'f:data'].some((part) =>
    sharesField(valueAt(entry.fieldsV1, part), valueAt(applied?.fieldsV1, part)),
  );
  const hasContent = ['f:spec', 'f:data'].some((part) => valueAt(entry.fieldsV1, part) !== undefined);
  const holdsLabels = valueAt(entry.fieldsV1, 'f:metadata', 'f:labels') !== undefined;
  const isApplier = /^(?:kubectl|before-first-apply|kustomize-controller)/.test(String(entry.manager));
  return overlaps || (isApplier && (hasContent || holdsLabels));
}

/** Whether somebody else co-owns what Flux applies, so that a field which Git drops may stay. */
export function coOwnerOf(evidence: ObjectEvidence): string | undefined {
  const live = liveOf(evidence);
  const applied = live && appliedEntry(live);
  const owner = applied && writersOf(live).find((entry) => entry !== applied && isStale(entry, applied));
  return stringAt(owner, 'manager');
}

function quoteField(evidence: ObjectEvidence, path: FieldPath): Quote | undefined {
  const listAt = path.findIndex((step) => !step.startsWith('f:'));
  return liveOf(evidence)?.quoteAt(...path.slice(0, listAt < 0 ? undefined : listAt).map((step) => step.slice(2)));
}

/** The quotes that show an object to carry the labels of a pruning Kustomization that no longer lists it. */
function orphanedIn(cluster: ClusterEvidence, evidence: ObjectEvidence): Quote[] | undefined {
  const live = liveOf(evidence);
  const applier = liveAt(cluster, applierOf(evidence));
  if (!live || !applier?.whole || valueAt(applier.object, 'spec', 'prune') !== true) return undefined;
  if (marked(live, 'prune') || isExempt(live)) return undefined;
  // Other controllers copy labels to the objects that they make.
  const managers = managersOf(live);
  const copied = managers.length > 0 ? !managers.some(({ manager }) => manager === APPLIER) : live.kind === 'Endpoints';
  const metadata = live.object.metadata;
  if (copied || valueAt(metadata, 'ownerReferences') || valueAt(metadata, 'deletionTimestamp')) return undefined;
  const inventory = inventoryIds(applier);
  if (!inventory || inventory.has(inventoryEntry(evidence.key, '').id)) return undefined;
  return [live.quoteAt('metadata', 'labels', `${LABEL}/name`), applier.quoteAt('status', 'inventory')];
}

const inventoryIds = memoize(({ object: { status } }: ObservedObject): Set<unknown> | undefined => {
  const ready = itemsAt(status, 'conditions').some(({ type, status }) => type === 'Ready' && status === 'True');
  // The last field of the status stands below the inventory, so the list was not cut short.
  if (!ready || !valueAt(status, 'inventory') || valueAt(status, 'observedGeneration') === undefined) return undefined;
  return new Set(itemsAt(status, 'inventory', 'entries').map(({ id }) => id));
});

/** A draft in which a Kustomization applies the object, and a commit then changes it to `after` or removes it. */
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

export function leftoverField(cluster: ClusterEvidence, evidence: ObjectEvidence): Symptom | undefined {
  const found = leftoverIn(evidence);
  if (!found) return undefined;
  const manifest = manifestOf(cluster, evidence.key);
  const isSet = (path: FieldPath): boolean => fieldAt(manifest, path) !== undefined && !isDefault(manifest, path);
  const fields = found.fields.slice(0, MOST_FIELDS).filter(isSet);
  if (fields.length === 0) return undefined;
  const inClear = manifestInGit(cluster, evidence.key)?.stringData !== undefined;
  return keeping(cluster, evidence, { ...found, fields }, inClear);
}

/** An object that keeps fields after a commit has taken them out. `inClear`: Git has its data as `stringData`. */
export function keeping(
  cluster: ClusterEvidence,
  evidence: ObjectEvidence,
  leftover: Leftover,
  inClear: boolean,
): Symptom {
  const { key } = evidence;
  const quotes = [...leftover.fields.flatMap((path) => quoteField(evidence, path) ?? []), ...leftover.quotes];
  const stays = ({ objects }: Moment): boolean =>
    leftover.fields.every((path) => fieldAt(objects.get(key), path) !== undefined);
  const without = (before: KubeObject): KubeObject => leftover.fields.reduce<Json>(withoutField, before) as KubeObject;
  return {
    key,
    description: `has ${leftover.fields.map(displayField).join(', ')}, which its source does not`,
    afterSync: true,
    leftover,
    needs: ['coOwned'],
    doubt: leftover.doubtful ? 'That matters only if the manifest is the whole of what Git has.' : undefined,
    tentative: leftover.tracked && !leftover.owner,
    observations: [observation(quotes, stays), othersReady(key)],
    // Nothing shows that a remote needs the credentials that Git has dropped.
    draft: () => withOpenRemotes(committed(cluster, key, without, inClear)),
    isOver: (moment) => !stays(moment),
  };
}

export function orphan(cluster: ClusterEvidence, evidence: ObjectEvidence): Symptom | undefined {
  const { key } = evidence;
  const quotes = orphanedIn(cluster, evidence);
  const applier = applierOf(evidence);
  if (!quotes || !applier) return undefined;
  const dropped = observation(quotes, ({ objects }) => {
    const inventory = itemsAt(objects.get(applier), 'status', 'inventory', 'entries');
    return objects.has(key) && !inventory.some(({ id }) => id === inventoryEntry(key, '').id);
  });
  return {
    key,
    description: 'still exists, although its Kustomization prunes and no longer lists it',
    afterSync: true,
    needs: ['undeletable'],
    observations: [dropped, othersReady(key)],
    draft: () => committed(cluster, key, () => undefined),
    isOver: ({ objects }) => !objects.has(key),
  };
}
