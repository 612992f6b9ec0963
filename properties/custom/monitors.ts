import { setup } from 'xstate';
import { formatDuration } from '../../src/engine/duration.js';
import type { Component, Fact, Judgement, Property, Transaction, View } from '../../src/engine/system.js';

/** The fact in which a monitor passes its judgement. */
export const JUDGED = 'judgement';

export const judgementsOn =
  (property: string) =>
  (fact: Fact): Judgement[] =>
    fact.kind === JUDGED && fact.property === property ? [fact as unknown as Judgement] : [];

/** The family of monitors for `leadsTo`: one is awake for each subject that waits for its consequence. */
export const OBLIGATION = 'obligation';

const obligationMachine = setup({
  types: { context: {} as { readonly within?: number }, input: {} as { readonly within?: number } },
  guards: { hasDeadline: ({ context }) => context.within !== undefined },
  // What happens at the deadline itself is in time.
  delays: { deadline: ({ context }) => (context.within ?? 0) + 1 },
}).createMachine({
  id: 'obligation',
  context: ({ input }) => ({ ...input }),
  initial: 'opening',
  states: {
    opening: { always: [{ guard: 'hasDeadline', target: 'timed' }, { target: 'open' }] },
    open: {},
    timed: { after: { deadline: 'late' } },
    late: {},
  },
});

/** With `finish`, the engine counts it as awake even in its first state. */
export const obligationComponent: Component = { machine: obligationMachine, input: {}, finish: () => {} };

interface Obliged {
  readonly name: string;
  readonly within?: number;
}

const prefixOf = ({ name }: Obliged): string => `${OBLIGATION} ${name} `;

export function waitingSubjects(view: View, property: Obliged): string[] {
  return view.list(prefixOf(property)).map((at) => at.slice(prefixOf(property).length));
}

/** The clock runs from the first time that the condition was true. */
export function oblige(tx: Transaction, property: Obliged, subject: string): void {
  if (tx.isAwake(prefixOf(property) + subject)) return;
  tx.start(prefixOf(property) + subject, { within: property.within });
}

export function release(tx: Transaction, property: Obliged, subject: string): void {
  tx.reset(prefixOf(property) + subject);
  tx.note({ kind: 'met', property: property.name, subject });
}

/** `describe` says what a subject waits for, in a sentence without its end. */
export function judgingObligations(property: Obliged, describe: (subject: string) => string): Property {
  const { name, within } = property;
  const judge = (view: View): Judgement[] =>
    waitingSubjects(view, property).map((subject) => {
      if (within === undefined) return { subject, status: 'busy', detail: `${describe(subject)} never does.` };
      const isLate = view.peek(prefixOf(property) + subject).value === 'late';
      const detail = `${describe(subject)} does not within ${formatDuration(within)}.`;
      return { subject, status: isLate ? 'bad' : 'ok', detail };
    });
  return {
    name,
    mode: within === undefined ? 'eventually-always' : 'always',
    judge,
    everyStep: within !== undefined,
    judgeFact: (fact) =>
      fact.kind === 'met' && fact.property === name ? [{ subject: String(fact.subject), status: 'ok' }] : [],
  };
}
