import { FAULT_LIMITS } from '../../model/runtime/faults.js';
import { FAULT_KINDS, type FaultBudgets } from '../../model/world/scenario.js';
import { formatDuration } from '../engine/duration.js';

export const faultCount = (budgets: FaultBudgets): number =>
  Object.values(budgets).reduce((sum, count) => sum + count, 0);

export function describeFaults(budgets: FaultBudgets): string {
  const limits: Partial<Record<string, number>> = FAULT_LIMITS;
  const parts = [...FAULT_KINDS, 'any' as const].flatMap((kind) => {
    const limit = limits[kind];
    const lasting = limit ? ` (each up to ${formatDuration(limit)})` : '';
    return budgets[kind] ? [`${budgets[kind]} ${kind === 'any' ? 'of any kind' : kind}${lasting}`] : [];
  });
  return parts.length > 0 ? `${parts.join(', ')}, at any moment` : 'none';
}
