import { assign, raise, setup } from 'xstate';
import { memoize } from '../../src/engine/collections.js';
import { MINUTE, SECOND } from '../../src/engine/duration.js';
import type { Address, System, Transaction, View } from '../../src/engine/system.js';
import type { FaultBudgets, FaultKind } from '../world/scenario.js';
import type { Cluster, World } from './definition.js';
import { note } from './facts.js';

/** A lasting fault ends at any moment from a second up to this. These bounds are assumptions. */
export const FAULT_LIMITS = { slowCall: MINUTE, stall: 5 * MINUTE, outage: 5 * MINUTE, pause: MINUTE } as const;
type LastingFault = keyof typeof FAULT_LIMITS;

export const BUDGET: Address = 'faults left';

export const faultsLeft = (view: View): FaultBudgets => view.peek<FaultBudgets>(BUDGET).context;

export const ALLOWANCE: System['allowance'] = {
  at: BUDGET,
  isSpent: memoize(({ context }) => !Object.values(context).some(Boolean)),
};

export function afterSpending(budgets: FaultBudgets, kind: FaultKind): FaultBudgets {
  const from = budgets[kind] ? kind : 'any';
  return { ...budgets, [from]: (budgets[from] ?? 0) - 1 };
}

export const budgetMachine = setup({
  types: { context: {} as FaultBudgets, input: {} as FaultBudgets, events: {} as { type: 'spend'; kind: FaultKind } },
}).createMachine({
  id: 'faultBudget',
  context: ({ input }) => ({ ...input }),
  on: { spend: { actions: assign(({ context, event }) => afterSpending(context, event.kind)) } },
});

/** How long a fault may last. */
export type Span = { readonly least: number; readonly most: number };

export const lastingFaultMachine = setup({
  types: { input: {} as Span, context: {} as Span, events: {} as { type: 'end'; slack: number } },
}).createMachine({
  id: 'lastingFault',
  context: ({ input }) => ({ ...input }),
  initial: 'lasting',
  states: {
    lasting: {
      entry: raise(({ context }) => ({ type: 'end', slack: context.most - context.least }), {
        id: 'end',
        delay: ({ context }) => context.least,
      }),
      on: { end: 'over' },
    },
    over: { type: 'final' },
  },
});

export const allows = (budgets: FaultBudgets, kind: FaultKind): boolean => Boolean(budgets[kind] || budgets.any);
export const isPossible = (world: World, kind: FaultKind): boolean => allows(world.scenario.faults, kind);

/** Lets the search inject the fault here, in one of these ways, while the budget lasts. */
export function injected<Way extends string>(
  { tx, world }: Cluster,
  kind: FaultKind,
  ways: readonly Way[],
): Way | undefined {
  if (!isPossible(world, kind) || !tx.wantsOptional() || !allows(faultsLeft(tx), kind)) return undefined;
  const way = tx.choose(['no fault', ...ways]);
  if (way === 'no fault') return undefined;
  spend(tx, kind);
  return way;
}

export function spend(tx: Transaction, kind: FaultKind): void {
  tx.markOptional();
  tx.send(BUDGET, { type: 'spend', kind });
  note(tx, { kind: 'disturbed' });
}

export function beginLasting(tx: Transaction, kind: LastingFault, target: string, span?: Span): void {
  tx.start(`fault ${kind} ${target}`, span ?? { least: SECOND, most: FAULT_LIMITS[kind] });
}

export function isFaultActive(view: View, world: World, kind: LastingFault, target: string): boolean {
  return isPossible(world, kind) && view.isAwake(`fault ${kind} ${target}`);
}
