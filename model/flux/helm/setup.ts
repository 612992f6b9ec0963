import { assign, emit, setup } from 'xstate';
import { SECOND } from '../../../src/engine/duration.js';
import { failureOf } from '../../runtime/client.js';
import { patchActors } from '../common/patch-stage.js';
import type { ReconcileEmitted } from '../common/reconcile.js';
import { applyChart, deleteChart, reconcileChart } from './chart-template.js';
import type { HelmContext, HelmJob, WithJob } from './context.js';
import { deployCalls } from './deploy-calls.js';
import { hookCalls, hooksOf, type Phase } from './hooks.js';
import { reportInterruption } from './interruption.js';
import { prepare } from './prepare.js';
import { checkDependencies, findAccount, needsCredentials, readCredentials } from './prerequisites.js';
import { movedTo } from './render.js';
import { loadChart, readSource } from './source.js';
import { actionTimeout, entries, field, isOn, targetNamespace, type Verb } from './spec.js';
import type { Revision } from './storage.js';
import { awaitCache, correctDrift, detectDrift, jobFor, latestOf, readStorage, unlock } from './storage-calls.js';
import { removedObjects, uninstallCalls } from './uninstall-calls.js';
import { composed, composeValues, inlineValues } from './values.js';
import { awaitedObjects, waitCalls } from './wait.js';

const jobOf = (context: HelmContext): HelmJob => context.job as HelmJob;
const outputOf = <Output>(event: object): Output => (event as { output: Output }).output;
export const messageOf = (event: object): string => failureOf(event as { error: unknown }).message;

const waits = (context: HelmContext): boolean => !isOn(context.object, jobOf(context).verb, 'disableWait');

/** The calls, guards and actions that the charts before and after the rewrite have in common. */
export const helmSetup = setup({
  types: { context: {} as HelmContext, input: {} as HelmContext, emitted: {} as ReconcileEmitted },
  actors: {
    ...patchActors,
    ...{ reconcileChart, applyChart, deleteChart, readSource, loadChart, composeValues },
    ...{ checkDependencies, readCredentials, findAccount, awaitCache, reportInterruption },
    ...{ readStorage, unlock, detectDrift, correctDrift },
    ...{ prepare, ...hookCalls, ...deployCalls, ...waitCalls, ...uninstallCalls },
  },
  guards: {
    patchFailed: ({ context }) => context.patchError !== undefined,
    namesNoChart: ({ context: { object, settings } }) => {
      const hasRef = settings.behaviours.helmChartRef === true && field(object, 'chartRef') !== undefined;
      return hasRef === (field(object, 'chart') !== undefined);
    },
    hasDrifted: ({ context }) => Boolean(context.drifted?.length),
    sourceIsReady: ({ context }) => context.source?.problem === undefined,
    hasNoDependencies: ({ context }) => entries(context.object, 'dependsOn').length === 0,
    hasOnlyInlineValues: ({ context }) => entries(context.object, 'valuesFrom').length === 0,
    needsNoCredentials: ({ context }) => !needsCredentials(context),
    isSuspendedRelease: ({ context }) => isOn(context.object, 'suspend'),
    hasNoChartToDelete: ({ context }) => !context.object.status?.helmChart,
    accountExists: ({ event }) => outputOf<boolean>(event),
    notFound: ({ event }) => event.error.code === 404,
    alreadyUninstalled: ({ context }) => context.job?.revision?.status === 'uninstalled',
    defersProgress: ({ context }) => context.defersProgress === true,
    actionFailed: ({ context }) => jobOf(context).error !== undefined,
    awaitsHook: ({ context }) => jobOf(context).hook !== undefined && jobOf(context).error === undefined,
    hasNoHooks: ({ context }, phase: Phase) => hooksOf({ ...(context as WithJob), phase }).length === 0,
    waitsForObjects: ({ context }) => waits(context) && awaitedObjects(context as WithJob).length > 0,
    waitsForUnseenWorkload: ({ context }) => waits(context) && Boolean(jobOf(context).rollout),
    waitsForRemoval: ({ context }) =>
      context.settings.behaviours.helmUninstallWaits === true &&
      waits(context) &&
      removedObjects(context as WithJob).length > 0,
  },
  actions: {
    log: emit((_, message: string) => ({ type: 'log' as const, level: 'info' as const, message })),
    explain: emit((_, text: string) => ({ type: 'cause' as const, text })),
    keep: assign(({ event }) => outputOf<Partial<HelmContext>>(event)),
    keepInlineValues: assign(({ context }) => composed(inlineValues(context.object))),
    startJob: assign({ job: ({ context }, verb: Verb) => jobFor(context, verb) }),
    startTests: assign({
      job: ({ context }) => ({
        ...jobFor(context, 'test'),
        revision: movedTo(latestOf(context) as Revision, targetNamespace(context.object)),
      }),
    }),
    keepJob: assign({ job: ({ event }) => outputOf<HelmJob>(event) }),
    deferProgress: assign({ defersProgress: true }),
    failJob: assign({ job: ({ context, event }) => ({ ...jobOf(context), error: messageOf(event) }) }),
    returnError: assign({ result: ({ event }) => ({ error: messageOf(event) }) }),
    returnJobError: assign({ result: ({ context }) => ({ error: jobOf(context).error }) }),
    returnPatchError: assign({ result: ({ context }) => ({ error: context.patchError }) }),
  },
  delays: {
    actionTimeout: ({ context }) => actionTimeout(context.object, jobOf(context).verb),
    rollout: ({ context }) => jobOf(context).rollout ?? 0,
    downloadRetry: ({ context }) => Math.min(5 * 2 ** (context.downloadRetries ?? 0), 30) * SECOND,
    cacheTimeout: 10 * SECOND,
  },
});

/** The action that begins a Helm action on the release that the spec names. */
export const start = (verb: Verb) => ({ type: 'startJob', params: verb }) as const;

// Transitions at the end of a call. `keeping` merges the call's output into the context.
export const keeping = (target: string) => ({ target, actions: 'keep' }) as const;
export const keepingJob = (target: string) => ({ target, actions: 'keepJob' }) as const;
export const failingJob = (target: string) => ({ target, actions: 'failJob' }) as const;
export const returningError = (target: string) => ({ target, actions: 'returnError' }) as const;

export type WithContext = { readonly context: HelmContext };
export const logged = (text: string | ((args: WithContext) => string)) => ({ type: 'log', params: text }) as const;

export type Stage = Parameters<typeof helmSetup.createStateConfig>[0];

export const NO_CHART =
  'It must have exactly one of spec.chart and, from Flux 2.3, spec.chartRef. A real API server refuses the manifest.';
