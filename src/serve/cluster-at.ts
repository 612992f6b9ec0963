import { installedCrds } from '../../model/kubernetes/cluster/installed-kinds.js';
import { NOW, storedKeys, storedObject } from '../../model/kubernetes/cluster/stored-object.js';
import type { KubeObject } from '../../model/kubernetes/object.js';
import type { Scenario } from '../../model/world/scenario.js';
import { ClusterSystem } from '../analysis/cluster-system.js';
import { Budget } from '../engine/budget.js';
import { simulation } from '../engine/checker.js';
import { withPlainCounters } from '../engine/counters.js';
import { formatDuration } from '../engine/duration.js';
import { LimitReached } from '../engine/errors.js';
import { follow } from '../engine/run/follow.js';
import type { Simulation } from '../engine/run/simulation.js';
import { Runtime } from '../engine/step/runtime.js';
import type { Settled } from '../engine/step/space.js';
import type { View } from '../engine/system.js';
import { InputError } from '../scenario/input-error.js';
import { maskerOf, maskingErrors } from '../secrets/masker.js';
import { replacer } from '../secrets/placeholders.js';

export interface ClusterContents {
  readonly crds: readonly KubeObject[];
  readonly objects: readonly KubeObject[];
}

/** The model keeps time out of objects and numbers each key's uids from 1; clients need dates and distinct uids. */
function asReal(object: KubeObject, started: string): KubeObject {
  const text = JSON.stringify(object)
    .replaceAll(NOW, started)
    .replace(/uid-(\d{4})(\d{12})/g, '00000000-0000-4000-$1-$2');
  return withPlainCounters<KubeObject>(JSON.parse(text));
}

/** A saved schedule is followed to its loop, and a later time is then looked up within that loop. */
function scheduledState(simulated: Simulation, system: ClusterSystem, time: number): Settled {
  const { instants, loopFrom, period, last } = follow(simulated, system.boot(), system.scenario.schedule).run;
  const start = instants[loopFrom]?.at ?? time;
  const within = period > 0 && time > start ? start + ((time - start) % period) : time;
  const index = instants.findLastIndex(({ at, outcome }) => at <= within && outcome);
  const latest = instants[index];
  if (!latest || !instants[index + 1]?.laps) return latest?.outcome?.settled ?? last;
  const inJump = simulated.forkAfter(latest);
  inJump.runUntil(within);
  return inJump.settled;
}

function viewAt(system: ClusterSystem, time: number): View {
  const simulated = simulation(new Runtime(system, { counters: 'real' }), new Budget());
  const tooLate = (why: string): InputError => new InputError(`${why}; choose an earlier time`, { file: '--at' });
  try {
    if (system.scenario.schedule) return simulated.space.view(scheduledState(simulated, system, time).state);
    simulated.impose('boot', system.boot());
    simulated.runUntil(time);
  } catch (error) {
    throw error instanceof LimitReached ? tooLate('the run is too long') : error;
  }
  if (simulated.settled.livelock) throw tooLate(`the controllers never settle at ${formatDuration(simulated.now)}`);
  return simulated.space.view(simulated.settled.state);
}

/** The objects that a replay of the scenario has at a time, as though it had started that long ago. Secrets are replaced. */
export function clusterAt(scenario: Scenario, time: number): ClusterContents {
  if (scenario.processes?.length)
    throw new InputError('serve does not run real programs; use replay or fuzz', scenario);
  const system = new ClusterSystem(scenario);
  const tx = maskingErrors(scenario, () => viewAt(system, time));
  const started = `${new Date(Date.now() - time).toISOString().slice(0, 19)}Z`;
  const withoutSecrets = replacer(maskerOf(scenario));
  const objects = storedKeys(tx).flatMap((key) => storedObject(tx, key) ?? []);
  return {
    crds: installedCrds({ tx, world: system.world }),
    objects: objects.map((object) => withoutSecrets(asReal(object, started))),
  };
}
