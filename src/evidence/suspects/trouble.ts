import type { ObjectKey } from '../../../model/kubernetes/object.js';
import { MINUTE } from '../../engine/duration.js';
import { ATTEMPT } from '../causes/cause.js';
import {
  detailsOf,
  failsWith,
  hasLogged,
  isNotReady,
  isReady,
  isTerminating,
  isWell,
  type Observation,
} from '../observations.js';
import { type Dossier, isFluxKey, latest, liveOf, type Picture, type Reading } from '../picture.js';
import { textAt } from '../read/objects.js';
import { timeOf } from '../read/page.js';
import { reportsWaiting } from '../read/wording.js';
import { type Draft, draftAround, withAction } from '../rebuild/draft.js';
import { chartKeyOf } from '../rebuild/references.js';
import type { State } from '../state.js';
import type { Suspect } from './suspect.js';

/** An object that is not Ready, or is being deleted. */
export interface Trouble {
  readonly dossier: Dossier;
  readonly reading: Reading | undefined;
  readonly terminating: boolean;
  /** The troubled objects that it waits for. */
  waitsFor: readonly ObjectKey[];
}

const MOST_VICTIMS_SIMULATED = 3;
const PATIENCE = 10 * MINUTE;

export function suspectOf(
  picture: Picture,
  states: ReadonlyMap<ObjectKey, State>,
  troubles: ReadonlyMap<ObjectKey, Trouble>,
  key: ObjectKey,
  victims: readonly ObjectKey[],
): Suspect[] {
  const trouble = troubles.get(key);
  if (!trouble) return [];
  const { dossier, reading, terminating } = trouble;
  const live = liveOf(dossier);
  const { logged, undated } = states.get(key) ?? {};
  const simulated = victims.filter(isFluxKey).slice(0, MOST_VICTIMS_SIMULATED);
  let made: Draft | undefined;
  const draft = (): Draft => {
    made ??= draftAround(picture, [key, ...simulated]);
    return terminating ? withAction(made, ATTEMPT, { type: 'delete', object: key }) : made;
  };
  const deleted = timeOf(textAt(live?.object, 'metadata', 'deletionTimestamp')) ?? picture.now ?? 0;
  const seen = live ?? dossier.sightings.at(-1);
  const observations = (): Observation[] => [
    ...(terminating && seen ? [isTerminating(key, seen)] : []),
    ...(reading ? [failsWith(key, reading)] : []),
    ...(reading?.status === 'Unknown' && logged && !reportsWaiting(logged.message) ? [hasLogged(key, logged)] : []),
    ...detailsOf(key, live),
    ...simulated.flatMap((victim) => {
      const waiting = troubles.get(victim)?.reading;
      return waiting ? [isNotReady(victim, waiting)] : [];
    }),
    ...[...draft().manifests]
      .flatMap(([own, manifest]) => [own, chartKeyOf(manifest) ?? []].flat())
      .flatMap((other) => {
        const { ready, past } = states.get(other) ?? {};
        return ready?.source === 'status' &&
          past?.failure.source !== 'status' &&
          !troubles.has(other) &&
          isFluxKey(other)
          ? [isReady(other, [ready.quote])]
          : [];
      }),
  ];
  const history = picture.facts.revisions.filter(
    ({ release }) => key.startsWith('HelmRelease.') && key.endsWith(`/${release}`),
  );
  return [
    {
      key,
      symptom: terminating
        ? 'is being deleted and has not gone'
        : `is not Ready${reading?.message ? `: ${reading.message}` : ''}`,
      victims,
      get observations() {
        return observations();
      },
      background: [...history.slice(-2), ...(undated ? [undated] : [])].map(({ quote }) => quote),
      failedAt: terminating ? deleted : reading?.time,
      message:
        reading?.status === 'False' && !terminating && !reportsWaiting(reading.message) ? reading.message : undefined,
      doubt:
        terminating && !isFluxKey(key) && (picture.now ?? 0) - deleted < PATIENCE
          ? 'The controller of its finalizer is not modelled, and may be about to remove it.'
          : undated && `${undated.quote.file} shows it Ready, and nothing says which of the two is later.`,
      lastFailedAt: latest([reading?.time, logged?.time]),
      draft,
      isOver: (moment) => isWell(key, moment),
    },
  ];
}
