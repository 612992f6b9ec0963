import type { KubeObject, ObjectKey } from '../../model/kubernetes/object.js';
import { isFact } from '../../model/runtime/facts.js';
import type { Scenario } from '../../model/world/scenario.js';
import { analyse } from '../analysis/analyse.js';
import { ClusterSystem } from '../analysis/cluster-system.js';
import type { AnalysisOptions } from '../analysis/options.js';
import { Budget } from '../engine/budget.js';
import { simulation } from '../engine/checker.js';
import { groupBy } from '../engine/collections.js';
import { withPlainCounters } from '../engine/counters.js';
import { LimitReached, ModelMistake } from '../engine/errors.js';
import type { RunInstant } from '../engine/run/simulation.js';
import { Runtime } from '../engine/step/runtime.js';
import type { Result } from '../report/report.js';
import { InputError } from '../scenario/input-error.js';

export interface Logged {
  readonly time: number;
  readonly object?: ObjectKey;
  readonly actor: string;
  readonly failed: boolean;
  readonly message: string;
  readonly error?: string;
}

/** A simulated cluster once an instant has settled. */
export interface Moment {
  readonly time: number;
  readonly objects: ReadonlyMap<ObjectKey, KubeObject>;
  /** What was logged about each object in its latest reconcile. */
  readonly lastLogged: ReadonlyMap<ObjectKey, readonly Logged[]>;
}

/** What somebody watching a simulated cluster could have seen. */
export interface WatchedRun {
  readonly moments: readonly Moment[];
  readonly logs: readonly Logged[];
  readonly audits: readonly string[];
  /** The `kubectl get` commands that reached another resource than the one meant. */
  readonly strayLookups: number;
  readonly deleted: readonly ObjectKey[];
}

export interface Simulator {
  /** Undefined if the models refuse the scenario, as they may one that was put together from fragments. */
  watch(scenario: Scenario, until: number): WatchedRun | undefined;
  /** The findings of a replay. */
  judge(scenario: Scenario, options: Pick<AnalysisOptions, 'remedies' | 'treatments'>): Result;
}

/** The simulator that runs the real models. */
export const onModels = (timeout: number): Simulator => ({
  watch: watchRun,
  judge: (scenario, options) => analyse(scenario, 'replay', { ...options, timeout }).result,
});

/** Runs a scenario in the default order up to a time, and keeps what a user could have seen of it. */
export function watchRun(scenario: Scenario, until: number): WatchedRun | undefined {
  try {
    const system = new ClusterSystem(scenario);
    const simulated = simulation(new Runtime(system, { counters: 'ranks' }), new Budget());
    simulated.impose('boot', system.boot());
    simulated.runUntil(until);
    return seenIn(simulated.instants);
  } catch (error) {
    if ([LimitReached, InputError, ModelMistake].some((refusal) => error instanceof refusal)) return undefined;
    throw error;
  }
}

export function seenIn(instants: readonly RunInstant[]): WatchedRun {
  const [moments, logs, deleted]: [Moment[], Logged[], ObjectKey[]] = [[], [], []];
  const audits = new Set<string>();
  let strayLookups = 0;
  const objects = new Map<ObjectKey, KubeObject>();
  const lastLogged = new Map<ObjectKey, readonly Logged[]>();
  for (const { at: time, steps, idle } of instants) {
    const logged: Logged[] = [];
    let changed = false;
    for (const fact of steps.flatMap(({ move }) => move.facts)) {
      if (isFact(fact, 'write') && !idle) {
        changed = true;
        if (fact.after) objects.set(fact.object, fact.after);
        else if (objects.delete(fact.object)) deleted.push(fact.object);
      } else if (isFact(fact, 'log')) {
        const { by: object, actor, level, message, error } = withPlainCounters(fact);
        logged.push({ time, object, actor, failed: level === 'error', message, error });
      } else if (isFact(fact, 'audit')) audits.add(fact.text);
      else if (isFact(fact, 'lookup') && !fact.resolved) strayLookups++;
    }
    for (const [key, lines] of groupBy(logged, ({ object }) => object)) {
      if (key === undefined) continue;
      changed ||= wordsOf(lines) !== wordsOf(lastLogged.get(key) ?? []);
      lastLogged.set(key, lines);
    }
    logs.push(...logged);
    if (changed) moments.push({ time, objects: new Map(objects), lastLogged: new Map(lastLogged) });
  }
  return { moments, logs, audits: [...audits], strayLookups, deleted };
}

const wordsOf = (lines: readonly Logged[]): string => lines.map(({ message, error }) => message + error).join();
