// Source: fluxcd/helm-controller v0.36.2 and v1.6.3 internal/controller/helmrelease_controller.go.
import { assign } from 'xstate';
import { failureOf } from '../../runtime/client.js';
import type { WorkResult } from '../../runtime/definition.js';
import { marked, type Reasoned, stalled } from '../common/conditions.js';
import { cel } from '../common/messages.js';
import { patchStage } from '../common/patch-stage.js';
import { dependencyDelay, flagValue, goDuration } from '../common/process-settings.js';
import { download } from '../source/messages.js';
import { type HelmContext, releaseOnly, type Update, wholeContext } from './context.js';
import { say } from './messages.js';
import { INVALID_EXPRESSION } from './prerequisites.js';
import { keeping, messageOf, type Stage } from './setup.js';

type NotReady = (context: HelmContext, text: Reasoned, result: WorkResult) => Update;
type Ending = { readonly target: string };
type Failed = { readonly context: HelmContext; readonly event: object };

const delayOf = ({ settings }: HelmContext): string => goDuration(dependencyDelay(settings));
const isAtomic = ({ settings }: HelmContext): boolean => settings.behaviours.helmAtomicRelease === true;
/** Before the rewrite these failures back off without an error. */
const backOff = (context: HelmContext, error: string): WorkResult =>
  isAtomic(context) ? { error } : { requeue: true };

/** A CEL expression that does not compile stalls the release. */
export function misconfigured({ object }: HelmContext, error: string): Update {
  const text = cel.terminal({ error });
  return { object: stalled(marked(object, 'Ready', 'False', text), text), result: { terminal: true, error } };
}

/** The HTTP client retries a server that is down, within the reconcile. Source: v1.6.1 internal/loader/client.go. */
function retriesDownload({ context, event }: Failed): boolean {
  const { source, settings, downloadRetries = 0 } = context;
  const isDown = messageOf(event) === download.serverDown({ url: String(source?.artifact?.url) });
  return isDown && downloadRetries < Number(flagValue(settings, 'http-retry') ?? 9);
}

/** The stages that a release goes through before and after the rewrite. One that fails sets `result` and goes to `end`. */
export function prerequisiteStages(notReady: NotReady, end: string) {
  const failing =
    (complaint: typeof say.noClient, resultOf = (_: HelmContext, error: string): WorkResult => ({ error })) =>
    ({ context, event }: Failed): Update =>
      notReady(context, complaint({ error: messageOf(event) }, context), resultOf(context, messageOf(event)));
  const withoutChart = ({ context, event }: Failed): Update => {
    const { code, reason, message } = failureOf(event as { error: unknown });
    if (reason === 'ChartMutateError') return notReady(context, { reason, message }, { error: message });
    if (code !== 404) return failing(say.chartNotLoaded, backOff)({ context, event });
    const text = say.artifactLost({ url: String(context.source?.artifact?.url), delay: delayOf(context) }, context);
    const result = isAtomic(context) ? { after: dependencyDelay(context.settings) } : { requeue: true };
    return notReady(context, text, result);
  };
  const ending = (update: (args: Failed) => Update, log?: (args: Failed) => string): Ending =>
    ({ target: end, actions: [...(log ? [{ type: 'log', params: log }] : []), assign(update)] }) as Ending;
  return {
    sourceUnreadable: ending(failing(say.sourceUnreadable)),
    checkingSource: (next: string, waitOf: (context: HelmContext) => number | undefined): Stage => ({
      always: [
        { guard: 'sourceIsReady', target: next },
        ending(
          ({ context }) =>
            notReady(context, say.awaitingSource({ problem: context.source?.problem }, context), {
              after: waitOf(context),
            }),
          ({ context }) => context.source?.problem ?? '',
        ),
      ],
    }),
    checkingDependencies: (next: string): Stage => ({
      always: { guard: 'hasNoDependencies', target: next },
      invoke: {
        src: 'checkDependencies',
        input: releaseOnly,
        onDone: { target: next, actions: { type: 'log', params: ({ context }) => say.dependenciesReady({}, context) } },
        onError: [
          {
            guard: ({ event }) => failureOf(event).reason === INVALID_EXPRESSION,
            ...ending(({ context, event }) => misconfigured(context, messageOf(event))),
          },
          ending(
            failing(say.dependenciesUnready, ({ settings }) => ({ after: dependencyDelay(settings) })),
            ({ context, event }) =>
              say.awaitingDependencies({ error: messageOf(event), delay: delayOf(context) }, context),
          ),
        ],
      },
    }),
    preparing: (next: string): Record<string, Stage> => ({
      composingValues: {
        always: { guard: 'hasOnlyInlineValues', target: 'loadingChart', actions: 'keepInlineValues' },
        invoke: {
          src: 'composeValues',
          input: wholeContext,
          onDone: keeping('loadingChart'),
          onError: ending(failing(say.valuesFailed, backOff)),
        },
      },
      loadingChart: {
        invoke: {
          src: 'loadChart',
          input: wholeContext,
          onDone: keeping('buildingClient'),
          onError: [{ guard: retriesDownload, target: 'showingProgress' }, ending(withoutChart)],
        },
      },
      // The reconcile now takes time, so the mark that it began with can be seen.
      showingProgress: patchStage('awaitingServer', { wholeStatus: (context: HelmContext) => !isAtomic(context) }),
      awaitingServer: {
        after: {
          downloadRetry: {
            target: 'loadingChart',
            actions: assign({ downloadRetries: ({ context }) => (context.downloadRetries ?? 0) + 1 }),
          },
        },
      },
      buildingClient: {
        always: { guard: 'needsNoCredentials', target: next },
        invoke: { src: 'readCredentials', input: wholeContext, onDone: next, onError: ending(failing(say.noClient)) },
      },
    }),
  };
}
