import { explain } from '../../../model/flux/errors/explain.js';
import { plainText } from '../../../model/flux/errors/match.js';
import { fluxKindOf } from '../../../model/flux/kinds.js';
import { displayKey, type ObjectKey, parseKey } from '../../../model/kubernetes/object.js';
import { groupBy } from '../../engine/collections.js';
import { MINUTE } from '../../engine/duration.js';
import { valueAt } from '../../engine/json.js';
import {
  type ClusterEvidence,
  isFluxKey,
  latest,
  liveOf,
  messagesOf,
  type ObjectEvidence,
  type Reading,
} from '../read/cluster-evidence.js';
import { reportsWaiting } from '../read/messages.js';
import type { States } from '../read/state.js';
import { stringAt, timeAt } from '../read/values.js';
import { ATTEMPT, type Draft, draftAround, withAction } from '../rebuild/draft.js';
import { errorsOf } from '../rebuild/errors.js';
import { manifestOf } from '../rebuild/manifests.js';
import { applierOf } from '../rebuild/members.js';
import { chartKeyOf, referencesOf } from '../rebuild/references.js';
import {
  detailsOf,
  failsWith,
  hasLogged,
  isNotReady,
  isTerminating,
  isWell,
  type Observation,
  showsReady,
} from './observations.js';
import { repeatedIn } from './repeated.js';
import type { Symptom } from './symptom.js';

/** An object that is not Ready, or is being deleted. */
interface Trouble {
  readonly evidence: ObjectEvidence;
  readonly reading: Reading | undefined;
  readonly terminating: boolean;
  /** The troubled objects that it waits for. */
  waitsFor: readonly ObjectKey[];
}

const MOST_AFFECTED_SIMULATED = 3;
const PATIENCE = 10 * MINUTE;

type Troubles = ReadonlyMap<ObjectKey, Trouble>;
/** An object, and all that wait for it. */
type Group = [root: ObjectKey, members: ObjectKey[]];

/** The objects that are not Ready or won't go, each with those that only wait for it. */
export function failingObjects(cluster: ClusterEvidence, states: States): Symptom[] {
  const troubles = new Map<ObjectKey, Trouble>();
  for (const [key, evidence] of cluster.objects) {
    const { failing, past } = states.get(key) ?? {};
    // A failure that a restart or a manual reconcile ended did not end by itself, and may be back.
    const reading = failing ?? (past?.helpedBy && past.failure);
    const object = liveOf(evidence)?.object ?? evidence.observed.at(-1)?.object;
    const held =
      isFluxKey(key) || key.startsWith('Namespace/') || valueAt(object, 'metadata', 'finalizers') !== undefined;
    const terminating = held && stringAt(object, 'metadata', 'deletionTimestamp') !== undefined;
    const suspended = valueAt(object, 'spec', 'suspend') === true;
    if (terminating || (isFluxKey(key) && reading && !suspended)) {
      troubles.set(key, { evidence, reading: suspended ? undefined : reading, terminating, waitsFor: [] });
    }
  }
  for (const [key, trouble] of troubles) {
    const others = [...awaited(cluster, trouble), ...leavingIn(key, troubles), ...checkedBy(trouble, troubles)];
    trouble.waitsFor = others.filter((other) => other !== key && troubles.has(other));
  }
  const groups = [...groupBy(troubles.keys(), (key) => rootOf(key, troubles))];
  const symptoms = groups.map((group) => symptomOf(cluster, states, troubles, group));
  return foldRepeats(symptoms);
}

/** A Kustomization that is in the middle of waiting for all that it applied does not say which object holds it up. */
function checkedBy({ evidence, reading }: Trouble, troubles: Troubles): ObjectKey[] {
  if (reading?.status !== 'Unknown' || valueAt(liveOf(evidence)?.object, 'spec', 'wait') !== true) return [];
  return [...troubles].flatMap(([other, trouble]) => (applierOf(trouble.evidence) === evidence.key ? [other] : []));
}

/** A namespace goes only after what is in it. */
function leavingIn(key: ObjectKey, troubles: Troubles): ObjectKey[] {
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
    reportsWaiting(reading.message) ||
    /no artifact|not ready|no tags|version list|health check|dependenc/i.test(reading.message);
  const chart = chartKeyOf(manifest);
  return waits ? references.toSorted((a, b) => Number(b === chart) - Number(a === chart)) : [];
}

