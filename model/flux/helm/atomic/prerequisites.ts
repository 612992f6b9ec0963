// Source: fluxcd/helm-controller v0.37.0 and v1.6.3 internal/controller/helmrelease_controller.go.
import { assign } from 'xstate';
import { parseKey } from '../../../kubernetes/object.js';
import { failureOf } from '../../../runtime/client.js';
import type { PassResult } from '../../../runtime/definition.js';
import { conditionOf } from '../../common/conditions.js';
import { goDuration } from '../../common/finalizer-update.js';
import { featureGate } from '../../common/process-settings.js';
import { accessDenied, isBlocked, pathOf } from '../chart-template.js';
import { type HelmContext, mark, type Update, wholeContext } from '../context.js';
import { dependencyInterval } from '../prerequisites.js';
import { helmSetup, messageOf } from '../setup.js';
import { intervalOf, sourceKey } from '../spec.js';
import { notReady, stalled } from './status.js';

type Failed = { readonly context: HelmContext; readonly event: { readonly error: unknown } };

function denial(context: HelmContext): string | undefined {
  const key = sourceKey(context.object) ?? '';
  const { kind } = parseKey(key);
  if (isBlocked(context, key)) return accessDenied(kind, pathOf(key));
  if (kind !== 'ExternalArtifact' || featureGate(context.settings, 'ExternalArtifact')) return undefined;
  return `can't access '${kind}/${pathOf(key)}', ExternalArtifact feature gate is disabled`;
}

const accessIsDenied = ({ context }: Pick<Failed, 'context'>): boolean => denial(context) !== undefined;

function denied(context: HelmContext): Update {
  const message = denial(context) ?? '';
  const object = stalled(context.object, 'AccessDenied', message);
  return notReady({ ...context, object }, 'AccessDenied', message, { terminal: true, error: message });
}

/** With `chartRef` the messages stopped taking the source for a HelmChart. */
const speaksOfSources = ({ settings }: HelmContext): boolean => settings.behaviours.helmChartRef === true;

function waitingForSource(context: HelmContext): Update {
  const polls = context.settings.behaviours.helmPollsUnreadySource;
  const after = polls ? dependencyInterval(context) : intervalOf(context.object);
  const reason = speaksOfSources(context) ? 'SourceNotReady' : 'HelmChartNotReady';
  return notReady(context, reason, context.source?.problem ?? '', { after });
}

const failing = ({ context, event }: Failed, reason: string, prefix = ''): Update =>
  notReady(context, reason, prefix + messageOf(event), { error: messageOf(event) });

function withoutArtifact(failed: Failed): Update {
  const { context, event } = failed;
  if (failureOf(event).code !== 404) return failing(failed, 'ArtifactFailed', 'Could not load chart: ');
  const after = dependencyInterval(context);
  const message = `${speaksOfSources(context) ? 'Source' : 'Chart'} not ready: artifact not found. Retrying in ${goDuration(after)}`;
  return notReady(context, 'ArtifactFailed', message, { after });
}

const PREREQUISITE_FAILURES = [
  ...['DependencyNotReady', 'AccessDenied', 'ArtifactFailed', 'HelmChartNotReady', 'SourceNotReady'],
  ...['ValuesError', 'RESTClientError'],
];

export const hasResult = (result: PassResult): boolean => Object.values(result).some((value) => value !== undefined);

function withoutPassedFailure({ object, result, settings }: HelmContext): Update {
  const met = !hasResult(result) && !settings.behaviours.helmKeepsPassedFailure;
  if (!met || !PREREQUISITE_FAILURES.includes(conditionOf(object, 'Ready')?.reason ?? '')) return {};
  return { object: mark(object, 'Ready', 'Unknown', { reason: 'Progressing', message: 'reconciliation in progress' }) };
}

/** All that a release needs. A stage that fails sets `result`. */
export const prerequisites = helmSetup.createStateConfig({
  initial: 'checkingDependencies',
  states: {
    checkingDependencies: {
      always: { guard: 'hasNoDependencies', target: 'readingSource' },
      invoke: {
        src: 'checkDependencies',
        input: ({ context }) => context.object,
        onDone: { target: 'readingSource', actions: { type: 'log', params: 'all dependencies are ready' } },
        onError: {
          target: 'over',
          actions: [
            {
              type: 'log',
              params: ({ context, event }) =>
                `dependencies do not meet ready condition (${messageOf(event)}): retrying in ${goDuration(dependencyInterval(context))}`,
            },
            assign(({ context, event }) =>
              notReady(context, 'DependencyNotReady', messageOf(event), { after: dependencyInterval(context) }),
            ),
          ],
        },
      },
    },
    readingSource: {
      always: {
        guard: accessIsDenied,
        target: 'over',
        actions: assign(({ context }) => denied(context)),
      },
      invoke: {
        src: 'readSource',
        input: ({ context }) => context.object,
        onDone: { target: 'checkingSource', actions: assign({ source: ({ event }) => event.output }) },
        onError: {
          target: 'over',
          actions: assign((failed) => {
            const noun = speaksOfSources(failed.context) ? 'Source' : 'HelmChart';
            return failing(failed, 'ArtifactFailed', `could not get ${noun} object: `);
          }),
        },
      },
    },
    checkingSource: {
      always: [
        { guard: 'sourceIsReady', target: 'composingValues' },
        {
          target: 'over',
          actions: [
            { type: 'log', params: ({ context }) => context.source?.problem ?? '' },
            assign(({ context }) => waitingForSource(context)),
          ],
        },
      ],
    },
    composingValues: {
      always: { guard: 'hasOnlyInlineValues', target: 'loadingChart', actions: 'keepInlineValues' },
      invoke: {
        src: 'composeValues',
        input: wholeContext,
        onDone: { target: 'loadingChart', actions: 'keepValues' },
        onError: { target: 'over', actions: assign((failed) => failing(failed, 'ValuesError')) },
      },
    },
    loadingChart: {
      invoke: {
        src: 'loadChart',
        input: wholeContext,
        onDone: { target: 'buildingClient', actions: 'keep' },
        onError: { target: 'over', actions: assign((failed) => withoutArtifact(failed)) },
      },
    },
    buildingClient: {
      always: { guard: 'needsNoCredentials', target: 'over' },
      invoke: {
        src: 'readCredentials',
        input: wholeContext,
        onDone: 'over',
        onError: { target: 'over', actions: assign((failed) => failing(failed, 'RESTClientError')) },
      },
    },
    over: { type: 'final', entry: assign(({ context }) => withoutPassedFailure(context)) },
  },
});
