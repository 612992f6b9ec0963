import { displayKey, type ObjectKey, parseKey } from '../../../model/kubernetes/object.js';
import { valueAt } from '../../engine/json.js';
import { applierOf } from '../leftovers.js';
import { isFluxKey, liveOf, type Picture } from '../picture.js';
import { textAt } from '../read/objects.js';
import { reportsWaiting } from '../read/wording.js';
import { cluesOf } from '../rebuild/clues.js';
import { manifestOf } from '../rebuild/manifests.js';
import { chartKeyOf, referencesOf } from '../rebuild/references.js';
import type { State } from '../state.js';
import type { Suspect } from './suspect.js';

import { suspectOf, type Trouble } from './trouble.js';

/** The objects that are not Ready or won't go, each with those that only wait for it. */
export function failingObjects(picture: Picture, states: ReadonlyMap<ObjectKey, State>): Suspect[] {
  const troubles = new Map<ObjectKey, Trouble>();
  for (const [key, dossier] of picture.dossiers) {
    const { failing, past } = states.get(key) ?? {};
    // A failure that a restart or a manual reconcile ended did not end by itself, and may be back.
    const reading = failing ?? (past?.helpedBy && past.failure);
    const object = liveOf(dossier)?.object ?? dossier.sightings.at(-1)?.object;
    const held =
      isFluxKey(key) || key.startsWith('Namespace/') || valueAt(object, 'metadata', 'finalizers') !== undefined;
    const terminating = held && textAt(object, 'metadata', 'deletionTimestamp') !== undefined;
    const suspended = valueAt(object, 'spec', 'suspend') === true;
    if (terminating || (isFluxKey(key) && reading && !suspended)) {
      troubles.set(key, { dossier, reading: suspended ? undefined : reading, terminating, waitsFor: [] });
    }
  }
  for (const [key, trouble] of troubles)
    trouble.waitsFor = [
      ...awaited(picture, trouble),
      ...leavingIn(key, troubles),
      ...checkedBy(trouble, troubles),
    ].filter((other) => other !== key && troubles.has(other));
  const groups = new Map<ObjectKey, ObjectKey[]>();
  for (const key of troubles.keys()) {
    const root = rootOf(key, troubles);
    if (!groups.has(root)) groups.set(root, []);
    if (root !== key) groups.get(root)?.push(key);
  }
  return foldRepeats(
    [...groups].flatMap(([key, victims]) => suspectOf(picture, states, troubles, key, victims)),
    troubles,
  );
}

/** A Kustomization that is in the middle of waiting for all that it applied does not say which object holds it up. */
function checkedBy({ dossier, reading }: Trouble, troubles: ReadonlyMap<ObjectKey, Trouble>): ObjectKey[] {
  if (reading?.status !== 'Unknown' || valueAt(liveOf(dossier)?.object, 'spec', 'wait') !== true) return [];
  return [...troubles].flatMap(([other, trouble]) => (applierOf(trouble.dossier) === dossier.key ? [other] : []));
}

/** A namespace goes only after what is in it. */
function leavingIn(key: ObjectKey, troubles: ReadonlyMap<ObjectKey, Trouble>): ObjectKey[] {
  if (!key.startsWith('Namespace/')) return [];
  return [...troubles].flatMap(([other, { terminating }]) =>
    terminating && parseKey(other).namespace === parseKey(key).name ? [other] : [],
  );
}

function awaited(picture: Picture, { dossier, reading, terminating }: Trouble): ObjectKey[] {
  if (terminating || !reading) return [];
  const manifest = manifestOf(picture, dossier.key, cluesOf(dossier));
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
function foldRepeats(suspects: readonly Suspect[], troubles: ReadonlyMap<ObjectKey, Trouble>): Suspect[] {
  const groups = new Map<string, Suspect[]>();
  const weight = ({ key, victims }: Suspect): number =>
    victims.length + Number(liveOf(troubles.get(key)?.dossier) !== undefined);
  for (const suspect of suspects.toSorted((a, b) => weight(b) - weight(a))) {
    const error = `${suspect.key.split('/')[0]} ${suspect.symptom}`;
    const folds = weight(suspect) === 0 && /https?:|oci:|ssh:/.test(error) && groups.has(error);
    if (folds) groups.get(error)?.push(suspect);
    else groups.set(groups.has(error) ? suspect.key : error, [suspect]);
  }
  const alike = new Map([...groups.values()].map(([first, ...rest]) => [first, rest.map(({ key }) => key)]));
  return suspects
    .filter((suspect) => alike.has(suspect))
    .map((suspect) => Object.assign(suspect, { alike: alike.get(suspect) }));
}
