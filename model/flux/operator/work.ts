import { assign, setup } from 'xstate';
import { MINUTE, SECOND } from '../../../src/engine/duration.js';
import { failureOf } from '../../runtime/client.js';
import type { WorkResult } from '../../runtime/definition.js';
import type { Manifests } from '../../world/action.js';
import {
  marked,
  observed,
  type Reasoned,
  reconciling,
  stalled,
  withoutConditions,
  withStatus,
} from '../common/conditions.js';
import { patchStage } from '../common/patch-stage.js';
import { durationOf } from '../common/process-settings.js';
import { applyStage } from '../kustomize/apply.js';
import type { Context as ApplyContext, Reconcile } from '../kustomize/context.js';
import { dryRunStage } from '../kustomize/dry-run.js';
import { awaitDeletion, awaitHealth, pollHealth } from '../kustomize/health.js';
import { entriesMissingFrom, inventoryOf, keyOfEntry } from '../kustomize/inventory.js';
import { prune } from '../kustomize/prune.js';
import { isDisabled, optionOf } from './kinds.js';
import { prepare } from './prepare.js';

export type Context = ApplyContext & {
  /** The steps after the one in hand. */
  readonly steps?: readonly Manifests[];
  /** How many of `handled` are from earlier steps. */
  readonly earlier?: number;
};
type Args = { readonly context: Context };

const DEPENDENCY_DELAY = 5 * SECOND;
const PROGRESSING = { reason: 'Progressing', message: 'Reconciliation in progress' };

const reconcileOf = ({ context: { object, settings } }: Args): Reconcile => ({ object, settings });
const waitOf = (args: Args) => ({ ...reconcileOf(args), awaited: args.context.awaited });

function notReady({ object }: Context, text: Reasoned, result: WorkResult): Partial<Context> {
  const unready = marked(object, 'Ready', 'False', text);
  const retrying = { reason: 'ProgressingWithRetry', message: PROGRESSING.message };
  return { object: result.terminal ? observed(stalled(unready, text)) : reconciling(unready, retrying), result };
}

function failed(context: Context, error: string): Partial<Context> {
  return notReady(context, { reason: 'ReconciliationFailed', message: `reconciliation failed: ${error}` }, { error });
}

/** What was applied is in the inventory at once, and what is stale leaves it only when it is pruned. */
function inventoried({ object, handled = [] }: Context, keepsStale: boolean): Partial<Context> {
  const entries = [...handled, ...(keepsStale ? entriesMissingFrom(inventoryOf(object), handled) : [])];
  return { object: withStatus(object, { inventory: { entries: entries.toSorted((a, b) => (a.id < b.id ? -1 : 1)) } }) };
}

const FAILED = {
  target: 'done',
  actions: {
    type: 'fail',
    params: ({ event }: { readonly event: { readonly error: unknown } }) => failureOf(event).message,
  },
} as const;
const POLLED = [
  { guard: { type: 'outcome', params: 'healthy' }, target: 'stepDone' },
  {
    target: 'done',
    actions: {
      type: 'fail',
      params: ({ event: { output } }: { readonly event: { readonly output: object } }) =>
        `health check failed: ${'message' in output ? output.message : ''}`,
    },
  },
] as const;

/**
 * One reconcile of a live ResourceSet. It applies, waits and prunes with the library that kustomize-controller uses.
 * Source: controlplaneio-fluxcd/flux-operator v0.58.1 internal/controller/resourceset_controller.go.
 */
