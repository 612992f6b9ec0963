import { setup } from 'xstate';
import type { World } from '../model/runtime/definition.js';
import { isFact } from '../model/runtime/facts.js';
import { singleStepsAreOver } from '../model/world/timeline.js';
import { formatDuration, MINUTE } from '../src/engine/duration.js';
import type { BuiltInProperty } from './built-in.js';
import { judgeReadiness } from './readiness.js';

const NAME = 'recovers-within';
const DEADLINE = 'deadline recovery';
const DEFAULT_LIMIT = 15 * MINUTE;

const deadlineMachine = setup({
  types: { context: {} as { limit: number }, input: {} as number },
  delays: { limit: ({ context }) => context.limit },
}).createMachine({
  id: 'deadline',
  context: ({ input }) => ({ limit: input }),
  initial: 'running',
  states: { running: { after: { limit: 'passed' } }, passed: {} },
});

function limitIn({ scenario }: World): number {
  const limit = scenario.properties[NAME];
  return typeof limit === 'number' ? limit : DEFAULT_LIMIT;
}

/** Each object is Ready this soon after the last single step or fault. */
export const recoversWithin: BuiltInProperty = {
  name: NAME,
  monitor: {
    families: { deadline: { component: (_, world) => ({ machine: deadlineMachine, input: limitIn(world) }) } },
    boot: ({ tx }) => tx.start(DEADLINE),
    onFact: (fact, { tx }) => {
      if (isFact(fact, 'disturbed')) tx.start(DEADLINE);
    },
  },
  judging: (world) => ({
    mode: 'always',
    judge: (tx) => {
      const disturbed = tx.list('fault ').length > 0 || tx.list('process ').some((at) => tx.peek(at).value === 'down');
      if (tx.peek(DEADLINE).value !== 'passed' || disturbed || !singleStepsAreOver(tx)) return [];
      const late = `${formatDuration(limitIn(world))} after the last step,`;
      return judgeReadiness({ tx, world }).map(({ subject, status, detail }) =>
        status === 'ok' ? { subject, status } : { subject, status: 'bad', detail: `${late} ${detail}` },
      );
    },
  }),
};
