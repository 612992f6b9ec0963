import { Budget } from '../engine/budget.js';
import { LimitReached } from '../engine/errors.js';
import { searchPacked } from '../engine/packed/packed-search.js';
import { Prover } from '../engine/prove.js';
import type { Schedule } from '../engine/schedule.js';
import type { Result } from '../report/report.js';
import { type AnalysisOptions, DEFAULT_MAX_STATES } from './options.js';
import type { System } from './plain-definition.js';
import { PlainLedger } from './plain-ledger.js';
import { PlainSystem } from './plain-system.js';

export interface PlainOptions extends AnalysisOptions {
  /** For `replay`, in place of the default order. */
  readonly schedule?: Schedule;
}

interface Task {
  readonly system: PlainSystem;
  readonly prover: Prover;
  readonly ledger: PlainLedger;
  readonly options: PlainOptions;
}

/** Packed states cost a twentieth of the general search's, so many more of them are allowed. */
const DEFAULT_MAX_PACKED_STATES = 100 * DEFAULT_MAX_STATES;

/** False if the system needs the general search. */
function checkPacked({ system, prover, ledger, options }: Task): boolean {
  const budget = new Budget({ ...prover.limits, maxStates: options.maxStates ?? DEFAULT_MAX_PACKED_STATES });
  const packed = searchPacked(prover.fast, system.boot, Object.keys(system.definition.components), budget);
  if (!packed) return false;
  Object.assign(ledger.stats, { states: budget.states, transitions: budget.transitions });
  ledger.countJudged(packed.judged);
  for (const schedule of packed.schedules) {
    const witness = prover.confirm(system.boot, schedule);
    if (witness.violations.length === 0) ledger.doubts.add('a suspected violation could not be confirmed');
    ledger.add(witness);
  }
  if (packed.limit) ledger.doubts.add(prover.describe(packed.limit));
  return true;
}

function checkPlain(task: Task): void {
  if (checkPacked(task)) return;
  const { system, prover, ledger, options } = task;
  const budget = new Budget({ ...prover.limits, maxStates: options.maxStates ?? DEFAULT_MAX_STATES });
  const { doubts, searched } = prover.prove(system.boot, {
    budget,
    reduce: options.reduce ?? true,
    onWitness: (witness) => ledger.add(witness),
  });
  Object.assign(ledger.stats, { states: budget.states, transitions: budget.transitions });
  ledger.countJudged(searched?.judged ?? []);
  for (const doubt of doubts) ledger.doubts.add(doubt);
  // A deadline that is never reached is not thereby met.
  const caveats = system.definition.claims.some(({ within }) => within !== undefined) ? ledger.doubts : ledger.remarks;
  if (searched?.hot) caveats.add('in some runs the steps never end, so that no time passes and no timer fires');
}

function replayPlain({ system, prover, ledger, options }: Task): void {
  const witness = prover.confirm(system.boot, options.schedule);
  if (witness.strayed)
    ledger.remarks.add('the saved schedule does not fit this run, which went on in the default order');
  ledger.stats.transitions = witness.run.instants.reduce((sum, { steps }) => sum + steps.length, 0);
  ledger.add(witness);
}

async function fuzzPlain({ system, prover, ledger, options }: Task): Promise<void> {
  const [{ constant }, { DEFAULT_RUNS, fuzzRuns }] = await Promise.all([
    import('fast-check'),
    import('../engine/fuzz.js'),
  ]);
  const { seed = Math.floor(Math.random() * 2 ** 31), runs = DEFAULT_RUNS, shard = { index: 0, count: 1 } } = options;
  const offered = Object.values(system.definition.components).flatMap(({ may = [] }) => may).length;
  ledger.seed = seed;
  const fuzzed = fuzzRuns(prover, system.boot, {
    seed: seed + shard.index,
    runs: Math.ceil(runs / shard.count),
    faults: offered && Math.min(Math.max(2 * offered, 16), 60),
    inputs: constant(null),
    bootOf: () => system.boot,
    shown: ledger.shown,
    onWitness: (witness) => ledger.add(witness),
  });
  ledger.stats.runs = fuzzed.runs;
  ledger.countJudged(fuzzed.judged);
  for (const doubt of fuzzed.doubts) ledger.doubts.add(doubt);
}

/** As `analyse`, for a system of plain machines. `schedule` makes the first finding happen again. */
export async function analysePlain(
  definition: System,
  mode: 'check' | 'replay' | 'fuzz',
  options: PlainOptions = {},
): Promise<{ readonly result: Result; readonly schedule?: Schedule }> {
  const { timeout, onProgress, onResult } = options;
  const system = new PlainSystem(definition);
  const prover = new Prover(system, {
    deadline: timeout === undefined ? undefined : performance.now() + timeout,
    onProgress: onProgress && ((states) => onProgress(`${states} states`)),
  });
  const ledger = new PlainLedger(system, mode, (result) => onResult?.(result, false));
  try {
    await { check: checkPlain, replay: replayPlain, fuzz: fuzzPlain }[mode]({ system, prover, ledger, options });
  } catch (error) {
    if (!(error instanceof LimitReached)) throw error;
    ledger.doubts.add(prover.describe(error));
  }
  return { result: ledger.result(true), schedule: ledger.schedule };
}
