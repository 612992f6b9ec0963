import { assign, emit, enqueueActions } from 'xstate';
import { isEmpty } from '../../../kubernetes/plain-data.js';
import { conditionOf, marked, reconciling, stalled, withoutConditions } from '../../common/conditions.js';
import { goDuration, intervalOf } from '../../common/process-settings.js';
import type { HelmContext, HelmStep, Update } from '../context.js';
import { atomic } from '../messages.js';
import { activeRemediation, lastAction, type ReleaseAction, remediationOf, retryInterval } from '../remediation.js';
import { helmSetup } from '../setup.js';
import { actionTimeout, detectsDrift, field } from '../spec.js';
import { jobFor } from '../storage-calls.js';
import {
  historyOf,
  observeStorage,
  type ReleaseState,
  releaseState,
  rollbackTarget,
  rollbackTargetIsStored,
} from './release-state.js';
import * as status from './status.js';

const TAKEN_OVER =
  "Helm's storage has a revision under its release name that it did not make, so it upgrades that release to its own chart.";

function stateError(context: HelmContext, error?: string): Partial<HelmContext> {
  return status.notReady(context, atomic.stateUnknown({ error }), { error: atomic.stateUnknownError({ error }) });
}

/** A reconcile runs at most one action of each type. */
const STEP_TYPES: Readonly<Record<HelmStep, string>> = {
  install: 'release',
  upgrade: 'release',
  rollback: 'remediate',
  uninstall: 'remediate',
  test: 'test',
  unlock: 'unlock',
  'correct cluster drift': 'drift correction',
};

export const announcement = ({ object, next = 'install' }: HelmContext) => ({
  step: next,
  timeout: goDuration(actionTimeout(object, next)),
});

function announce(context: HelmContext): Update {
  const type = STEP_TYPES[context.next as HelmStep];
  const text = atomic.running(announcement(context));
  const object = reconciling(context.object, text);
  return {
    object: type === 'release' ? marked(object, 'Ready', 'Unknown', text) : object,
    ran: [...(context.ran ?? []), type],
    historyChanged: true,
  };
}

/** Whether Helm refused this same attempt last time before it stored anything. Such a failure is not counted. */
function repeatsRefusedAttempt({ saved, object, next }: HelmContext): boolean {
  const isUnchanged = ['Generation', 'Revision', 'ConfigDigest'].every(
    (name) => saved.status?.[`lastAttempted${name}`] === object.status?.[`lastAttempted${name}`],
  );
  const failed = conditionOf(saved, 'Released')?.reason.toLowerCase() === `${next}failed`;
  return isUnchanged && failed && lastAction(saved) === next && !activeRemediation(saved)?.failures;
}

/** Helm merges preserved values into the controller's own map, unless that is empty. They last for this reconcile. */
const valuesAfter = ({ config = {}, values, job }: HelmContext): string | undefined =>
  isEmpty(config) ? values : (job?.revision?.configDigest ?? values);

/** Why a release that is in sync is still not Ready, if it isn't. */
function staleCondition({ object }: HelmContext): string | undefined {
  const status = conditionOf(object, 'Ready')?.status;
  if (status === 'True' || conditionOf(object, 'Ready')?.reason === 'TestFailed') return undefined;
  const stuck = 'The release is deployed and in sync, so no Helm action runs';
  return status === 'False'
    ? `${stuck}, and nothing replaces the condition that an earlier failure left.`
    : `${stuck}, and only an action writes the Released condition that Ready is copied from. That write was lost.`;
}

