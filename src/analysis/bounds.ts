import { FAULT_LIMITS } from '../../model/runtime/faults.js';
import { FAULT_KINDS, type FaultBudgets } from '../../model/world/scenario.js';
import { formatDuration } from '../engine/duration.js';
import type { Result } from '../report/report.js';

function describeFaults(budgets: FaultBudgets): string {
  const limits: Partial<Record<string, number>> = FAULT_LIMITS;
  const parts = [...FAULT_KINDS, 'any' as const].flatMap((kind) => {
    const limit = limits[kind];
    const lasting = limit ? ` (each up to ${formatDuration(limit)})` : '';
    return budgets[kind] ? [`${budgets[kind]} ${kind === 'any' ? 'of any kind' : kind}${lasting}`] : [];
  });
  return parts.length > 0 ? `${parts.join(', ')}, at any moment` : 'none';
}

/** The orders that some slice's search left out. */
export interface Narrowing {
  takesReconcilesWhole: boolean;
  hurriesSources: boolean;
}

function describeOrders(narrowing: Narrowing | undefined): string {
  if (!narrowing?.takesReconcilesWhole)
    return 'every order of the steps of an instant, and every phase of an idle timer';
  const hurried = narrowing.hurriesSources
    ? '. A source that more than four objects of a slice read is fetched as soon as it is applied'
    : '';
  return `every order of whole reconciles, each running until it ends or waits, on caches that are up to date; and every phase of an idle timer${hurried}`;
}

/** What a verdict covers. */
export function boundsOf(mode: Result['mode'], faults: FaultBudgets, narrowing?: Narrowing): Result['bounds'] {
  const time = 'calls and cache updates take no time, and there is no jitter';
  if (mode === 'fuzz')
    return { orders: 'random orders, delays and user actions', time, faults: describeFaults(faults) };
  if (mode !== 'check') return { orders: 'one run, until its state repeats', time };
  return { orders: describeOrders(narrowing), time, faults: describeFaults(faults) };
}
