import { displayKey, type ObjectKey, parseKey } from '../../../model/kubernetes/object.js';
import { groupBy } from '../../engine/collections.js';
import { valueAt } from '../../engine/json.js';
import { type ClusterEvidence, isFluxKey, liveOf } from '../read/cluster-evidence.js';
import { textAt } from '../read/objects.js';
import type { State } from '../read/state.js';
import { reportsWaiting } from '../read/wording.js';
import { errorsOf } from '../rebuild/errors.js';
import { manifestOf } from '../rebuild/manifests.js';
import { applierOf } from '../rebuild/members.js';
import { chartKeyOf, referencesOf } from '../rebuild/references.js';
import type { Symptom } from './symptom.js';
import { symptomOf, type Trouble } from './trouble.js';

/** The objects that are not Ready or won't go, each with those that only wait for it. */
export function failingObjects(cluster: ClusterEvidence, states: ReadonlyMap<ObjectKey, State>): Symptom[] {
  const troubles = new Map<ObjectKey, Trouble>();
  for (const [key, evidence] of cluster.objects) {
    const { failing, past } = states.get(key) ?? {};
    // A failure that a restart or a manual reconcile ended did not end by itself, and may be back.
    const reading = failing ?? (past?.helpedBy && past.failure);
    const object = liveOf(evidence)?.object ?? evidence.observed.at(-1)?.object;
    const held =
      isFluxKey(key) || key.startsWith('Namespace/') || valueAt(object, 'metadata', 'finalizers') !== undefined;
    const terminating = held && textAt(object, 'metadata', 'deletionTimestamp') !== undefined;
    const suspended = valueAt(object, 'spec', 'suspend') === true;
    if (terminating || (isFluxKey(key) && reading && !suspended)) {
      troubles.set(key, { evidence, reading: suspended ? undefined : reading, terminating, waitsFor: [] });
    }
  }
  for (const [key, trouble] of troubles)
    trouble.waitsFor = [
      ...awaited(cluster, trouble),
      ...leavingIn(key, troubles),
      ...checkedBy(trouble, troubles),
    ].filter((other) => other !== key && troubles.has(other));
  const groups = [...groupBy(troubles.keys(), (key) => rootOf(key, troubles))];
  const symptoms = groups.flatMap(([root, keys]) =>
    symptomOf(
      cluster,
      states,
      troubles,
      root,
      keys.filter((key) => key !== root),
    ),
  );
  return foldRepeats(symptoms, troubles);
}

/** A Kustomization that is in the middle of waiting for all that it applied does not say which object holds it up. */
function checkedBy({ evidence, reading }: Trouble, troubles: ReadonlyMap<ObjectKey, Trouble>): ObjectKey[] {
  if (reading?.status !== 'Unknown' || valueAt(liveOf(evidence)?.object, 'spec', 'wait') !== true) return [];
  return [...troubles].flatMap(([other, trouble]) => (applierOf(trouble.evidence) === evidence.key ? [other] : []));
}

/** A namespace goes only after what is in it. */
function leavingIn(key: ObjectKey, troubles: ReadonlyMap<ObjectKey, Trouble>): ObjectKey[] {
  if (!key.startsWith('Namespace/')) return [];
  return [...troubles].flatMap(([other, { terminating }]) =>
    terminating && parseKey(other).namespace === parseKey(key).name ? [other] : [],
  );
}

function awaited(cluster: ClusterEvidence, { evidence, reading, terminating }: Trouble): ObjectKey[] {
  if (terminating || !reading) return [];
  const manifest = manifestOf(cluster, evidence.key, errorsOf(evidence));
  const references = referencesOf(manifest);
  const named = references.filter((key) => reading.message.includes(displayKey(key).replace(/^\w+\//, '')));
  if (named.length > 0) return named;
  const waits =
    reportsWaiting(reading.message) || /no artifact|not ready|no tags|health check|dependenc/i.test(reading.message);
  const chart = chartKeyOf(manifest);
  return waits ? references.toSorted((a, b) => Number(b === chart) - Number(a === chart)) : [];
}

/** Follows the waiting to its end. In a cycle, that is the first of its members by name. */
function rootOf(start: ObjectKey, troubles: ReadonlyMap<ObjectKey, Trouble>): ObjectKey {
  const path = new Map<ObjectKey, number>();
  let key = start;
  while (!path.has(key)) {
    path.set(key, path.size);
    const next = troubles.get(key)?.waitsFor[0];
    if (next === undefined || path.size > 200) return key;
    key = next;
  }
  return [...path.keys()].slice(path.get(key)).sort()[0] ?? key;
}

/** A row or a log line that repeats another object's error word for word adds nothing to try. */
function foldRepeats(symptoms: readonly Symptom[], troubles: ReadonlyMap<ObjectKey, Trouble>): Symptom[] {
  const groups = new Map<string, Symptom[]>();
  const weight = ({ key, affected = [] }: Symptom): number =>
    affected.length + Number(liveOf(troubles.get(key)?.evidence) !== undefined);
  for (const symptom of symptoms.toSorted((a, b) => weight(b) - weight(a))) {
    const error = `${symptom.key.split('/')[0]} ${symptom.description}`;
    const folds = weight(symptom) === 0 && /https?:|oci:|ssh:/.test(error) && groups.has(error);
    if (folds) groups.get(error)?.push(symptom);
    else groups.set(groups.has(error) ? symptom.key : error, [symptom]);
  }
  const alike = new Map([...groups.values()].map(([first, ...rest]) => [first, rest.map(({ key }) => key)]));
  return symptoms
    .filter((symptom) => alike.has(symptom))
    .map((symptom) => Object.assign(symptom, { alike: alike.get(symptom) }));
}
