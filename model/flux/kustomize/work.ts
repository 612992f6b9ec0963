import { assign, emit, setup } from 'xstate';
import { failureOf } from '../../runtime/client.js';
import { conditionOf } from '../common/conditions.js';
import { goDuration } from '../common/finalizer-update.js';
import type { PassEmitted } from '../common/pass.js';
import { patchStage } from '../common/patch-stage.js';
import type { Artifact } from '../source/artifact.js';
import { applyStage, kubectlApply } from './apply.js';
import { type Context, type Pass, statusWriter } from './context.js';
import { dryRunStage } from './dry-run.js';
import { awaitDeletion, awaitHealth, type Health, keysToCheck, pollHealth } from './health.js';
import * as outcomes from './outcomes.js';
import { prune } from './prune.js';
import { render } from './render.js';
import { resolve, sourceNotFound } from './resolve.js';
import { specOf, timeoutOf } from './spec.js';
import { notReady, progressing } from './status.js';

type Args = { readonly context: Context };
type Polled = { readonly event: { readonly output: Health } };

const passOf = ({ context: { object, settings } }: Args): Pass => ({ object, settings });
const waitOf = ({ context: { object, settings, awaited, artifact } }: Args) => ({
  object,
  settings,
  awaited,
  artifact,
});
const polled =
  (outcome: Health['outcome']) =>
  ({ event }: Polled): boolean =>
    event.output.outcome === outcome;
const complaintOf = ({ event: { output } }: Polled): string => ('message' in output ? output.message : '');
const errorOf = ({ event }: { readonly event: { readonly error: unknown } }): string => failureOf(event).message;
const readyMessage = ({ object }: Context): string => conditionOf(object, 'Ready')?.message ?? '';
const nextIn = ({ result }: Context): string => goDuration(result.after ?? 0);

/**
 * One pass over a live Kustomization. Ready=Unknown is saved only before a wait, as it would not outlast the instant.
 * Source: kustomize-controller v0.14.1, v0.19.0 and v1.9.4, kustomization_controller.go.
 */