export const work = () =>
  setup({
    types: { context: {} as Context, input: {} as Context },
    actors: { prepare, dryRunStage, applyStage, prune, pollHealth, awaitHealth, awaitDeletion },
    delays: { timeout: ({ context }) => durationOf(optionOf(context.object, 'reconcileTimeout'), 5 * MINUTE) },
    guards: {
      isDisabled: ({ context }) => isDisabled(context.object),
      outcome: ({ event }, outcome: string) => event.output.outcome === outcome,
      mustRecreate: ({ event }) => event.output.recreating === true,
      allDeleted: ({ event }) => event.output.error === undefined,
      hasStageLeft: ({ context }) => Boolean(context.pending?.length),
      hasStepLeft: ({ context }) => Boolean(context.steps?.length),
      nothingChanged: ({ context }) => !context.changed?.length,
      nothingStale: ({ context }) => !context.stale?.length,
      waits: ({ context }) => context.object.spec?.wait === true,
    },
    actions: { fail: assign(({ context }, error: string) => failed(context, error)) },
  }).createMachine({
    context: ({ input }) => input,
    initial: 'starting',
    states: {
      starting: { always: [{ guard: 'isDisabled', target: 'done' }, { target: 'preparing' }] },
      preparing: {
        invoke: {
          src: 'prepare',
          input: reconcileOf,
          onDone: [
            {
              guard: { type: 'outcome', params: 'ready' },
              target: 'startingStep',
              actions: assign({ steps: ({ event }) => event.output.steps }),
            },
            {
              target: 'done',
              actions: assign(({ context, event: { output } }) => {
                const message = 'message' in output ? output.message : '';
                return output.outcome === 'blocked'
                  ? notReady(context, { reason: 'DependencyNotReady', message }, { after: DEPENDENCY_DELAY })
                  : notReady(context, { reason: 'BuildFailed', message }, { error: message, terminal: true });
              }),
            },
          ],
          onError: FAILED,
        },
      },
      startingStep: {
        entry: assign(({ context: { steps = [], handled = [] } }) => ({
          pending: steps[0],
          steps: steps.slice(1),
          earlier: handled.length,
        })),
        always: 'choosingStage',
      },
      choosingStage: {
        always: [
          { guard: 'hasStageLeft', target: 'dryRunning' },
          { guard: 'hasStepLeft', target: 'checkingHealth' },
          { target: 'pruning' },
        ],
      },
      dryRunning: {
        invoke: {
          src: 'dryRunStage',
          input: (args) => ({ ...reconcileOf(args), pending: args.context.pending ?? [], cleanup: 'merge' }),
          onDone: [
            {
              guard: 'mustRecreate',
              target: 'awaitingDeletion',
              actions: assign({ awaited: ({ event }) => event.output.awaited }),
            },
            {
              target: 'applying',
              actions: assign(({ context, event: { output } }) => ({
                ...output,
                handled: [...(context.handled ?? []), ...(output.handled ?? [])],
              })),
            },
          ],
          onError: FAILED,
        },
      },
      awaitingDeletion: {
        invoke: { src: 'awaitDeletion', input: ({ context }) => context.awaited ?? [], onDone: 'dryRunning' },
      },
      applying: {
        always: { guard: 'nothingChanged', target: 'stageApplied' },
        invoke: {
          src: 'applyStage',
          input: (args) => ({ ...reconcileOf(args), manifests: args.context.changed ?? [] }),
          onDone: 'stageApplied',
          onError: FAILED,
        },
      },
      stageApplied: {
        entry: assign(({ context }) => ({ ...inventoried(context, true), changed: undefined })),
        always: 'choosingStage',
      },
      pruning: {
        entry: assign({
          stale: ({ context }) => entriesMissingFrom(inventoryOf(context.object), context.handled ?? []),
        }),
        always: { guard: 'nothingStale', target: 'pruned' },
        invoke: {
          src: 'prune',
          input: (args) => ({ ...reconcileOf(args), entries: args.context.stale ?? [] }),
          onDone: [
            { guard: 'allDeleted', target: 'pruned' },
            { target: 'done', actions: { type: 'fail', params: ({ event }) => event.output.error ?? '' } },
          ],
        },
      },
      pruned: {
        entry: assign(({ context }) => inventoried(context, false)),
        always: [{ guard: 'waits', target: 'checkingHealth' }, { target: 'succeeded' }],
      },
      checkingHealth: {
        entry: assign({ awaited: ({ context }) => context.handled?.slice(context.earlier).map(keyOfEntry) }),
        invoke: {
          src: 'pollHealth',
          input: waitOf,
          onDone: [{ guard: { type: 'outcome', params: 'progressing' }, target: 'markingWait' }, ...POLLED],
        },
      },
      markingWait: {
        entry: assign({
          object: ({ context }) => reconciling(marked(context.object, 'Ready', 'Unknown', PROGRESSING), PROGRESSING),
        }),
        always: 'savingWait',
      },
      savingWait: patchStage('awaitingHealth'),
      awaitingHealth: {
        invoke: { src: 'awaitHealth', input: waitOf, onDone: [...POLLED] },
        after: { timeout: 'lastPoll' },
      },
      lastPoll: { invoke: { src: 'pollHealth', input: waitOf, onDone: [...POLLED] } },
      stepDone: { always: [{ guard: 'hasStepLeft', target: 'startingStep' }, { target: 'succeeded' }] },
      succeeded: {
        entry: assign(({ context: { object } }) => {
          const text = { reason: 'ReconciliationSucceeded', message: 'Reconciliation finished' };
          return {
            object: observed(withoutConditions(marked(object, 'Ready', 'True', text), 'Reconciling', 'Stalled')),
            result: { after: durationOf(optionOf(object, 'reconcileEvery'), 60 * MINUTE) },
          };
        }),
        always: 'done',
      },
      done: {
        type: 'final',
        entry: assign({
          ...{ steps: undefined, earlier: undefined, pending: undefined, changed: undefined },
          ...{ handled: undefined, awaited: undefined, stale: undefined },
        }),
      },
    },
  });

/** A deleted ResourceSet prunes all that it made, and lets go of its finalizer even if that fails. */
export const finalize = () =>
  setup({
    types: { context: {} as Context, input: {} as Context },
    actors: { prune },
    guards: { leavesObjects: ({ context }) => isDisabled(context.object) || inventoryOf(context.object).length === 0 },
  }).createMachine({
    context: ({ input }) => input,
    initial: 'uninstalling',
    states: {
      uninstalling: {
        always: { guard: 'leavesObjects', target: 'done' },
        invoke: {
          src: 'prune',
          input: (args) => ({ ...reconcileOf(args), entries: inventoryOf(args.context.object) }),
          onDone: 'done',
        },
      },
      done: { type: 'final' },
    },
  });
