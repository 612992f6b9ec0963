import { inventoryEntry } from '../../../../model/flux/kustomize/inventory.js';
import { type JsonObject, valueAt } from '../../../engine/json.js';
import type { Quote } from '../../../report/report.js';
import { type ClusterEvidence, liveOf, managersOf, type ObjectEvidence } from '../../read/cluster-evidence.js';
import type { ObservedObject } from '../../read/facts.js';
import { itemsAt, textAt } from '../../read/objects.js';
import { type FieldPath, fieldSetOf, fieldsOnlyIn, sharesField } from '../../rebuild/fields.js';
import { applierOf } from '../../rebuild/members.js';
import type { Leftover } from '../../symptoms/symptom.js';

const APPLIER = 'kustomize-controller';
const LABEL = 'kustomize.toolkit.fluxcd.io';

/** The entries for the object itself, without those for its status. */
export const writersOf = (seen: ObservedObject): JsonObject[] =>
  managersOf(seen).filter(({ subresource }) => subresource === undefined);

export const appliedEntry = (seen: ObservedObject): JsonObject | undefined =>
  writersOf(seen).find(({ manager, operation }) => manager === APPLIER && operation === 'Apply');

export const marked = ({ object }: ObservedObject, key: string): boolean =>
  ['labels', 'annotations'].some((place) => valueAt(object, 'metadata', place, `${LABEL}/${key}`) !== undefined);

export const isContent = (path: FieldPath): boolean =>
  path.length > 1 && (path[0] === 'f:spec' || path[0] === 'f:data') && path[1] !== 'f:suspend';

export const isLabel = (path: FieldPath): boolean =>
  path.length === 3 && path[1] === 'f:labels' && !path[2]?.includes('fluxcd.io/');

export function leftoverIn(evidence: ObjectEvidence): Leftover | undefined {
  const live = liveOf(evidence);
  if (!live || marked(live, 'ssa') || marked(live, 'reconcile')) return undefined;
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
    const [manager = '', operation = 'Update'] = [textAt(entry, 'manager'), textAt(entry, 'operation')];
    const owner = { manager, operation, wroteLast: applied !== undefined && String(entry.time) > String(applied.time) };
    return {
      ...shared,
      fields,
      owner,
      quotes: [...inGit, live.quoteAt('metadata', 'managedFields', index, 'manager')],
    };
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
  return textAt(owner, 'manager');
}

export function quoteField(evidence: ObjectEvidence, path: FieldPath): Quote | undefined {
  const listAt = path.findIndex((step) => !step.startsWith('f:'));
  return liveOf(evidence)?.quoteAt(...path.slice(0, listAt < 0 ? undefined : listAt).map((step) => step.slice(2)));
}

/** The quotes that show an object to carry the labels of a pruning Kustomization that no longer lists it. */
export function orphanedIn(cluster: ClusterEvidence, evidence: ObjectEvidence): Quote[] | undefined {
  const live = liveOf(evidence);
  const applier = liveOf(cluster.objects.get(applierOf(evidence) ?? ''));
  if (!live || !applier?.whole || valueAt(applier.object, 'spec', 'prune') !== true) return undefined;
  if (marked(live, 'prune') || marked(live, 'reconcile') || marked(live, 'ssa')) return undefined;
  // Other controllers copy labels to the objects that they make.
  const managers = managersOf(live);
  const copied = managers.length > 0 ? !managers.some(({ manager }) => manager === APPLIER) : live.kind === 'Endpoints';
  const metadata = live.object.metadata;
  if (copied || valueAt(metadata, 'ownerReferences') || valueAt(metadata, 'deletionTimestamp')) return undefined;
  const inventory = inventoryIds(applier);
  if (!inventory || inventory.has(inventoryEntry(evidence.key, '').id)) return undefined;
  return [live.quoteAt('metadata', 'labels', `${LABEL}/name`), applier.quoteAt('status', 'inventory')];
}

const inventories = new WeakMap<ObservedObject, Set<unknown>>();

function inventoryIds(applier: ObservedObject): Set<unknown> | undefined {
  const { status } = applier.object;
  const ready = itemsAt(status, 'conditions').some(({ type, status }) => type === 'Ready' && status === 'True');
  // The last field of the status stands below the inventory, so the list was not cut short.
  if (!ready || !valueAt(status, 'inventory') || valueAt(status, 'observedGeneration') === undefined) return undefined;
  const ids = inventories.get(applier) ?? new Set(itemsAt(status, 'inventory', 'entries').map(({ id }) => id));
  inventories.set(applier, ids);
  return ids;
}
