// HelmRelease from helm-controller v0.37.
// Source: fluxcd/helm-controller v0.37.0 and v1.6.3 internal/controller/helmrelease_controller.go.

import { type AnyStateMachine, assign } from 'xstate';
import { parseKey } from '../../../kubernetes/object.js';
import { conditionOf, isReady, reconciling, withStatus } from '../../common/conditions.js';
import { shared } from '../../common/messages.js';
import { patchStage } from '../../common/patch-stage.js';
import { acknowledgeRequest } from '../../common/reconcile-chart.js';
import { uninstalling } from '../action-stages.js';
import { isBlocked } from '../chart-template.js';
import { type HelmContext, type Update, wholeContext } from '../context.js';
import { accountOf } from '../helm-client.js';
import { atomic, say } from '../messages.js';
import { withoutFailures } from '../remediation.js';
import { NO_CHART } from '../setup.js';
import { templateKey } from '../spec.js';
import { atomicRelease } from './loop.js';
import { loopSetup } from './loop-setup.js';
import { hasResult, prerequisites } from './prerequisites.js';
import { changedTarget, historyOf, withAttempt } from './release-state.js';
import { afterUninstall } from './status.js';

/** The generation counts as observed unless the reconcile will be retried, or waits for another object. */
export function conclude({ object, result, waits }: HelmContext): Update {
  const observed = result.terminal || (result.error === undefined && !result.requeue && !waits);
  const fields = observed ? { observedGeneration: object.metadata.generation } : {};
  return { object: withStatus(acknowledgeRequest(object), fields) };
}

const setup = loopSetup.extend({
  guards: {
    templateCrossesNamespaces: ({ context }) => isBlocked(context, templateKey(context.object)),
    hasNoTemplate: ({ context: { object } }) => !templateKey(object) && !object.status?.helmChart,
    // Others read only whether it is Ready and not Reconciling, so no other release need show this mark.
    showsProgress: ({ context: { saved } }) => {
      const handled = saved.status?.lastHandledReconcileAt;
      const isRequested = acknowledgeRequest(saved).status?.lastHandledReconcileAt !== handled;
      return conditionOf(saved, 'Ready')?.status === 'True' && (isRequested || !isReady(saved));
    },
    hasResult: ({ context }) => hasResult(context.result),
    targetChanged: ({ context }) => changedTarget(context) !== undefined,
    historyChanged: ({ context }) => context.historyChanged === true,
    neverReleased: ({ context }) => !context.object.status?.storageNamespace,
    hasNoHistory: ({ context }) => historyOf(context.object).length === 0,
    doesNotImpersonate: ({ context }) => accountOf(context) === undefined,
  },
  actions: {
    uninstallKnownRelease: assign({
      job: ({ context: { object } }) => ({
        verb: 'uninstall' as const,
        name: historyOf(object)[0]?.name ?? '',
        storageNamespace: String(object.status?.storageNamespace),
      }),
    }),
    recordRemoval: assign(({ context }) => ({ ...afterUninstall(context), job: undefined, historyChanged: true })),
    forgetRelease: assign({
      object: ({ context }) => withStatus(context.object, { history: undefined, storageNamespace: undefined }),
    }),
  },
});

