import { assign, emit, setup } from 'xstate';
import { SECOND } from '../../../src/engine/duration.js';
import type { ObjectKey } from '../../kubernetes/object.js';
import { failureOf } from '../../runtime/client.js';
import { patchStage } from '../common/patch-stage.js';
import type { ReconcileEmitted } from '../common/reconcile.js';
import type { Artifact } from '../source/artifact.js';
import { applyStage, kubectlApply } from './apply.js';
import { type Context, type Reconcile, statusWriter } from './context.js';
import { dryRunStage } from './dry-run.js';
import {
  awaitDefinitions,
  awaitDeletion,
  awaitHealth,
  type Health,
  keysToCheck,
  pollDefinitions,
  pollHealth,
} from './health.js';
import { nextIn, readyMessage, waitingLog } from './log-lines.js';
import { say } from './messages.js';
import * as outcomes from './outcomes.js';
import { prune } from './prune.js';
import { render } from './render.js';
import { resolve } from './resolve.js';
import { timeoutOf } from './spec.js';

type Args = { readonly context: Context };
type Polled = { readonly event: { readonly output: Health } };

const reconcileOf = ({ context: { object, settings } }: Args): Reconcile => ({ object, settings });
const waitOf = (args: Args) => ({
  ...reconcileOf(args),
  awaited: args.context.awaited,
  artifact: args.context.artifact,
});
const lastPoll = <Poll extends 'pollHealth' | 'pollDefinitions'>(
  src: Poll,
  next: string,
  failure: 'applyFailed' | 'healthCheckFailed',
) =>
  ({
    invoke: {
      src,
      input: waitOf,
      onDone: [
        { guard: outcomeIs('healthy'), target: next },
        { target: 'failed', actions: { type: failure, params: complaintOf } },
      ],
    },
  }) as const;
const outcomeIs = (outcome: string) => ({ type: 'outcome', params: outcome }) as const;
const complaintOf = ({ event: { output } }: Polled): string => ('message' in output ? output.message : '');
const triggerOf = ({ event: { output } }: Polled): ObjectKey => ('trigger' in output ? output.trigger : '');
const errorOf = ({ event }: { readonly event: { readonly error: unknown } }): string => failureOf(event).message;
const APPLY_FAILED = { target: 'failed', actions: { type: 'applyFailed', params: errorOf } } as const;

/**
 * One reconcile over a live Kustomization. Ready=Unknown is saved only before a wait: at any other point it would be
 * replaced before any time had passed.
 * Source: kustomize-controller v0.14.1, v0.19.0 and v1.9.4, kustomization_controller.go.
 */
