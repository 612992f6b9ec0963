import type { KubeObject } from '../../../../model/kubernetes/object.js';
import { type JsonObject, valueAt } from '../../../engine/json.js';
import {
  type ClusterEvidence,
  isShownInGit,
  liveAt,
  liveOf,
  managersOf,
  type ObjectEvidence,
  storedAt,
} from '../../read/cluster-evidence.js';
import type { ObservedObject } from '../../read/facts.js';
import { timeAt } from '../../read/values.js';
import { buildCommand } from '../../rebuild/commands.js';
import { isDroppable } from '../../rebuild/defaults.js';
import { displayField, type FieldPath, fieldAt, fieldSetOf, fieldsIn } from '../../rebuild/fields.js';
import { manifestOf } from '../../rebuild/manifests.js';
import { applierOf } from '../../rebuild/members.js';
import { sourceNamedBy } from '../../rebuild/references.js';
import type { Symptom } from '../../symptoms/symptom.js';
import { appliedEntry, holds, isContent, isExempt, isLabel, isStale, keeping, writersOf } from './leftovers.js';

/** Fields that an apply might fail to remove, and the other manager that holds them, if one does. */
type Exposure = (live: ObservedObject) => { readonly fields: FieldPath[]; readonly owner?: JsonObject } | undefined;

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

const labels: Exposure = (live) => {
  const metadata = valueAt(appliedEntry(live), 'fieldsV1', 'f:metadata');
  return { fields: fieldsIn({ 'f:metadata': metadata }, MOST_FIELDS).filter(isLabel) };
};

export const droppedFields = [coOwned, unowned, labels].map(
  (exposure) => (cluster: ClusterEvidence, evidence: ObjectEvidence) => mayKeep(cluster, evidence, exposure),
);

function mayKeep(cluster: ClusterEvidence, evidence: ObjectEvidence, exposure: Exposure): Symptom | undefined {
  const live = liveOf(evidence);
  const applier = applierOf(evidence);
  if (!live || !applier || !liveAt(cluster, applier) || managersOf(live).length === 0) return undefined;
  if (isExempt(live) || isShownInGit(evidence)) return undefined;
  const { fields = [], owner } = exposure(live) ?? {};
  if (fields.length === 0) return undefined;
  const kustomization = manifestOf(cluster, applier);
  const commit = storedAt(cluster.objects.get(sourceNamedBy(kustomization) ?? ''));
  const created = timeAt(live.object, 'metadata', 'creationTimestamp');
  if (!commit || created === undefined || commit.time <= created) return undefined;
  const field = exampleAmong(fields, manifestOf(cluster, evidence.key));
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
    ...keeping(cluster, evidence, leftover, inClear),
    description: `would keep a field that Git has dropped, such as ${displayField(field)}`,
    doubt: 'There have been commits since it was made, and only its manifest shows whether one dropped a field.',
    settledBy: buildCommand(kustomization),
  };
}

/** A reference is preferred, since a stale one does the most harm. */
function exampleAmong(fields: readonly FieldPath[], manifest: KubeObject): FieldPath | undefined {
  const references = fields.filter((path) => path.at(-1)?.endsWith('Ref'));
  return [...references, ...fields].find(
    (path) => fieldAt(manifest, path) !== undefined && isDroppable(manifest, path),
  );
}
