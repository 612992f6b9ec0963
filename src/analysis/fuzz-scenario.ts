import { displayKey } from '../../model/kubernetes/object.js';
import { describeAction } from '../../model/world/describe-action.js';
import type { Scenario, TimelineStep } from '../../model/world/scenario.js';
import { disturbed, type UserAction, userActions } from '../../properties/disturbances.js';
import { formatDuration } from '../engine/duration.js';
import { DEFAULT_RUNS, fuzzRuns } from '../engine/fuzz.js';
import type { Boot } from '../engine/system.js';
import type { TraceStep } from '../report/report.js';
import type { Investigation } from './investigation.js';

const RUNS_PER_UPDATE = 25;

const startOf = ({ steps: [first], delays }: UserAction): number => first?.at ?? delays?.by ?? 0;

function stepOf(action: UserAction): TraceStep {
  const {
    name,
    steps: [first],
    delays,
    summary,
  } = action;
  const late = delays && `creates ${displayKey(delays.secret)} ${formatDuration(delays.by)} late`;
  return {
    time: formatDuration(startOf(action)),
    label: name,
    actor: 'user',
    kind: 'action',
    text:
      late ??
      summary ??
      (first ? describeAction(first.action) : name) + (name === 'recreate' ? ', and it is made again' : ''),
    repeats: first?.every ? { every: formatDuration(first.every) } : undefined,
  };
}

const faultCount = ({ faults }: Scenario): number => Object.values(faults).reduce((sum, count) => sum + count, 0);

export function fuzzScenario(investigation: Investigation): void {
  const { system, prover, ledger, options } = investigation;
  const { scenario } = system;
  const { seed = Math.floor(Math.random() * 2 ** 31), runs = DEFAULT_RUNS, shard = { index: 0, count: 1 } } = options;
  ledger.seed = seed;
  const boots = new Map<string, Boot>();
  const ids = new Map<UserAction, number>();
  const bootOf = (actions: readonly UserAction[]): Boot => {
    const key = actions.map((action) => ids.get(action) ?? ids.set(action, ids.size).size - 1).join();
    const boot = boots.get(key) ?? system.boot({ timeline: disturbed(scenario.timeline, actions) });
    boots.set(key, boot);
    return boot;
  };
  let made = 0;
  investigation.runByDefault();
  const fuzzed = fuzzRuns(prover, system.boot(), {
    seed: seed + shard.index,
    runs: Math.ceil(runs / shard.count),
    faults: faultCount(scenario),
    inputs: userActions(scenario),
    bootOf,
    onRun: () => ++made % RUNS_PER_UPDATE === 0 && options.onProgress?.(`${made} runs`),
    shown: ledger.shown,
    counts: (violation, actions) => investigation.counts(violation, disturbed(scenario.timeline, actions)),
    onWitness: (witness, actions) =>
      investigation.add({
        witness,
        timeline: disturbed(scenario.timeline, actions),
        added: actions.toSorted((a, b) => startOf(a) - startOf(b)).map(stepOf),
      }),
  });
  ledger.stats.runs = fuzzed.runs;
  ledger.countJudged(fuzzed.judged);
  for (const doubt of fuzzed.doubts) ledger.doubts.add(doubt);
}

/** Random orders of what a search could not finish. The seed is fixed, as `check` always gives the same report. */
export function sample(investigation: Investigation, timeline: readonly TimelineStep[], runs: number): void {
  const { system, prover, ledger } = investigation;
  const boot = system.boot({ timeline });
  ledger.stats.runs = fuzzRuns(prover, boot, {
    seed: 0,
    runs,
    faults: faultCount(system.scenario),
    inputs: userActions({ ...system.scenario, disturb: [] }),
    bootOf: () => boot,
    shown: ledger.shown,
    counts: (violation) => investigation.counts(violation, timeline),
    onWitness: (witness) => investigation.add({ witness, timeline }),
  }).runs;
}