export const loopSetup = helmSetup.extend({
  guards: {
    stateIs: ({ context }, state: ReleaseState) => releaseState(context).state === state,
    detectsDrift: ({ context }) => detectsDrift(context.object),
    correctsDrift: ({ context }) => field(context.object, 'driftDetection', 'mode') === 'enabled',
    isForced: ({ context }) => context.forced === true,
    mayAttempt: ({ context }, action: ReleaseAction) =>
      context.forced === true || !remediationOf(context.object, action).exhausted,
    retriesOnFailure: ({ context }) => retryInterval(context) !== undefined,
    hasNoFailureCount: ({ context }) => !activeRemediation(context.object)?.failures,
    hasRetriesLeft: ({ context }) => !activeRemediation(context.object)?.exhausted,
    leavesLastFailure: ({ context }) => {
      const remediation = activeRemediation(context.object);
      return remediation?.exhausted === true && !remediation.remediatesLastFailure;
    },
    remediatesByUninstall: ({ context }) => activeRemediation(context.object)?.strategy === 'uninstall',
    hasNoRollbackTarget: ({ context }) => rollbackTarget(context.object) === undefined,
    rollbackTargetIsStored: ({ context }) => rollbackTargetIsStored(context),
    ranItsType: ({ context }) => context.ran?.includes(STEP_TYPES[context.next as HelmStep]) ?? false,
    repeatsRefusedAttempt: ({ context }) => repeatsRefusedAttempt(context),
    nextIs: ({ context }, step: HelmStep) => context.next === step,
    failedWithoutStoring: ({ context: { job } }) => job?.error !== undefined && !job.stored,
    reinstallsAfterUninstall: ({ context }) =>
      context.settings.behaviours.helmReinstallsAfterUninstall === true &&
      context.next === 'uninstall' &&
      lastAction(context.object) === 'upgrade',
    stallsAfterRemediation: ({ context }) => context.settings.behaviours.helmStallsAfterRemediation === true,
  },
  actions: {
    observeStorage: assign(({ context }) => observeStorage(context)),
    logState: emit(({ context }) => ({ type: 'log', level: 'info', message: releaseState(context).text ?? '' })),
    failState: assign(({ context }, error: string) => stateError(context, error)),
    failUnknownState: assign(({ context }) => stateError(context, releaseState(context).text)),
    plan: assign({ next: (_, step: HelmStep) => step }),
    explainTakeOver: enqueueActions(({ context, enqueue }) => {
      if (historyOf(context.object).length > 0) enqueue.emit({ type: 'cause', text: TAKEN_OVER });
    }),
    clearHistory: assign({ object: ({ context }) => status.withHistory(context.object, []) }),
    settleConditions: assign({ object: ({ context }) => status.inSync(context) }),
    announce: assign(({ context }) => announce(context)),
    startRelease: assign(({ context }) => {
      const action = context.next as ReleaseAction;
      return { object: status.beforeRelease(context.object, action), job: jobFor(context, action) };
    }),
    startRollback: assign({
      job: ({ context }) => ({ ...jobFor(context, 'rollback'), to: rollbackTarget(context.object)?.version }),
    }),
    recordRelease: assign(({ context }) => ({ object: status.afterRelease(context), values: valuesAfter(context) })),
    recordTests: assign({ object: ({ context }) => status.afterTests(context) }),
    forgetRemediation: assign({ object: ({ context }) => status.withoutRemediation(context.object) }),
    markDrifted: assign({ object: ({ context }) => status.withDrift(context) }),
    markCorrecting: assign({
      object: ({ context: { object, settings } }) =>
        settings.behaviours.helmUnreadyWhileCorrecting
          ? marked(object, 'Ready', 'Unknown', atomic.correctingDrift({}))
          : object,
    }),
    recordRollback: assign({ object: ({ context }) => status.afterRollback(context) }),
    recordUninstall: assign({ object: ({ context }) => status.afterUninstallRemediation(context) }),
    complete: assign(({ context }) => ({
      object: status.completed(context),
      result: { after: intervalOf(context.object) },
    })),
    explainStaleCondition: enqueueActions(({ context, enqueue }) => {
      const text = staleCondition(context);
      if (text) enqueue.emit({ type: 'cause', text });
    }),
    pause: assign(({ context: { object } }) => ({
      object: withoutConditions(object, 'Reconciling'),
      result: { after: intervalOf(object) },
    })),
    requeue: assign(({ context: { object } }) => {
      const message = conditionOf(object, 'Ready')?.message ?? '';
      return { object: reconciling(object, { reason: 'ProgressingWithRetry', message }), result: { requeue: true } };
    }),
    retryLater: assign(({ context }) => {
      const after = retryInterval(context) ?? 0;
      return { object: reconciling(context.object, atomic.retrying({ delay: goDuration(after) })), result: { after } };
    }),
    giveUp: assign(({ context: { object } }, error: string) => {
      const text = atomic.outOfRetries({ verb: lastAction(object), count: activeRemediation(object)?.failures });
      return { object: stalled(object, text), result: { terminal: true, error } };
    }),
    giveUpRollback: assign({
      object: ({ context }) => stalled(context.object, atomic.noRollbackTarget({})),
      result: { terminal: true, error: atomic.noRollbackTargetError({}) },
    }),
  },
});
