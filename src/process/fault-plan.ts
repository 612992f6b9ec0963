// The faults that fuzz tries, from what the program did in a run without any.
import fc from 'fast-check';
import { displayKey, parseKey } from '../../model/kubernetes/object.js';
import { afterSpending, allows } from '../../model/runtime/faults.js';
import type { InjectedFault, Injection } from '../../model/world/programs.js';
import type { FaultBudgets, FaultKind } from '../../model/world/scenario.js';
import { faultCount } from '../analysis/bounds.js';
import type { Norm, Snapshot } from './end-state.js';
import { matches } from './injector.js';
import type { RunRecord } from './run.js';
import { BACKGROUND_KINDS } from './substance.js';

/** The budget that each draws on, in the order in which they are tried. */
export const BUDGET_OF: Readonly<Record<Injection, FaultKind>> = {
  kill: 'restart',
  stall: 'stall',
  staleList: 'staleList',
  timeout: 'apiError',
  skip: 'stall',
  fail: 'apiError',
};

type Place = Pick<InjectedFault, 'process' | 'step' | 'request' | 'nth'>;

export interface FaultPlan {
  /** Each is tried alone. */
  readonly singles: readonly InjectedFault[];
  /** Random runs draw from these as well. */
  readonly others: readonly InjectedFault[];
}

export function planFaults(run: RunRecord, norm: Norm, budgets: FaultBudgets): FaultPlan {
  const [singles, others]: [InjectedFault[], InjectedFault[]] = [[], []];
  const end = run.snapshots.at(-1) as Snapshot;
  const stepsAfter = (step: number): number =>
    run.steps.length - 1 - run.steps.findIndex(({ number }) => number === step);
  const lasting = (lasts: number) => (lasts > 0 ? { lasts } : {});

  /** `changed` are the kinds that the request or the step changes, whose watches matter most. */
  const addCacheFaults = (place: Place, changed: ReadonlySet<string>): void => {
    const { watched = [], acceptsStaleLists } = run.programs.get(place.process) ?? {};
    const left = stepsAfter(place.step);
    for (const watch of watched.filter((kind) => !BACKGROUND_KINDS.includes(kind))) {
      const first = changed.has(watch) ? singles : others;
      first.push({ fault: 'stall', ...place, watch });
      (place.request ? others : first).push({ fault: 'skip', ...place, watch, ...lasting(Math.min(left, 1)) });
      if (left > 0) (place.request ? others : first).push({ fault: 'stall', ...place, watch, lasts: 1 });
    }
    for (let lasts = 0; acceptsStaleLists && lasts <= left; lasts++)
      (lasts === left ? singles : others).push({ fault: 'staleList', ...place, ...lasting(lasts) });
  };

  for (const [at, { process, step, key, isWrite, request: named }] of run.calls.entries()) {
    const request = named.replace(displayKey(key), () => displayKey(norm.pattern(key, end)));
    const alike = run.calls
      .slice(0, at + 1)
      .filter((call) => call.process === process && call.step === step && matches(request, call.request));
    const place = { process, step, request, ...(alike.length > 1 && { nth: alike.length }) };
    singles.push({ fault: 'fail', ...place });
    if (!isWrite) continue;
    singles.push({ fault: 'kill', ...place }, { fault: 'timeout', ...place });
    addCacheFaults(place, new Set([parseKey(key).groupKind]));
  }
  for (const [at, { number, kinds }] of run.steps.entries()) {
    if (run.steps.findIndex((step) => step.number === number) < at) continue;
    for (const process of run.programs.keys()) addCacheFaults({ process, step: number }, kinds);
  }
  const order = Object.keys(BUDGET_OF);
  const allowed = (faults: InjectedFault[]): InjectedFault[] =>
    faults
      .filter(({ fault }) => allows(budgets, BUDGET_OF[fault]))
      .sort((a, b) => order.indexOf(a.fault) - order.indexOf(b.fault));
  return { singles: allowed(singles), others: allowed(others) };
}

/** The faults of each random run. No two are alike, and none is a single fault that has been tried. */
export function drawFaults(
  { singles, others }: FaultPlan,
  budgets: FaultBudgets,
  runs: number,
  seed: number,
): InjectedFault[][] {
  const all = [...singles, ...others];
  if (all.length === 0 || runs <= 0) return [];
  const maxLength = Math.min(faultCount(budgets), all.length);
  const drawn = new Map(singles.map((fault) => [JSON.stringify([fault]), [fault]]));
  const tried = drawn.size;
  for (const faults of fc.sample(fc.shuffledSubarray(all, { minLength: 1, maxLength }), {
    seed,
    numRuns: 10 * runs,
    unbiased: true,
  })) {
    let left = budgets;
    const affordable = faults.filter(({ fault }) => {
      const isAllowed = allows(left, BUDGET_OF[fault]);
      if (isAllowed) left = afterSpending(left, BUDGET_OF[fault]);
      return isAllowed;
    });
    affordable.sort((a, b) => a.step - b.step || all.indexOf(a) - all.indexOf(b));
    drawn.set(JSON.stringify(affordable), affordable);
  }
  return [...drawn.values()].slice(tried, tried + runs);
}
