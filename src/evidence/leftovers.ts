import { inventoryEntry } from '../../model/flux/kustomize/inventory.js';
import type { ObjectKey } from '../../model/kubernetes/object.js';
import { type JsonObject, valueAt } from '../engine/json.js';
import type { Quote } from '../report/report.js';
import type { Sighting } from './facts.js';
import { type FieldPath, fieldSetOf, fieldsOnlyIn, sharesField } from './fields.js';
import { type Dossier, keyFor, liveOf, type Picture } from './picture.js';
import { itemsAt, textAt } from './read/objects.js';

const APPLIER = 'kustomize-controller';
const LABEL = 'kustomize.toolkit.fluxcd.io';

/** Fields that an object has in the cluster although its source no longer does. */
export interface Leftover {
  readonly fields: readonly FieldPath[];
  /** Who holds them, where managedFields show it. */
  readonly owner?: { readonly manager: string; readonly operation: string; readonly wroteLast: boolean };
  /** It has managedFields. */
  readonly tracked: boolean;
  /** The server showed that it has none. */
  readonly untracked: boolean;
  /** The manifest that it differs from may be abridged, or not the one in Git. */
  readonly doubtful: boolean;
  readonly quotes: readonly Quote[];
}

/** The Kustomization that applied an object, by its labels. */
export function applierOf(dossier: Dossier | undefined): ObjectKey | undefined {
  const labels = valueAt(liveOf(dossier)?.object, 'metadata', 'labels');
  const name = textAt(labels, `${LABEL}/name`);
  return name === undefined ? undefined : keyFor('Kustomization', textAt(labels, `${LABEL}/namespace`), name);
}

export const managersOf = (seen: Sighting): JsonObject[] => itemsAt(seen.object, 'metadata', 'managedFields');

/** The entries for the object itself, without those for its status. */
export const writersOf = (seen: Sighting): JsonObject[] =>
  managersOf(seen).filter(({ subresource }) => subresource === undefined);

export const appliedEntry = (seen: Sighting): JsonObject | undefined =>
  writersOf(seen).find(({ manager, operation }) => manager === APPLIER && operation === 'Apply');

export const marked = ({ object }: Sighting, key: string): boolean =>
  ['labels', 'annotations'].some((place) => valueAt(object, 'metadata', place, `${LABEL}/${key}`) !== undefined);

export const isContent = (path: FieldPath): boolean =>
  path.length > 1 && (path[0] === 'f:spec' || path[0] === 'f:data') && path[1] !== 'f:suspend';

export const isLabel = (path: FieldPath): boolean =>
  path.length === 3 && path[1] === 'f:labels' && !path[2]?.includes('fluxcd.io/');

export function leftoverIn(dossier: Dossier): Leftover | undefined {
  const live = liveOf(dossier);
  if (!live || marked(live, 'ssa') || marked(live, 'reconcile')) return undefined;
  const [managers, applied] = [writersOf(live), appliedEntry(live)];
  const manifest = dossier.sightings.findLast(({ form }) => form === 'manifest');
  const beyondGit = manifest ? fieldsBeyond(live, manifest) : [];
  const tracked = managersOf(live).length > 0;
  const inGit = manifest ? [manifest.quoteAt('metadata', 'name')] : [];
  const shared = { tracked, untracked: !tracked && live.whole && live.askedForManagedFields, doubtful: false };
  // A removal that changes nothing is never applied, so the applier may have no entry yet.
  const isApplied = applied !== undefined || (manifest?.fromGit && applierOf(dossier) !== undefined);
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

function fieldsBeyond(live: Sighting, { object }: Sighting): FieldPath[] {
  const data = Object.assign({}, object.data, object.stringData);
  const labels = { ...(valueAt(object, 'metadata', 'labels') as JsonObject | undefined) };
  const inGit = fieldSetOf({ ...object, data, metadata: { labels } });
  return fieldsOnlyIn(fieldSetOf(live.object), inGit).filter((path) => isContent(path) || isLabel(path));
}

/** A manager that holds only fields of its own, as an autoscaler does, means to. One that applied the same manifest does not. */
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
export function coOwnerOf(dossier: Dossier): string | undefined {
  const live = liveOf(dossier);
  const [managers, applied] = live ? [writersOf(live), appliedEntry(live)] : [[], undefined];
  return textAt(
    managers.find((entry) => applied && entry !== applied && isStale(entry, applied)),
    'manager',
  );
}

export function quoteField(dossier: Dossier, path: FieldPath): Quote | undefined {
  const listAt = path.findIndex((step) => !step.startsWith('f:'));
  return liveOf(dossier)?.quoteAt(...path.slice(0, listAt < 0 ? undefined : listAt).map((step) => step.slice(2)));
}

/** The quotes that show an object to carry the labels of a pruning Kustomization that no longer lists it. */
export function orphanedIn(picture: Picture, dossier: Dossier): Quote[] | undefined {
  const live = liveOf(dossier);
  const applier = liveOf(picture.dossiers.get(applierOf(dossier) ?? ''));
  if (!live || !applier?.whole || valueAt(applier.object, 'spec', 'prune') !== true) return undefined;
  if (marked(live, 'prune') || marked(live, 'reconcile') || marked(live, 'ssa')) return undefined;
  // Other controllers copy labels to the objects that they make.
  const managers = managersOf(live);
  const copied = managers.length > 0 ? !managers.some(({ manager }) => manager === APPLIER) : live.kind === 'Endpoints';
  const metadata = live.object.metadata;
  if (copied || valueAt(metadata, 'ownerReferences') || valueAt(metadata, 'deletionTimestamp')) return undefined;
  const inventory = inventoryIds(applier);
  if (!inventory || inventory.has(inventoryEntry(dossier.key, '').id)) return undefined;
  return [live.quoteAt('metadata', 'labels', `${LABEL}/name`), applier.quoteAt('status', 'inventory')];
}

const inventories = new WeakMap<Sighting, Set<unknown>>();

function inventoryIds(applier: Sighting): Set<unknown> | undefined {
  const { status } = applier.object;
  const ready = itemsAt(status, 'conditions').some(({ type, status }) => type === 'Ready' && status === 'True');
  // The last field of the status stands below the inventory, so the list was not cut short.
  if (!ready || !valueAt(status, 'inventory') || valueAt(status, 'observedGeneration') === undefined) return undefined;
  const ids = inventories.get(applier) ?? new Set(itemsAt(status, 'inventory', 'entries').map(({ id }) => id));
  inventories.set(applier, ids);
  return ids;
}
