import type { KubeObject } from '../../../model/kubernetes/object.js';
import { type JsonObject, valueAt } from '../../engine/json.js';
import { buildCommand } from '../causes/cause.js';
import { isDroppable } from '../defaults.js';
import type { Sighting } from '../facts.js';
import { displayField, type FieldPath, fieldAt, fieldSetOf, fieldsIn } from '../fields.js';
import {
  appliedEntry,
  applierOf,
  holds,
  isContent,
  isLabel,
  isStale,
  managersOf,
  marked,
  writersOf,
} from '../leftovers.js';
import { type Dossier, liveOf, type Picture, storedAt } from '../picture.js';
import { textAt } from '../read/objects.js';
import { timeOf } from '../read/page.js';
import { manifestOf } from '../rebuild/manifests.js';
import { sourceKeyOf } from '../rebuild/references.js';
import { keeping } from './left-behind.js';
import type { Suspect } from './suspect.js';

/** Fields that an apply might fail to remove, and the other manager that holds them, if one does. */
type Exposure = (live: Sighting) => { readonly fields: FieldPath[]; readonly owner?: JsonObject } | undefined;

const MOST_FIELDS = 200;
/** It co-owns Flux's own manifests in every bootstrapped cluster, which gets a note instead. */
const BOOTSTRAP = 'flux';

const coOwned: Exposure = (live) => {
  const applied = appliedEntry(live);
  const owner = writersOf(live).find(
    (entry) => entry !== applied && entry.manager !== BOOTSTRAP && isStale(entry, applied),
  );
  return owner && { owner, fields: fieldsIn(owner.fieldsV1, MOST_FIELDS).filter(isContent) };
};

const unowned: Exposure = (live) => {
  const data = fieldsIn(fieldSetOf({ data: live.object.data }), MOST_FIELDS).filter(isContent);
  return { fields: data.filter((path) => !writersOf(live).some((entry) => holds(entry, path))) };
};

const labels: Exposure = (live) => ({
  fields: fieldsIn({ 'f:metadata': valueAt(appliedEntry(live), 'fieldsV1', 'f:metadata') }, MOST_FIELDS).filter(
    isLabel,
  ),
});

export const droppedFields = [coOwned, unowned, labels].map(
  (exposure) => (picture: Picture, dossier: Dossier) => mayKeep(picture, dossier, exposure),
);

function mayKeep(picture: Picture, dossier: Dossier, exposure: Exposure): Suspect | undefined {
  const live = liveOf(dossier);
  const applier = applierOf(dossier);
  if (!live || !applier || !liveOf(picture.dossiers.get(applier)) || managersOf(live).length === 0) return undefined;
  if (marked(live, 'ssa') || marked(live, 'reconcile') || dossier.sightings.some(({ fromGit }) => fromGit))
    return undefined;
  const { fields = [], owner } = exposure(live) ?? {};
  if (fields.length === 0) return undefined;
  const kustomization = manifestOf(picture, applier, []);
  const commit = storedAt(picture.dossiers.get(sourceKeyOf(kustomization) ?? ''));
  const created = timeOf(textAt(live.object, 'metadata', 'creationTimestamp'));
  if (!commit || created === undefined || commit.time <= created) return undefined;
  const field = exampleAmong(fields, manifestOf(picture, dossier.key, []));
  if (!field) return undefined;
  const entry = owner && live.quoteAt('metadata', 'managedFields', String(managersOf(live).indexOf(owner)), 'manager');
  const leftover = {
    fields: [field],
    owner: owner && { manager: String(owner.manager), operation: String(owner.operation), wroteLast: false },
    tracked: true,
    untracked: false,
    doubtful: true,
    quotes: [...(entry ? [entry] : []), commit.quote],
  };
  const inClear = valueAt(appliedEntry(live), 'fieldsV1', 'f:stringData') !== undefined;
  return {
    ...keeping(picture, dossier, leftover, inClear),
    symptom: `would keep a field that Git has dropped, such as ${displayField(field)}`,
    doubt: 'There have been commits since it was made, and only its manifest shows whether one dropped a field.',
    settledBy: buildCommand(kustomization),
  };
}

/** A reference comes first, as its staying does the most harm. */
function exampleAmong(fields: readonly FieldPath[], manifest: KubeObject): FieldPath | undefined {
  const references = fields.filter((path) => path.at(-1)?.endsWith('Ref'));
  return [...references, ...fields].find(
    (path) => fieldAt(manifest, path) !== undefined && isDroppable(manifest, path),
  );
}
