import { fluxKindOf } from '../../../model/flux/kinds.js';
import type { ObjectKey } from '../../../model/kubernetes/object.js';
import { MINUTE } from '../../engine/duration.js';
import {
  type ClusterEvidence,
  isFluxKey,
  latest,
  liveOf,
  type ObjectEvidence,
  type Reading,
} from '../read/cluster-evidence.js';
import { textAt } from '../read/objects.js';
import { timeOf } from '../read/page.js';
import type { State } from '../read/state.js';
import { reportsWaiting } from '../read/wording.js';
import { ATTEMPT, type Draft, draftAround, withAction } from '../rebuild/draft.js';
import { chartKeyOf } from '../rebuild/references.js';
import {
  detailsOf,
  failsWith,
  hasLogged,
  isNotReady,
  isReady,
  isTerminating,
  isWell,
  type Observation,
} from './observations.js';
import type { Symptom } from './symptom.js';

/** An object that is not Ready, or is being deleted. */
export interface Trouble {
  readonly evidence: ObjectEvidence;
  readonly reading: Reading | undefined;
  readonly terminating: boolean;
  /** The troubled objects that it waits for. */
  waitsFor: readonly ObjectKey[];
}

const MOST_AFFECTED_SIMULATED = 3;
const PATIENCE = 10 * MINUTE;

export function symptomOf(
  cluster: ClusterEvidence,
  states: ReadonlyMap<ObjectKey, State>,
  troubles: ReadonlyMap<ObjectKey, Trouble>,
  key: ObjectKey,
  affected: readonly ObjectKey[],
): Symptom[] {
  const trouble = troubles.get(key);
  if (!trouble) return [];
  const { evidence, reading, terminating } = trouble;
  const live = liveOf(evidence);
  const { logged, undated } = states.get(key) ?? {};
  const simulated = affected.filter(isFluxKey).slice(0, MOST_AFFECTED_SIMULATED);
  let made: Draft | undefined;
  const draft = (): Draft => {
    made ??= draftAround(cluster, [key, ...simulated]);
    return terminating ? withAction(made, ATTEMPT, { type: 'delete', object: key }) : made;
  };
  const deleted = timeOf(textAt(live?.object, 'metadata', 'deletionTimestamp')) ?? cluster.now ?? 0;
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
        return wasAlwaysReady && !troubles.has(other) && isFluxKey(other) ? [isReady(other, [ready.quote])] : [];
      }),
  ];
  const history = cluster.facts.revisions.filter(
    ({ release }) => fluxKindOf(key)?.controller === 'helm-controller' && key.endsWith(`/${release}`),
  );
  return [
    {
      key,
      description: terminating
        ? 'is being deleted and has not gone'
        : `is not Ready${reading?.message ? `: ${reading.message}` : ''}`,
      affected,
      get observations() {
        return observations();
      },
      background: [...history.slice(-2), ...(undated ? [undated] : [])].map(({ quote }) => quote),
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
    },
  ];
}