export const atomicWork = (): AnyStateMachine =>
  setup.createMachine({
    context: ({ input }) => input,
    initial: 'applyingChartTemplate',
    states: {
      applyingChartTemplate: {
        always: [
          {
            guard: 'namesNoChart',
            target: 'done',
            actions: [
              assign({ result: { terminal: true, error: atomic.noChart({}) } }),
              { type: 'explain', params: NO_CHART },
            ],
          },
          {
            guard: 'templateCrossesNamespaces',
            target: 'done',
            actions: assign({
              result: ({ context }) => ({
                error: shared.crossNamespaceBlocked(parseKey(templateKey(context.object) ?? '')).message,
              }),
            }),
          },
          { guard: 'hasNoTemplate', target: 'beginning' },
        ],
        invoke: {
          src: 'applyChart',
          input: ({ context }) => context.object,
          onDone: { target: 'beginning', actions: 'keepObject' },
          onError: { target: 'done', actions: 'returnError' },
        },
      },
      beginning: {
        entry: assign({ object: ({ context }) => reconciling(context.object, atomic.beginning({})) }),
        always: [{ guard: 'showsProgress', target: 'markingProgress' }, { target: 'fulfillingPrerequisites' }],
      },
      markingProgress: patchStage([
        { guard: 'patchFailed', target: 'done', actions: 'returnPatchError' },
        'fulfillingPrerequisites',
      ]),
      fulfillingPrerequisites: {
        ...prerequisites,
        onDone: [
          { guard: 'hasResult', target: 'done' },
          {
            guard: 'targetChanged',
            target: 'uninstallingOldTarget',
            actions: [
              { type: 'log', params: ({ context }) => atomic.targetChanged({ what: changedTarget(context) }) },
              'uninstallKnownRelease',
            ],
          },
          {
            target: 'releasing',
            actions: assign({ object: ({ context }) => withAttempt(context), source: undefined }),
          },
        ],
      },
      uninstallingOldTarget: { ...uninstalling, onDone: { target: 'uninstalledOldTarget', actions: 'recordRemoval' } },
      uninstalledOldTarget: {
        always: [
          { guard: 'hasResult', target: 'ending' },
          {
            target: 'ending',
            actions: [
              'forgetRelease',
              assign({ object: ({ context }) => withoutFailures(context.object), result: { requeue: true } }),
            ],
          },
        ],
      },
      releasing: { ...atomicRelease, onDone: 'ending' },
      ending: {
        entry: assign({ chart: undefined, revisions: undefined, job: undefined, next: undefined, ran: undefined }),
        always: [
          { guard: 'historyChanged', target: 'savingHistory', actions: assign(({ context }) => conclude(context)) },
          { target: 'done' },
        ],
      },
      // This is the reconcile's last patch, made here so that the wait for the cache can follow it.
      savingHistory: patchStage([
        {
          guard: 'patchFailed',
          target: 'done',
          actions: ['returnPatchError', assign({ object: ({ context }: { context: HelmContext }) => context.saved })],
        },
        'awaitingCache',
      ]),
      awaitingCache: {
        invoke: { src: 'awaitCache', input: ({ context }) => context.object, onDone: 'done' },
        after: { cacheTimeout: 'done' },
      },
      done: { type: 'final' },
    },
  });

export const atomicFinalize = (): AnyStateMachine =>
  setup.createMachine({
    context: ({ input }) => input,
    initial: 'choosing',
    states: {
      choosing: {
        always: [
          { guard: 'isSuspendedRelease', target: 'done' },
          {
            guard: 'neverReleased',
            target: 'deletingChart',
            actions: { type: 'log', params: atomic.neverReleased({}) },
          },
          { target: 'buildingClient' },
        ],
      },
      buildingClient: {
        always: { guard: 'needsNoCredentials', target: 'findingAccount' },
        invoke: {
          src: 'readCredentials',
          input: wholeContext,
          onDone: 'findingAccount',
          onError: [
            { guard: 'notFound', target: 'skipping' },
            { target: 'done', actions: 'returnError' },
          ],
        },
      },
      findingAccount: {
        always: { guard: 'doesNotImpersonate', target: 'connected' },
        invoke: {
          src: 'findAccount',
          input: wholeContext,
          onDone: [{ guard: 'accountExists', target: 'connected' }, { target: 'skipping' }],
        },
      },
      skipping: { entry: { type: 'log', params: atomic.uninstallSkipped({}) }, always: 'deletingChart' },
      connected: {
        always: [
          { guard: 'hasNoHistory', target: 'deletingChart' },
          { target: 'uninstalling', actions: 'uninstallKnownRelease' },
        ],
      },
      uninstalling: { ...uninstalling, onDone: { target: 'uninstalled', actions: 'recordRemoval' } },
      uninstalled: {
        always: [
          { guard: 'hasResult', target: 'done' },
          { target: 'deletingChart', actions: ['forgetRelease', { type: 'log', params: say.uninstalled({}) }] },
        ],
      },
      deletingChart: {
        always: { guard: 'hasNoChartToDelete', target: 'done' },
        invoke: {
          src: 'deleteChart',
          input: ({ context }) => context.object,
          onDone: { target: 'done', actions: 'keepObject' },
          onError: { target: 'done', actions: 'returnError' },
        },
      },
      done: { type: 'final' },
    },
  });
