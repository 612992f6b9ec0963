// HelmRelease up to helm-controller v0.36.
// Source: fluxcd/helm-controller v0.21.0 controllers/ and v0.36.2 internal/controller/, helmrelease_controller.go.
import { type AnyStateMachine, assign } from 'xstate';
import { valueAt } from '../../../../src/engine/json.js';
import { failureOf } from '../../../runtime/client.js';
import { withStatus } from '../../common/conditions.js';
import { goDuration } from '../../common/finalizer-update.js';
import { patchStage } from '../../common/patch-stage.js';
import { acknowledgeRequest } from '../../common/reconcile-chart.js';
import { uninstalling } from '../action-stages.js';
import { accessDenied, isBlocked } from '../chart-template.js';
import { type HelmContext, type Update, wholeContext } from '../context.js';
import { accountOf } from '../helm-client.js';
import { dependencyInterval } from '../prerequisites.js';
import { messageOf, NO_CHART } from '../setup.js';
import { field, intervalOf, templateKey } from '../spec.js';
import { jobFor } from '../storage-calls.js';
import { legacySetup, releaseStage, WHOLE_STATUS } from './release-stage.js';
import { notReady, progressing } from './status.js';

function denied(context: HelmContext): Update {
  const part = (name: string): string => String(valueAt(field(context.object, 'chart', 'spec', 'sourceRef'), name));
  const message = accessDenied(part('kind'), `${part('namespace')}/${part('name')}`);
  return notReady(context, { reason: 'AccessDenied', message }, { after: intervalOf(context.object) });
}

function waitingForChart(context: HelmContext): Update {
  const { object, settings, source } = context;
  const after = settings.behaviours.helmWaitsChartInterval ? source?.interval : intervalOf(object);
  return notReady(context, { reason: 'ArtifactFailed', message: source?.problem ?? '' }, { after });
}

const downloadError = ({ source }: HelmContext, event: { readonly error: unknown }): string =>
  failureOf(event).code === 404
    ? `artifact '${source?.artifact?.url}' download failed (status code: 404 Not Found)`
    : `failed to download artifact, error: ${messageOf(event)}`;

const setup = legacySetup.extend({
  guards: {
    hasNewGeneration: ({ context: { object } }) => object.status?.observedGeneration !== object.metadata.generation,
    crossesNamespaces: ({ context }) => isBlocked(context, templateKey(context.object)),
    checksAccount: ({ context }) =>
      context.settings.behaviours.helmSkipsUninstallWithoutAccount === true && accountOf(context) !== undefined,
    isUninstalled: ({ context: { job } }) => job?.error === undefined || job.nothingLeft === 'not found',
  },
});

export const legacyWork = (): AnyStateMachine =>
  setup.createMachine({
    context: ({ input }) => input,
    initial: 'observing',
    states: {
      observing: {
        entry: assign({ object: ({ context }) => acknowledgeRequest(context.object) }),
        always: [
          {
            guard: 'hasNewGeneration',
            target: 'markingProgress',
            actions: assign({
              object: ({ context: { object } }) =>
                progressing(withStatus(object, { observedGeneration: object.metadata.generation })),
            }),
          },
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
          input: ({ context }) => context.object,
          onDone: { target: 'checkingChart', actions: 'keep' },
          onError: {
            target: 'done',
            actions: assign(({ context, event }) => {
              const message = `chart reconciliation failed: ${messageOf(event)}`;
              return notReady(context, { reason: 'ArtifactFailed', message }, { error: messageOf(event) });
            }),
          },
        },
      },
      checkingChart: {
        always: [
          { guard: 'sourceIsReady', target: 'checkingDependencies' },
          {
            target: 'done',
            actions: [
              { type: 'log', params: ({ context }) => context.source?.problem ?? '' },
              assign(({ context }) => waitingForChart(context)),
            ],
          },
        ],
      },
      checkingDependencies: {
        always: { guard: 'hasNoDependencies', target: 'composingValues' },
        invoke: {
          src: 'checkDependencies',
          input: ({ context }) => context.object,
          onDone: {
            target: 'composingValues',
            actions: { type: 'log', params: 'all dependencies are ready, proceeding with release' },
          },
          onError: {
            target: 'done',
            actions: [
              {
                type: 'log',
                params: ({ context, event }) =>
                  `dependencies do not meet ready condition (${messageOf(event)}), retrying in ${goDuration(dependencyInterval(context))}`,
              },
              assign(({ context, event }) =>
                notReady(
                  context,
                  { reason: 'DependencyNotReady', message: messageOf(event) },
                  { after: dependencyInterval(context) },
                ),
              ),
            ],
          },
        },
      },
      composingValues: {
        always: { guard: 'hasOnlyInlineValues', target: 'loadingChart', actions: 'keepInlineValues' },
        invoke: {
          src: 'composeValues',
          input: wholeContext,
          onDone: { target: 'loadingChart', actions: 'keepValues' },
          onError: {
            target: 'done',
            actions: assign(({ context, event }) =>
              notReady(context, { reason: 'InitFailed', message: messageOf(event) }, { requeue: true }),
            ),
          },
        },
      },
      loadingChart: {
        invoke: {
          src: 'loadChart',
          input: wholeContext,
          onDone: { target: 'buildingClient', actions: 'keep' },
          onError: {
            target: 'done',
            actions: assign(({ context, event }) =>
              notReady(
                context,
                { reason: 'ArtifactFailed', message: downloadError(context, event) },
                { requeue: true },
              ),
            ),
          },
        },
      },
      buildingClient: {
        always: { guard: 'needsNoCredentials', target: 'releasing' },
        invoke: {
          src: 'readCredentials',
          input: wholeContext,
          onDone: 'releasing',
          onError: {
            target: 'done',
            actions: assign(({ context, event }) =>
              notReady(context, { reason: 'InitFailed', message: messageOf(event) }, { error: messageOf(event) }),
            ),
          },
        },
      },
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
        invoke: {
          src: 'deleteChart',
          input: ({ context }) => context.object,
          onDone: 'choosing',
          onError: { target: 'done', actions: 'returnError' },
        },
      },
      choosing: {
        always: [
          {
            guard: 'isSuspendedRelease',
            target: 'done',
            actions: { type: 'log', params: 'skipping Helm uninstall for suspended resource' },
          },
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
            { target: 'done', actions: { type: 'log', params: 'skipping Helm uninstall' } },
          ],
        },
      },
      buildingClient: {
        entry: assign({ job: ({ context }) => jobFor(context, 'uninstall') }),
        always: { guard: 'needsNoCredentials', target: 'uninstalling' },
        invoke: {
          src: 'readCredentials',
          input: wholeContext,
          onDone: 'uninstalling',
          onError: { target: 'done', actions: 'returnError' },
        },
      },
      uninstalling: {
        ...uninstalling,
        onDone: [
          {
            guard: 'isUninstalled',
            target: 'done',
            actions: { type: 'log', params: 'uninstalled Helm release for deleted resource' },
          },
          { target: 'done', actions: 'returnJobError' },
        ],
      },
      done: { type: 'final' },
    },
  });