export const work = setup({
  types: { context: {} as Context, input: {} as Context, emitted: {} as PassEmitted },
  actors: { resolve, render, kubectlApply, dryRunStage, applyStage, prune, pollHealth, awaitHealth, awaitDeletion },
  delays: { timeout: ({ context }) => timeoutOf(context.object) },
  guards: {
    appliesWithKubectl: ({ context }) => context.settings.behaviours.appliesWithKubectl === true,
    hasStageLeft: ({ context }) => Boolean(context.pending?.length),
    nothingChanged: ({ context }) => !context.changed?.length,
    nothingStale: ({ context }) => !context.stale?.length,
    nothingAwaited: ({ context }) => !context.awaited?.length,
  },
  actions: {
    applyFailed: assign(({ context }, message: string) => outcomes.failed(context, 'ReconciliationFailed', message)),
    healthCheckFailed: assign(({ context }, message: string) => outcomes.unhealthy(context, message)),
    dropWork: assign({
      artifact: undefined,
      pending: undefined,
      changed: undefined,
      handled: undefined,
      awaited: undefined,
      stale: undefined,
    }),
  },
}).createMachine({
  context: ({ input }) => input,
  initial: 'resolving',
  states: {
    resolving: {
      invoke: {
        src: 'resolve',
        input: passOf,
        onDone: [
          {
            guard: ({ event }) => event.output.outcome === 'ready',
            target: 'building',
            actions: assign({ artifact: ({ event }) => event.output.artifact }),
          },
          {
            target: 'done',
            actions: [
              assign(({ context, event }) => outcomes.unresolved(context, event.output)),
              emit(({ context, event }) => ({
                type: 'log',
                level: 'info',
                message: waitingLog(context, event.output.outcome),
              })),
            ],
          },
        ],
      },
    },
    building: {
      invoke: {
        src: 'render',
        input: (args) => ({ ...passOf(args), artifact: args.context.artifact as Artifact }),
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
        { guard: { type: 'hasStageLeft' }, target: 'choosingApplier' },
        { target: 'pruning', actions: assign(({ context }) => outcomes.inventoried(context)) },
      ],
    },
    choosingApplier: { always: [{ guard: 'appliesWithKubectl', target: 'runningKubectl' }, { target: 'dryRunning' }] },
    runningKubectl: {
      invoke: {
        src: 'kubectlApply',
        input: (args) => ({ ...passOf(args), manifests: args.context.pending ?? [] }),
        onDone: {
          target: 'choosingStage',
          actions: assign({ handled: ({ event }) => event.output, pending: undefined }),
        },
        onError: { target: 'failed', actions: { type: 'applyFailed', params: errorOf } },
      },
    },
    dryRunning: {
      invoke: {
        src: 'dryRunStage',
        input: (args) => ({ ...passOf(args), pending: args.context.pending ?? [] }),
        onDone: [
          {
            guard: ({ event }) => event.output.recreating === true,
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
        onError: { target: 'failed', actions: { type: 'applyFailed', params: errorOf } },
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
        input: (args) => ({ ...passOf(args), manifests: args.context.changed ?? [] }),
        onDone: { target: 'stageApplied', actions: assign({ changed: undefined }) },
        onError: { target: 'failed', actions: { type: 'applyFailed', params: errorOf } },
      },
    },
    stageApplied: {
      always: [{ guard: 'nothingAwaited', target: 'choosingStage' }, { target: 'markingDefinitionWait' }],
    },
    markingDefinitionWait: patchStage('awaitingDefinitions', statusWriter),
    awaitingDefinitions: {
      invoke: { src: 'awaitHealth', input: waitOf, onDone: 'lastDefinitionPoll' },
      after: { timeout: 'lastDefinitionPoll' },
    },
    lastDefinitionPoll: {
      invoke: {
        src: 'pollHealth',
        input: waitOf,
        onDone: [
          { guard: polled('healthy'), target: 'choosingStage' },
          { target: 'failed', actions: { type: 'applyFailed', params: complaintOf } },
        ],
      },
    },
    pruning: {
      always: { guard: 'nothingStale', target: 'choosingHealthChecks' },
      invoke: {
        src: 'prune',
        input: (args) => ({ ...passOf(args), entries: args.context.stale ?? [] }),
        onDone: [
          { guard: ({ event }) => event.output.error === undefined, target: 'choosingHealthChecks' },
          { target: 'failed', actions: assign(({ context, event }) => outcomes.notPruned(context, event.output)) },
        ],
      },
    },
    choosingHealthChecks: {
      entry: assign(({ context }) => ({ awaited: keysToCheck(context), handled: undefined, stale: undefined })),
      always: [{ guard: 'nothingAwaited', target: 'succeeded' }, { target: 'checkingHealth' }],
    },
    checkingHealth: {
      entry: assign({ object: ({ context }) => progressing(context, 'Running health checks') }),
      invoke: {
        src: 'pollHealth',
        input: waitOf,
        onDone: [
          { guard: polled('healthy'), target: 'succeeded' },
          { guard: polled('failed'), target: 'failed', actions: { type: 'healthCheckFailed', params: complaintOf } },
          {
            target: 'markingHealthWait',
            actions: assign(({ context }) =>
              outcomes.withHealth(context, 'Unknown', 'Progressing', 'Running health checks'),
            ),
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
          { guard: polled('healthy'), target: 'succeeded' },
          { guard: polled('superseded'), target: 'cancelled' },
          { target: 'failed', actions: { type: 'healthCheckFailed', params: complaintOf } },
        ],
      },
      after: { timeout: 'lastHealthPoll' },
    },
    lastHealthPoll: {
      invoke: {
        src: 'pollHealth',
        input: waitOf,
        onDone: [
          { guard: polled('healthy'), target: 'succeeded' },
          { target: 'failed', actions: { type: 'healthCheckFailed', params: complaintOf } },
        ],
      },
    },
    cancelled: {
      entry: assign(({ context }) => ({
        object: notReady(
          context,
          'HealthCheckCanceled',
          `New reconciliation triggered by ${specOf(context.object).sourceRef?.kind}`,
        ),
        result: { requeue: true },
      })),
      always: 'done',
    },
    succeeded: {
      entry: [
        assign(({ context }) => outcomes.succeeded(context)),
        emit(({ context }) => ({
          type: 'log',
          level: 'info',
          message: `Reconciliation finished in 0s, next run in ${nextIn(context)}`,
        })),
      ],
      always: 'done',
    },
    failed: {
      entry: emit(({ context }) => ({
        type: 'log',
        level: 'error',
        message: `Reconciliation failed after 0s, next try in ${nextIn(context)}`,
        error: readyMessage(context),
      })),
      always: 'done',
    },
    done: { type: 'final', entry: 'dropWork' },
  },
});

function waitingLog(context: Context, outcome: string): string {
  if (outcome === 'blocked') return `Dependencies do not meet ready condition, retrying in ${nextIn(context)}`;
  return outcome === 'noSource' ? sourceNotFound(context.object) : readyMessage(context);
}
