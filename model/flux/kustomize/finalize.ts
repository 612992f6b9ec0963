import { assign, setup } from 'xstate';
import { displayKey } from '../../kubernetes/object.js';
import { accountExists } from '../../kubernetes/workloads/access.js';
import { fail, failureOf } from '../../runtime/client.js';
import { call } from '../common/calls.js';
import type { ReconcileEmitted } from '../common/reconcile.js';
import { accountOf, type Context, type Reconcile } from './context.js';
import { awaitDeletion } from './health.js';
import { inventoryOf, keyOfEntry } from './inventory.js';
import { say } from './messages.js';
import { prune } from './prune.js';
import { specOf, timeoutOf } from './spec.js';

function policyOf({ object, settings }: Context): string {
  const { deletionPolicy = 'MirrorPrune', prune: prunes } = specOf(object);
  if (settings.behaviours.deletionPolicy && deletionPolicy !== 'MirrorPrune') return deletionPolicy;
  return prunes ? 'Delete' : 'Orphan';
}

const canImpersonate = call((reconcile: Reconcile, client): boolean => {
  const account = accountOf(reconcile);
  if (!account || accountExists(client, account)) return true;
  if (reconcile.settings.behaviours.finalizerNeedsAccount) {
    const message = say.noClient(account, client);
    client.log('error', say.cannotPrune({}, client), message);
    fail({ message });
  }
  const orphans = inventoryOf(reconcile.object).map((entry) => displayKey(keyOfEntry(entry)));
  client.log('error', say.orphaned({ objects: orphans.join(', ') }), say.pruningSkipped({}));
  return false;
});

/** The reconcile over a deleted Kustomization. Source: kustomize-controller v0.14.1 and v1.9.4, `finalize`. */
export const finalize = setup({
  types: { context: {} as Context, input: {} as Context, emitted: {} as ReconcileEmitted },
  actors: { canImpersonate, prune, awaitDeletion },
  delays: { timeout: ({ context }) => timeoutOf(context.object) },
  guards: {
    leavesObjects: ({ context }) =>
      specOf(context.object).suspend === true ||
      policyOf(context) === 'Orphan' ||
      (inventoryOf(context.object).length === 0 && !context.settings.behaviours.finalizerNeedsAccount),
    accountExists: ({ event }) => event.output,
    deleteRefused: ({ event }) => event.output.error !== undefined,
    impersonates: ({ context }) => accountOf(context) !== undefined,
    waitsForTermination: ({ context }) => policyOf(context) === 'WaitForTermination',
  },
}).createMachine({
  context: ({ input }) => input,
  initial: 'choosingPolicy',
  states: {
    choosingPolicy: {
      always: [
        { guard: 'leavesObjects', target: 'done' },
        { guard: 'impersonates', target: 'findingAccount' },
        { target: 'pruning' },
      ],
    },
    findingAccount: {
      invoke: {
        src: 'canImpersonate',
        input: ({ context: { object, settings } }) => ({ object, settings }),
        onDone: [{ guard: 'accountExists', target: 'pruning' }, { target: 'done' }],
        onError: { target: 'done', actions: assign({ result: ({ event }) => ({ error: failureOf(event).message }) }) },
      },
    },
    pruning: {
      invoke: {
        src: 'prune',
        input: ({ context: { object, settings } }) => ({ object, settings, entries: inventoryOf(object) }),
        onDone: [
          {
            guard: 'deleteRefused',
            target: 'done',
            actions: assign({ result: ({ event }) => ({ error: event.output.error }) }),
          },
          {
            guard: 'waitsForTermination',
            target: 'awaitingTermination',
            actions: assign({ awaited: ({ event }) => event.output.deleted }),
          },
          { target: 'done' },
        ],
      },
    },
    // The timeout is only logged: the finalizer goes either way.
    awaitingTermination: {
      invoke: { src: 'awaitDeletion', input: ({ context }) => context.awaited ?? [], onDone: 'done' },
      after: { timeout: 'done' },
    },
    done: { type: 'final' },
  },
});
