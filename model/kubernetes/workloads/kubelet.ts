// Source: kubernetes v1.34.3, pkg/kubelet/status/status_manager.go, which deletes a Pod once its containers have stopped.
import { createHash } from 'node:crypto';
import { raise, setup } from 'xstate';
import { SECOND } from '../../../src/engine/duration.js';
import { procedure } from '../../../src/engine/effects.js';
import type { JsonObject } from '../../../src/engine/json.js';
import type { Transaction } from '../../../src/engine/system.js';
import type { Cluster, Family } from '../../runtime/definition.js';
import type { FactOf } from '../../runtime/facts.js';
import { store } from '../cluster/server.js';
import type { ObjectKey } from '../object.js';

/** The containers stop at once, or at any moment of the grace period. */
const terminationMachine = setup({
  types: { context: {} as { grace: number }, input: {} as number, events: {} as { type: 'stopped'; slack: number } },
  actors: { signal: procedure((_: null, tx: Transaction) => tx.choose(['takes time', 'stops at once'])) },
}).createMachine({
  id: 'termination',
  context: ({ input }) => ({ grace: input }),
  initial: 'signalling',
  states: {
    signalling: {
      invoke: {
        src: 'signal',
        input: null,
        onDone: [{ guard: ({ event }) => event.output === 'takes time', target: 'stopping' }, { target: 'stopped' }],
      },
    },
    stopping: {
      entry: raise(({ context }) => ({ type: 'stopped', slack: context.grace - SECOND }), {
        id: 'stop',
        delay: SECOND,
      }),
      on: { stopped: 'stopped' },
    },
    stopped: { type: 'final' },
  },
});

export const terminations: Family = {
  component: (key, world) => ({
    machine: terminationMachine,
    input: SECOND,
    finish: (_, tx) =>
      void store({ tx, world }, { actor: 'kubelet' }, key, { verb: 'delete', body: { gracePeriodSeconds: 0 } }),
  }),
};

export function onPodWritten({ tx }: Cluster, { object, before, after }: FactOf<'write'>): void {
  const grace = after?.metadata.deletionGracePeriodSeconds;
  if (grace === before?.metadata.deletionGracePeriodSeconds) return;
  if (grace) tx.start(`termination ${object}`, grace * SECOND);
  else tx.reset(`termination ${object}`);
}

/** An assumption: a Pod has the address that its name had before, since a new one each time would have no end. */
export function runningStatus(key: ObjectKey, isReady: boolean): JsonObject {
  const podIP = `10.${createHash('sha1').update(key).digest().subarray(0, 3).join('.')}`;
  return { conditions: [{ type: 'Ready', status: isReady ? 'True' : 'False' }], ...(isReady && { podIP }) };
}
