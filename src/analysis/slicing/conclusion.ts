import { displayKey, type ObjectKey } from '../../../model/kubernetes/object.js';
import type { Scenario } from '../../../model/world/scenario.js';
import type { Proof } from '../../engine/checker.js';
import { shallower } from '../../report/depth.js';
import { faultCount } from '../bounds.js';
import { ALL, describeOrders, describePlan, type Plan, type Task, tasksFor } from '../plan.js';
import type { ResultBuilder } from '../result-builder.js';
import type { Allowance } from './allowances.js';
import type { Ledger } from './ledger.js';
import { nameOf } from './slice-searcher.js';
import type { Slices } from './slices.js';

const MOST_REASONS = 3;
const STOPPED = 'the search for more findings was kept brief; with --max-states it goes on';
const UNFINISHED = 'the default order, and some others; no search of them all was finished';
const UNSEARCHED = 'not every object was searched';

/** Why the result is incomplete, for as long as no wider or deeper search makes up for the task. */
export interface Shortfall {
  readonly task: Task;
  readonly reasons: readonly string[];
}

export function shortfallOf(task: Task, proof: Proof, allowance: Allowance, scenario: Scenario): Shortfall {
  const { limit, inconclusiveReasons } = proof;
  if (limit !== 'states' && limit !== 'time' && limit !== 'memory') return { task, reasons: inconclusiveReasons };
  if (limit === 'states' && allowance.lowered === 'by a finding') return { task, reasons: [STOPPED] };
  const advice = [
    limit !== 'memory' && `raise ${limit === 'time' ? '--timeout' : '--max-states'}`,
    task.interruptions > 0 && 'ask for fewer --interruptions',
    faultCount(scenario.faults) > 0 && !task.isFaultless && 'allow fewer faults',
    scenario.timeline.some(({ latest }) => latest !== undefined) && 'narrow the windows',
  ].filter(Boolean);
  const reached = limit === 'states' ? `its limit of ${allowance.states} states` : `the ${limit} limit`;
  const reason = `the search of ${nameOf(task)} reached ${reached}; ${advice.join(', or ') || 'check fewer objects'}`;
  return { task, reasons: [reason] };
}

interface Searches {
  readonly plan: Plan;
  readonly slices: Slices;
  readonly ledger: Ledger;
  /** The objects that were to be searched here. */
  readonly objects: readonly ObjectKey[];
  readonly shortfalls: readonly Shortfall[];
}

/** Says how deep each object was proved, and why any was not. */
export function conclude(results: ResultBuilder, { plan, slices, ledger, objects, shortfalls }: Searches): void {
  // In an order that was not searched, any reconcile of a user's could reach any other object.
  const isReachedByAll = (level: number): boolean =>
    !slices.own || objects.every((key) => tasksFor(plan, slices, key, level).every((task) => ledger.covering(task)));
  const levels = [...new Set(ledger.entries.map(({ interruptions }) => interruptions))]
    .filter(isReachedByAll)
    .sort((a, b) => b - a);
  const proofs = objects.map((key) => {
    const owed = levels.map((level) => tasksFor(plan, slices, key, level));
    return { key, tasks: owed.find((tasks) => tasks.every((task) => ledger.covering(task))) ?? [] };
  });
  const unmet = shortfalls.filter(({ task }) => !ledger.covering(task));
  const isOpen = ({ key, tasks: [task] }: (typeof proofs)[number]): boolean =>
    !task ||
    task.interruptions < (plan.asked ?? 0) ||
    unmet.some((each) => each.task.slice.includes(key) && each.task.interruptions > task.interruptions);
  const open = proofs.filter(isOpen).map(({ key }) => key);
  const reasons = [...new Set(unmet.flatMap((each) => each.reasons))].slice(0, MOST_REASONS);
  for (const reason of reasons.length > 0 || open.length === 0 ? reasons : [results.fails ? STOPPED : UNSEARCHED])
    results.inconclusiveReasons.add(reason);
  const tasks = proofs.flatMap((proof) => proof.tasks);
  if (tasks.length > 0) results.bounds.orders = describeOrders(plan, tasks);
  else if (results.stats.runs || results.stats.states > 0) results.bounds.orders = UNFINISHED;
  results.bounds.plan = describePlan(plan);
  const depths = proofs.flatMap(({ key, tasks: [task] }) =>
    task ? [[key ? displayKey(key) : 'cluster', task.interruptions === ALL ? 'all' : task.interruptions] as const] : [],
  );
  results.depth = shallower(results.depth, { faults: plan.faults, objects: Object.fromEntries(depths) });
  if (open.length === 0) return;
  const names = (keys: readonly ObjectKey[]): string[] => keys.filter(Boolean).map(displayKey);
  results.coverage = { proved: names(objects.filter((key) => !open.includes(key))), sampled: names(open) };
}
