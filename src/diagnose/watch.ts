import type { KubeObject, ObjectKey } from '../../model/kubernetes/object.js';
import { isFact } from '../../model/runtime/facts.js';
import type { Scenario } from '../../model/world/scenario.js';
import { ClusterSystem } from '../analysis/cluster-system.js';
import { Budget } from '../engine/budget.js';
import { simulation } from '../engine/checker.js';
import { withPlainCounters } from '../engine/counters.js';
import { LimitReached, ModelMistake } from '../engine/errors.js';
import type { RunInstant } from '../engine/run/simulation.js';
import { Runtime } from '../engine/step/runtime.js';
import { InputError } from '../scenario/input-error.js';
import type { Logged, Moment, Run } from './rebuild/run.js';

/** Runs a scenario in the default order up to a time, and keeps what a user could have seen of it. */
export function watch(scenario: Scenario, until: number): Run | undefined {
  try {
    const system = new ClusterSystem(scenario);
    const simulated = simulation(new Runtime(system, { counters: 'ranks' }), new Budget());
    simulated.impose('boot', system.boot());
    simulated.runUntil(until);
    return seenIn(simulated.instants);
  } catch (error) {
    if (error instanceof LimitReached || error instanceof InputError || error instanceof ModelMistake) {
      return undefined;
    }
    throw error;
  }
}

export function seenIn(instants: readonly RunInstant[]): Run {
  const run = {
    moments: [] as Moment[],
    logs: [] as Logged[],
    audits: new Set<string>(),
    strayLookups: 0,
    deleted: [] as ObjectKey[],
  };
  const objects = new Map<ObjectKey, KubeObject>();
  const lastLogged = new Map<ObjectKey, readonly Logged[]>();
  for (const { at: time, steps, idle } of instants) {
    const logged: Logged[] = [];
    let changed = false;
    for (const fact of steps.flatMap(({ move }) => move.facts)) {
      if (isFact(fact, 'write') && !idle) {
        changed = true;
        if (fact.after) objects.set(fact.object, fact.after);
        else if (objects.delete(fact.object)) run.deleted.push(fact.object);
      } else if (isFact(fact, 'log')) {
        const { by: object, actor, level, message, error } = withPlainCounters(fact);
        logged.push({ time, object, actor, failed: level === 'error', message, error });
      } else if (isFact(fact, 'audit')) run.audits.add(fact.text);
      else if (isFact(fact, 'lookup') && !fact.resolved) run.strayLookups++;
    }
    for (const key of new Set(logged.flatMap(({ object }) => object ?? []))) {
      const lines = logged.filter(({ object }) => object === key);
      changed ||= wordsOf(lines) !== wordsOf(lastLogged.get(key) ?? []);
      lastLogged.set(key, lines);
    }
    run.logs.push(...logged);
    if (changed) run.moments.push({ time, objects: new Map(objects), lastLogged: new Map(lastLogged) });
  }
  return { ...run, audits: [...run.audits] };
}

const wordsOf = (lines: readonly Logged[]): string => lines.map(({ message, error }) => message + error).join();
