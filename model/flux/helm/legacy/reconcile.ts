// HelmRelease up to helm-controller v0.36.
// Source: fluxcd/helm-controller v0.21.0 controllers/ and v0.36.2 internal/controller/, helmrelease_controller.go.

import { type AnyStateMachine, assign } from 'xstate';
import { observed } from '../../common/conditions.js';
import { shared } from '../../common/messages.js';
import { patchStage } from '../../common/patch-stage.js';
import { intervalOf } from '../../common/process-settings.js';
import { acknowledgeRequest } from '../../common/reconcile-chart.js';
import { uninstalling } from '../action-stages.js';
import { isBlocked } from '../chart-template.js';
import { type HelmContext, releaseOnly, type Update, wholeContext } from '../context.js';
import { helmAccount } from '../helm-client.js';
import { legacy, say } from '../messages.js';
import { prerequisiteStages } from '../prerequisite-stages.js';
import { keeping, logged, NO_CHART, returningError, start } from '../setup.js';
import { field, templateKey } from '../spec.js';
import { legacySetup, releaseStage, WHOLE_STATUS } from './release-stage.js';
import { markFailed, startedOver } from './status.js';

function denied(context: HelmContext): Update {
  const part = (name: string): string => String(field(context.object, 'chart', 'spec', 'sourceRef', name));
  const text = shared.crossNamespaceBlocked({ kind: part('kind'), namespace: part('namespace'), name: part('name') });
  return markFailed(context, text, { after: intervalOf(context.object) });
}

const chartWait = ({ object, settings, source }: HelmContext): number | undefined =>
  settings.behaviours.helmWaitsChartInterval ? source?.interval : intervalOf(object);

const stages = prerequisiteStages(markFailed, 'done');

const setup = legacySetup.extend({
  guards: {
    hasNewGeneration: ({ context: { object } }) => object.status?.observedGeneration !== object.metadata.generation,
    crossesNamespaces: ({ context }) => isBlocked(context, templateKey(context.object)),
    checksAccount: ({ context }) =>
      context.settings.behaviours.helmSkipsUninstallWithoutAccount === true && helmAccount(context) !== undefined,
    isUninstalled: ({ context: { job } }) => job?.error === undefined || job.nothingLeft === 'not found',
  },
  actions: { observeGeneration: assign({ object: ({ context }) => startedOver(observed(context.object)) }) },
});

export const legacyWork = (): AnyStateMachine =>
  setup.createMachine({
    context: ({ input }) => input,
    initial: 'observing',
    states: {
      observing: {
        entry: assign({ object: ({ context }) => acknowledgeRequest(context.object) }),
        always: [
          { guard: 'hasNewGeneration', target: 'markingProgress', actions: 'observeGeneration' },
          { target: 'reconcilingChart' },
        ],
      },
      markingProgress: patchStage([{ guard: 'patchFailed', target: 'abandoned' }, 'reconcilingChart'], WHOLE_STATUS),
      abandoned: { entry: ['returnPatchError'], always: 'done' },
      reconcilingChart: {
        always: [
          { guard: 'namesNoChart', target: 'done', actions: { type: 'explain', params: NO_CHART } },
          { guard: 'crossesNamespaces', target: 'done', actions: assign(({ context }) => denied(context)) },
        ],
        invoke: {
          src: 'reconcileChart',
          input: releaseOnly,
          onDone: keeping('checkingChart'),
          onError: stages.sourceUnreadable,
        },
      },
      checkingChart: stages.checkingSource('checkingDependencies', chartWait),
      checkingDependencies: stages.checkingDependencies('composingValues'),
      ...stages.preparing('releasing'),
      releasing: { ...releaseStage, onDone: 'done' },
      done: { type: 'final' },
    },
  });

/** It writes no status, so a deletion that hangs still shows the last Ready. */
export const legacyFinalize = (): AnyStateMachine =>
  setup.createMachine({
    context: ({ input }) => input,
    initial: 'deletingChart',
    states: {
      deletingChart: {
        always: { guard: 'hasNoChartToDelete', target: 'choosing' },
        invoke: { src: 'deleteChart', input: releaseOnly, onDone: 'choosing', onError: returningError('done') },
      },
      choosing: {
        always: [
          { guard: 'isSuspendedRelease', target: 'done', actions: logged(legacy.suspended({})) },
          { guard: 'checksAccount', target: 'findingAccount' },
          { target: 'buildingClient' },
        ],
      },
      findingAccount: {
        invoke: {
          src: 'findAccount',
          input: wholeContext,
          onDone: [
            { guard: 'accountExists', target: 'buildingClient' },
            { target: 'done', actions: logged(legacy.uninstallSkipped({})) },
          ],
        },
      },
      buildingClient: {
        entry: start('uninstall'),
        always: { guard: 'needsNoCredentials', target: 'uninstalling' },
        invoke: {
          src: 'readCredentials',
          input: wholeContext,
          onDone: 'uninstalling',
          onError: returningError('done'),
        },
      },
      uninstalling: {
        ...uninstalling,
        onDone: [
          { guard: 'isUninstalled', target: 'done', actions: logged(say.uninstalled({})) },
          { target: 'done', actions: 'returnJobError' },
        ],
      },
      done: { type: 'final' },
    },
  });