/** Follows the waiting to its end. In a cycle, that is the first of its members by name. */
function rootOf(start: ObjectKey, troubles: Troubles): ObjectKey {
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

/** Equal for objects with one cause: the same host is out of reach, or the same message comes in one namespace. */
function gistOf({ key, explanation }: Symptom): string {
  const { site, message = '' } = explanation ?? {};
  if (!site || site.role === 'wrapper' || site.role === 'sequel') return key;
  const host = site.needs?.[0] === 'unreachable' && /:\/\/[^/\s]+/.exec(message)?.[0];
  return host || (/['"]/.test(message) ? `${parseKey(key).namespace} ${plainText(message)}` : key);
}

/** Objects that repeat another's error add nothing to try. */
function foldRepeats(symptoms: readonly Symptom[]): Symptom[] {
  const groups = groupBy(symptoms, gistOf);
  return [...groups.values()].map(([first, ...rest]) =>
    Object.assign(first, { alike: rest.flatMap(({ key, affected = [] }) => [key, ...affected]) }),
  );
}

function symptomOf(cluster: ClusterEvidence, states: States, troubles: Troubles, [key, group]: Group): Symptom {
  const { evidence, reading, terminating } = troubles.get(key) as Trouble;
  const affected = group.filter((other) => other !== key);
  const live = liveOf(evidence);
  const { logged, undated } = states.get(key) ?? {};
  const simulated = affected.filter(isFluxKey).slice(0, MOST_AFFECTED_SIMULATED);
  let made: Draft | undefined;
  const draft = (): Draft => {
    made ??= draftAround(cluster, [key, ...simulated]);
    return terminating ? withAction(made, ATTEMPT, { type: 'delete', object: key }) : made;
  };
  const deleted = timeAt(live?.object, 'metadata', 'deletionTimestamp') ?? cluster.now ?? 0;
  const seen = live ?? evidence.observed.at(-1);
  const observations = (): Observation[] => [
    ...(terminating && seen ? [isTerminating(key, seen)] : []),
    ...(reading ? [failsWith(key, reading)] : []),
    ...(reading?.status === 'Unknown' && logged && !reportsWaiting(logged.message) ? [hasLogged(key, logged)] : []),
    ...detailsOf(key, live),
    ...simulated.flatMap((dependent) => {
      const waiting = troubles.get(dependent)?.reading;
      return waiting ? [isNotReady(dependent, waiting)] : [];
    }),
    ...[...draft().manifests]
      .flatMap(([own, manifest]) => [own, chartKeyOf(manifest) ?? []].flat())
      .flatMap((other) => {
        const { ready, past } = states.get(other) ?? {};
        const wasAlwaysReady = ready?.source === 'status' && past?.failure.source !== 'status';
        return wasAlwaysReady && !troubles.has(other) && isFluxKey(other) ? [showsReady(other, [ready.quote])] : [];
      }),
  ];
  const history = cluster.facts.revisions.filter(
    ({ release }) => fluxKindOf(key)?.controller === 'helm-controller' && key.endsWith(`/${release}`),
  );
  const explanation = reading && explain(reading, reportsWaiting(reading.message) ? [] : messagesOf(evidence));
  const repeated = repeatedIn(cluster, evidence);
  // A message that the index lacks can still be one that the models give for the cluster as it is shown.
  const needs = explanation && explanation.site.role !== 'wrapper' ? explanation.site.needs : live && [];
  return {
    key,
    explanation,
    needs: terminating ? ['absent', ...(needs ?? [])] : needs && (repeated?.site.needs ?? needs),
    isQuoted: reading?.isQuoted,
    description: terminating
      ? 'is being deleted and has not gone'
      : `${reading?.source === 'log' ? 'reports' : 'is not Ready'}${reading?.message ? `: ${reading.message.trim()}` : ''}`,
    affected,
    get observations() {
      return observations();
    },
    background: [
      ...[...history.slice(-2), ...(undated ? [undated] : [])].map(({ quote }) => quote),
      ...(repeated?.quotes ?? []),
    ],
    failedAt: terminating ? deleted : reading?.time,
    message:
      reading?.status === 'False' && !terminating && !reportsWaiting(reading.message) ? reading.message : undefined,
    doubt:
      terminating && !isFluxKey(key) && (cluster.now ?? 0) - deleted < PATIENCE
        ? 'The controller of its finalizer is not modelled, and may be about to remove it.'
        : undated && `${undated.quote.file} shows it Ready, and nothing says which of the two is later.`,
    lastFailedAt: latest([reading?.time, logged?.time]),
    draft,
    isOver: (moment) => isWell(key, moment),
  };
}