export const work = setup({
  types: { context: {} as Context, input: {} as Context, emitted: {} as ReconcileEmitted },
  actors: {
    resolve,
    render,
    kubectlApply,
    dryRunStage,
    applyStage,
    prune,
    pollDefinitions,
    awaitDefinitions,
    pollHealth,
    awaitHealth,
    awaitDeletion,
  },
  delays: {
    timeout: ({ context }) => timeoutOf(context.object),
    definitionTimeout: ({ context }) =>
      context.settings.behaviours.stagedByLibrary ? 60 * SECOND : timeoutOf(context.object),
  },
  guards: {
    appliesWithKubectl: ({ context }) => context.settings.behaviours.appliesWithKubectl === true,
    cleanupMergesManagers: ({ context }) => context.settings.behaviours.cleanupMergesManagers === true,
    cleanupRenamesManagers: ({ context }) => context.settings.behaviours.cleanupRenamesManagers === true,
    hasStageLeft: ({ context }) => Boolean(context.pending?.length),
    outcome: ({ event }, outcome: string) => event.output.outcome === outcome,
    mustRecreate: ({ event }) => event.output.recreating === true,
    allDeleted: ({ event }) => event.output.error === undefined,
    nothingChanged: ({ context }) => !context.changed?.length,
    nothingStale: ({ context }) => !context.stale?.length,
    nothingAwaited: ({ context }) => !context.awaited?.length,
  },
  actions: {
    log: emit((_, message: string) => ({ type: 'log' as const, level: 'info' as const, message })),
    applyFailed: assign(({ context }, message: string) => outcomes.notApplied(context, message)),
    healthCheckFailed: assign(({ context }, message: string) => outcomes.unhealthy(context, message)),
    cancelled: assign(({ context }, trigger: ObjectKey) => outcomes.cancelled(context, trigger)),
    dropWork: assign({
      artifact: undefined,
      pending: undefined,
      changed: undefined,
      handled: undefined,
      changeLog: undefined,
      awaited: undefined,
      stale: undefined,
      cleanup: undefined,
    }),
  },
}).createMachine({
  context: ({ input }) => input,
  initial: 'resolving',
  states: {
    resolving: {
      invoke: {
        src: 'resolve',
        input: reconcileOf,
        onDone: [
          {
            guard: outcomeIs('ready'),
            target: 'building',
            actions: assign({ artifact: ({ event }) => event.output.artifact }),
          },
          {
            target: 'done',
            actions: [
              assign(({ context, event }) => outcomes.unresolved(context, event.output)),
              { type: 'log', params: ({ context, event }) => waitingLog(context, event.output.outcome) },
            ],
          },
        ],
      },
    },
    building: {
      invoke: {
        src: 'render',
        input: (args) => ({ ...reconcileOf(args), artifact: args.context.artifact as Artifact }),
        onDone: {
          target: 'choosingStage',
          actions: assign(({ context, event }) => ({
            ...outcomes.attempting(context, 'Detecting drift'),
            pending: event.output,
          })),
        },
        onError: {
          target: 'failed',
          actions: assign(({ context, event }) => outcomes.notRendered(context, failureOf(event))),
        },
      },
    },
    choosingStage: {
      always: [
        { guard: 'hasStageLeft', target: 'choosingApplier' },
        { target: 'pruning', actions: assign(({ context }) => outcomes.inventoried(context)) },
      ],
    },
    choosingApplier: {
      always: [
        { guard: 'appliesWithKubectl', target: 'runningKubectl' },
        { guard: 'cleanupMergesManagers', target: 'mergingKubectlManagers' },
        { guard: 'cleanupRenamesManagers', target: 'renamingKubectlManagers' },
        { target: 'leavingKubectlManagers' },
      ],
    },
    mergingKubectlManagers: { entry: assign({ cleanup: 'merge' }), always: 'dryRunning' },
    renamingKubectlManagers: { entry: assign({ cleanup: 'rename' }), always: 'dryRunning' },
    leavingKubectlManagers: { always: 'dryRunning' },
    runningKubectl: {
      invoke: {
        src: 'kubectlApply',
        input: (args) => ({ ...reconcileOf(args), manifests: args.context.pending ?? [] }),
        onDone: {
          target: 'choosingStage',
          actions: assign({ handled: ({ event }) => event.output, pending: undefined }),
        },
        onError: APPLY_FAILED,
      },
    },
    dryRunning: {
      invoke: {
        src: 'dryRunStage',
        input: (args) => ({ ...reconcileOf(args), pending: args.context.pending ?? [], cleanup: args.context.cleanup }),
        onDone: [
          {
            guard: 'mustRecreate',
            target: 'markingRecreation',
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
        onError: APPLY_FAILED,
      },
    },
    markingRecreation: patchStage('awaitingDeletion', statusWriter),
    // The controller sets no timeout here.
    awaitingDeletion: {
      invoke: { src: 'awaitDeletion', input: ({ context }) => context.awaited ?? [], onDone: 'dryRunning' },
    },
    applying: {
      always: { guard: 'nothingChanged', target: 'stageApplied' },
      invoke: {
        src: 'applyStage',
        input: (args) => ({ ...reconcileOf(args), manifests: args.context.changed ?? [] }),
        onDone: {
          target: 'stageApplied',
          actions: assign(({ context: { changeLog = [], pending, awaited }, event }) => ({
            changed: undefined,
            changeLog: pending?.length || awaited?.length ? [...changeLog, ...event.output] : undefined,
          })),
        },
        onError: APPLY_FAILED,
      },
    },
    stageApplied: {
      always: [{ guard: 'nothingAwaited', target: 'choosingStage' }, { target: 'markingDefinitionWait' }],
    },
    markingDefinitionWait: patchStage('awaitingDefinitions', statusWriter),
    awaitingDefinitions: {
      invoke: { src: 'awaitDefinitions', input: waitOf, onDone: 'lastDefinitionPoll' },
      after: { definitionTimeout: 'lastDefinitionPoll' },
    },
    lastDefinitionPoll: lastPoll('pollDefinitions', 'choosingStage', 'applyFailed'),
    pruning: {
      always: { guard: 'nothingStale', target: 'choosingHealthChecks' },
      invoke: {
        src: 'prune',
        input: (args) => ({ ...reconcileOf(args), entries: args.context.stale ?? [] }),
        onDone: [
          { guard: 'allDeleted', target: 'choosingHealthChecks' },
          { target: 'failed', actions: assign(({ context, event }) => outcomes.notPruned(context, event.output)) },
        ],
      },
    },
    choosingHealthChecks: {
      entry: assign(({ context }) => ({
        awaited: keysToCheck(context),
        handled: undefined,
        changeLog: undefined,
        stale: undefined,
      })),
      always: [{ guard: 'nothingAwaited', target: 'succeeded' }, { target: 'checkingHealth' }],
    },
    checkingHealth: {
      entry: assign({ object: ({ context }) => outcomes.progressing(context, 'Running health checks') }),
      invoke: {
        src: 'pollHealth',
        input: waitOf,
        onDone: [
          { guard: outcomeIs('healthy'), target: 'succeeded' },
          { guard: outcomeIs('failed'), target: 'failed', actions: { type: 'healthCheckFailed', params: complaintOf } },
          {
            target: 'markingHealthWait',
            actions: assign(({ context }) => outcomes.awaitingHealth(context)),
          },
        ],
      },
    },
    markingHealthWait: patchStage('awaitingHealth', statusWriter),
    awaitingHealth: {
      invoke: {
        src: 'awaitHealth',
        input: waitOf,
        onDone: [
          { guard: outcomeIs('healthy'), target: 'succeeded' },
          { guard: outcomeIs('superseded'), target: 'done', actions: { type: 'cancelled', params: triggerOf } },
          { target: 'failed', actions: { type: 'healthCheckFailed', params: complaintOf } },
        ],
      },
      after: { timeout: 'lastHealthPoll' },
    },
    lastHealthPoll: lastPoll('pollHealth', 'succeeded', 'healthCheckFailed'),
    succeeded: {
      entry: [
        assign(({ context }) => outcomes.applied(context)),
        { type: 'log', params: ({ context }) => say.finished(nextIn(context)) },
      ],
      always: 'done',
    },
    failed: {
      entry: emit(({ context }) => ({
        type: 'log',
        level: 'error',
        message: say.failed(nextIn(context)),
        error: readyMessage(context),
      })),
      always: 'done',
    },
    done: { type: 'final', entry: 'dropWork' },
  },
});
