// HelmRelease from helm-controller v0.37.
// Source: fluxcd/helm-controller v0.37.0 and v1.6.3 internal/controller/helmrelease_controller.go.

import { type AnyStateMachine, assign } from 'xstate';
import { parseKey } from '../../../kubernetes/object.js';
import { hasCondition, isReady, observed, reconciling, withStatus } from '../../common/conditions.js';
import { healthCheckExprsError } from '../../common/expressions.js';
import { patchStage } from '../../common/patch-stage.js';
import { acknowledgeRequest } from '../../common/reconcile-chart.js';
import { uninstalling } from '../action-stages.js';
import { isBlocked } from '../chart-template.js';
import { type HelmContext, releaseOnly, type Update, wholeContext } from '../context.js';
import { helmAccount } from '../helm-client.js';
import { cancelsWaits } from '../interruption.js';
import { atomic, say } from '../messages.js';
import { misconfigured } from '../prerequisite-stages.js';
import { withoutFailures } from '../remediation.js';
import { keeping, logged, messageOf, NO_CHART, returningError } from '../setup.js';
import { templateKey } from '../spec.js';
import { atomicRelease } from './loop.js';
import { loopSetup } from './loop-setup.js';
import { hasResult, prerequisites } from './prerequisites.js';
import { changedTarget, historyOf, withAttempt } from './release-state.js';
import { afterUninstall, notReady } from './status.js';

/** The generation counts as observed unless the reconcile will be retried, or waits for another object. */
export function concludeRelease({ object, result, waits }: HelmContext): Update {
  const isObserved = result.terminal || (result.error === undefined && !result.requeue && !waits);
  return { object: acknowledgeRequest(isObserved ? observed(object) : object) };
}

const logNewTarget = logged(({ context }) => atomic.targetChanged({ what: changedTarget(context) }));

const setup = loopSetup.extend({
  guards: {
    hasInvalidHealthChecks: ({ context }) => healthCheckExprsError(context.object) !== undefined,
    templateCrossesNamespaces: ({ context }) => isBlocked(context, templateKey(context.object)),
    hasNoTemplate: ({ context: { object } }) => !templateKey(object) && !object.status?.helmChart,
    // Other objects only ask whether it is Ready and not Reconciling. So Reconciling is saved only on a Ready release.
    showsProgress: ({ context: { saved } }) => {
      const handled = saved.status?.lastHandledReconcileAt;
      const isRequested = acknowledgeRequest(saved).status?.lastHandledReconcileAt !== handled;
      return hasCondition(saved, 'Ready', 'True') && (isRequested || !isReady(saved));
    },
    hasResult: ({ context }) => hasResult(context.result),
    targetChanged: ({ context }) => changedTarget(context) !== undefined,
    // Reconciling is left on only by a release that ends in an error, a requeue or a retry.
    mayBeInterrupted: ({ context: { object, result, settings } }) =>
      cancelsWaits(settings) && (result.error !== undefined || hasCondition(object, 'Reconciling', 'True')),
    historyChanged: ({ context }) => context.historyChanged === true,
    neverReleased: ({ context }) => !context.object.status?.storageNamespace,
    hasNoHistory: ({ context }) => historyOf(context.object).length === 0,
    doesNotImpersonate: ({ context }) => helmAccount(context) === undefined,
  },
  actions: {
    refuseSpec: assign({ result: { terminal: true, error: atomic.noChart({}) } }),
    refuseHealthChecks: assign(({ context }) => misconfigured(context, healthCheckExprsError(context.object) ?? '')),
    refuseTemplate: assign(({ context: { object } }) => ({
      result: { error: atomic.crossNamespace(parseKey(templateKey(object) ?? '')).message },
    })),
    reportNoClient: assign(({ context, event }) => {
      const error = messageOf(event);
      return notReady(context, atomic.noClientToUninstall({ error }), { error });
    }),
    recordAttempt: assign({ object: ({ context }) => withAttempt(context), source: undefined }),
    startOver: assign({ object: ({ context }) => withoutFailures(context.object), result: { requeue: true } }),
    concludeEarly: assign(({ context }) => concludeRelease(context)),
    dropUnsaved: assign({ object: ({ context }) => context.saved }),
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
          { guard: 'namesNoChart', target: 'done', actions: ['refuseSpec', { type: 'explain', params: NO_CHART }] },
          { guard: 'hasInvalidHealthChecks', target: 'done', actions: 'refuseHealthChecks' },
          { guard: 'templateCrossesNamespaces', target: 'done', actions: 'refuseTemplate' },
          { guard: 'hasNoTemplate', target: 'beginning' },
        ],
        invoke: {
          src: 'applyChart',
          input: releaseOnly,
          onDone: keeping('beginning'),
          onError: returningError('done'),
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
          { guard: 'targetChanged', target: 'uninstallingOldTarget', actions: [logNewTarget, 'uninstallKnownRelease'] },
          { target: 'releasing', actions: 'recordAttempt' },
        ],
      },
      uninstallingOldTarget: { ...uninstalling, onDone: { target: 'uninstalledOldTarget', actions: 'recordRemoval' } },
      uninstalledOldTarget: {
        always: [
          { guard: 'hasResult', target: 'ending' },
          { target: 'ending', actions: ['forgetRelease', 'startOver'] },
        ],
      },
      releasing: {
        ...atomicRelease,
        onDone: [{ guard: 'mayBeInterrupted', target: 'checkingQueue' }, { target: 'ending' }],
      },
      checkingQueue: { invoke: { src: 'reportInterruption', input: releaseOnly, onDone: keeping('ending') } },
      ending: {
        entry: assign({
          chart: undefined,
          config: undefined,
          drifted: undefined,
          revisions: undefined,
          job: undefined,
          next: undefined,
          ran: undefined,
        }),
        always: [
          {
            guard: 'historyChanged',
            target: 'savingHistory',
            actions: 'concludeEarly',
          },
          { target: 'done' },
        ],
      },
      // This is the reconcile's last patch, made here so that the wait for the cache can follow it.
      savingHistory: patchStage([
        { guard: 'patchFailed', target: 'done', actions: ['returnPatchError', 'dropUnsaved'] },
        'awaitingCache',
      ]),
      awaitingCache: {
        invoke: { src: 'awaitCache', input: releaseOnly, onDone: 'done' },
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
          { guard: 'neverReleased', target: 'deletingChart', actions: logged(atomic.neverReleased({})) },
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
            { target: 'done', actions: 'reportNoClient' },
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
      skipping: { entry: logged(atomic.uninstallSkipped({})), always: 'deletingChart' },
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
          { target: 'deletingChart', actions: ['forgetRelease', logged(say.uninstalled({}))] },
        ],
      },
      deletingChart: {
        always: { guard: 'hasNoChartToDelete', target: 'done' },
        invoke: { src: 'deleteChart', input: releaseOnly, onDone: keeping('done'), onError: returningError('done') },
      },
      done: { type: 'final' },
    },
  });
