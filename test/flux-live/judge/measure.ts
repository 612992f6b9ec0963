import { conditionOf } from '../../../model/flux/common/conditions.js';
import { keyOf, type ObjectKey, parseKey } from '../../../model/kubernetes/object.js';
import type { Expectation } from '../../../model/world/action.js';
import type { Scenario } from '../../../model/world/scenario.js';
import { formatDuration, SECOND } from '../../../src/engine/duration.js';
import { allManifests } from '../../../src/scenario/scenario-manifests.js';
import { isFlux } from '../prepare/manifests.js';
import type { Stage } from '../run/stage.js';
import type { Played } from '../run/timeline.js';
import { stableParts } from './messages.js';
import { isInProgress, lastFinished, type State, statesOf } from './states.js';
import { unmet } from './unmet.js';
import { violations } from './verdict.js';

export type Timed = { readonly at: number; readonly expectation: Expectation };

/** What the real controllers showed in one run. */
export interface Measurement {
  readonly end: number;
  readonly violations: readonly string[];
  /** For each object, what it was like at the end. After the first come other moments of a cycle that it is in. */
  readonly objects: readonly (readonly (readonly Expectation[])[])[];
  /** Before and after each recovery that a retry brought. */
  readonly recoveries: readonly Timed[];
  /** When each object's reconciles failed, from `quietFrom` on. */
  readonly failures: ReadonlyMap<ObjectKey, readonly number[]>;
  readonly quietFrom: number;
  readonly refusals: Played['refusals'];
  /** The scenario's own `expect` steps that the real controllers did not meet. */
  readonly unmet: readonly string[];
  readonly latency: number;
  readonly faults: readonly string[];
  /** What happened, for a person to read. */
  readonly story: string;
}

const CYCLE = 60 * SECOND;
/** How far a real event may be from its time in the model. Waits poll every five seconds. */
const slackAt = (time: number): number => 7 * SECOND + time / 25;

/** Flux's objects, and those that the scenario has a manifest for. */
function keysToCompare({ history }: Stage, given: Scenario): ObjectKey[] {
  const manifests = allManifests(given).filter(({ apiVersion }) => !apiVersion.startsWith('kustomize.config'));
  const names = new Set(manifests.map(({ kind, metadata }) => `${kind} ${metadata.name}`));
  const seen = [...history.versions.keys()].filter(
    (key) => isFlux(parseKey(key).groupKind) || names.has(`${parseKey(key).kind} ${parseKey(key).name}`),
  );
  const named = manifests.filter(({ metadata }) => metadata.namespace).map(keyOf);
  return [...new Set([...seen, ...named])].filter((key) => !key.includes('$')).sort();
}

function momentsOf(states: readonly State[], end: number): State['expectations'][] {
  const recurs = (state: State): boolean =>
    states.some((other) => other !== state && other.signature === state.signature);
  const others = states.filter(
    (state) => state.to > end - slackAt(end) || (state.to > end - CYCLE && (recurs(state) || isInProgress(state))),
  );
  return [
    ...new Map([lastFinished(states, end), ...others.reverse()].map((it) => [it.signature, it.expectations])).values(),
  ];
}

/** An object that turned Ready well after any step did so on a retry, so the time tells the retry rule. */
function recoveryIn(object: ObjectKey, states: readonly State[], stepTimes: readonly number[], end: number): Timed[] {
  const statusOf = (state: State) => conditionOf(state.object, 'Ready')?.status;
  const failed = states.findLast((state) => statusOf(state) === 'False');
  const ready = failed && states.find((state) => state.from > failed.from && statusOf(state) === 'True');
  if (!failed || !ready) return [];
  const [before, after] = [failed.to - slackAt(failed.to), ready.from + slackAt(ready.from)];
  const isUndisturbed = !stepTimes.some((at) => at > before - SECOND && at < after + SECOND);
  const wasFailing = states.some(
    (state) => statusOf(state) === 'False' && state.from < before - slackAt(before) && state.to > before,
  );
  if (!isUndisturbed || !wasFailing || after >= end || ready.to < end) return [];
  const timed = (at: number, status: string): Timed => ({
    at: Math.round(at / SECOND) * SECOND,
    expectation: { about: 'condition', object, condition: 'Ready', status },
  });
  return [timed(before, 'False'), timed(after, 'True')];
}

/** An `expect` is met if it is so at about its time. */
function unmetExpects({ history, log }: Stage, { timeline }: Scenario, end: number): string[] {
  let time = 0;
  return timeline.flatMap(({ at, action }) => {
    time = at ?? time;
    if (action.type !== 'expect' || time > end) return [];
    const outcomes = [0, 2, -2, 5, -5, -10].map((shift) =>
      unmet(action.expectation, history, log, time + shift * SECOND),
    );
    return outcomes.every(Boolean) ? `at ${formatDuration(time)}, ${outcomes[0]}` : [];
  });
}

function storyOf({ history, log }: Stage): string {
  const changes = [...history.versions].flatMap(([key, versions]) =>
    versions.map(({ at, object }) => {
      const ready = conditionOf(object, 'Ready');
      const state = ready ? `Ready=${ready.status} ${ready.reason} ${ready.message}` : '';
      return { at, text: `${key}: ${object ? `generation ${object.metadata.generation ?? '-'} ${state}` : 'gone'}` };
    }),
  );
  const lines = log.map(({ at, object, message, error }) => ({ at, text: `${object} logs: ${message} ${error}` }));
  return [...changes.filter(({ text }, index) => text !== changes[index - 1]?.text), ...lines]
    .filter(({ at }) => at >= 0)
    .sort((a, b) => a.at - b.at)
    .map(({ at, text }) => `${(at / SECOND).toFixed(2).padStart(7)} ${text}\n`)
    .join('');
}

export async function measure(
  stage: Stage,
  given: Scenario,
  { refusals, stepTimes }: Played,
  end: number,
): Promise<Measurement> {
  const from = Math.max(0, ...stepTimes);
  const quietFrom = from + 10 * SECOND;
  const states = keysToCompare(stage, given).map((key) => [key, statesOf(stage.history, key, end)] as const);
  const failed = stage.log.filter(
    ({ at, message, error }) =>
      message === 'Reconciler error' && at > quietFrom && at <= end && !error.includes('has been modified'),
  );
  return {
    ...{ end, quietFrom },
    violations: await violations(stage, { from, to: end }),
    objects: states.map(([, ofObject]) => momentsOf(ofObject, end)),
    recoveries: states.flatMap(([key, ofObject]) => recoveryIn(key, ofObject, stepTimes, end)),
    failures: new Map(states.map(([key]) => [key, failed.filter(({ object }) => object === key).map(({ at }) => at)])),
    refusals: refusals.map((ofStep) => ofStep.map((text) => text && (stableParts(text)[0] ?? 'refused'))),
    unmet: unmetExpects(stage, given, end),
    latency: Math.max(
      stage.cluster.latency.worstSince(stage.start),
      ...[...stage.remotes.values()].map(({ slowest }) => slowest),
    ),
    faults: [...stage.faults, ...[...stage.leases.values()].flatMap(({ controller }) => controller.crash ?? [])],
    story: storyOf(stage),
  };
}
