import { assign, emit, enqueueActions } from 'xstate';
import type { HelmContext, Step } from '../context.js';
import { atomic } from '../messages.js';
import { activeRemediation, lastAction, type ReleaseAction, remediationOf, retryInterval } from '../remediation.js';
import { helmSetup } from '../setup.js';
import { field } from '../spec.js';
import { jobFor } from '../storage-calls.js';
import * as steps from './loop-steps.js';
import {
  historyOf,
  isSame,
  type ReleaseState,
  releaseState,
  rollbackTarget,
  takeRequest,
  withAdoptedRelease,
} from './release-state.js';
import * as status from './status.js';

const TAKEN_OVER =
  "Helm's storage has a revision under its release name that it did not make, so it upgrades that release to its own chart.";

const driftMode = ({ object }: HelmContext): unknown => field(object, 'driftDetection', 'mode');

function stateError(context: HelmContext, error?: string): Partial<HelmContext> {
  return status.notReady(context, atomic.stateUnknown({ error }), { error: atomic.stateUnknownError({ error }) });
}

export const loopSetup = helmSetup.extend({
  guards: {
    stateIs: ({ context }, state: ReleaseState) => releaseState(context).state === state,
    detectsDrift: ({ context }) => driftMode(context) === 'enabled' || driftMode(context) === 'warn',
    correctsDrift: ({ context }) => driftMode(context) === 'enabled',
    hasDrifted: ({ context }) => Boolean(context.drifted?.length),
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
    rollbackTargetIsStored: ({ context }) => {
      const target = rollbackTarget(context.object);
      return context.revisions?.some((revision) => target && isSame(revision, target)) ?? false;
    },
    ranItsType: ({ context }) => context.ran?.includes(steps.STEP_TYPES[context.next as Step]) ?? false,
    repeatsRefusedAttempt: ({ context }) => steps.repeatsRefusedAttempt(context),
    nextIs: ({ context }, step: Step) => context.next === step,
    failedWithoutStoring: ({ context: { job } }) => job?.error !== undefined && !job.stored,
    reinstallsAfterUninstall: ({ context }) =>
      context.settings.behaviours.helmReinstallsAfterUninstall === true &&
      context.next === 'uninstall' &&
      lastAction(context.object) === 'upgrade',
    stallsAfterRemediation: ({ context }) => context.settings.behaviours.helmStallsAfterRemediation === true,
  },
  actions: {
    observeStorage: assign(({ context }) => {
      const { object, requested } = takeRequest(withAdoptedRelease(context), 'Force');
      return { object, forced: requested, drifted: undefined, job: undefined, next: undefined };
    }),
    logState: emit(({ context }) => ({ type: 'log', level: 'info', message: releaseState(context).text ?? '' })),
    failState: assign(({ context }, error: string) => stateError(context, error)),
    failUnknownState: assign(({ context }) => stateError(context, releaseState(context).text)),
    plan: assign({ next: (_, step: Step) => step }),
    explainTakeOver: enqueueActions(({ context, enqueue }) => {
      if (historyOf(context.object).length > 0) enqueue.emit({ type: 'cause', text: TAKEN_OVER });
    }),
    clearHistory: assign({ object: ({ context }) => status.withHistory(context.object, []) }),
    settleConditions: assign({ object: ({ context }) => status.inSync(context) }),
    announce: assign(({ context }) => steps.announce(context)),
    startRelease: assign(({ context }) => {
      const action = context.next as ReleaseAction;
      return { object: status.beforeRelease(context.object, action), job: jobFor(context, action) };
    }),
    startRollback: assign({
      job: ({ context }) => ({ ...jobFor(context, 'rollback'), to: rollbackTarget(context.object)?.version }),
    }),
    startUninstall: assign({ job: ({ context }) => jobFor(context, 'uninstall') }),
    recordRelease: assign({ object: ({ context }) => status.afterRelease(context) }),
    recordRollback: assign({ object: ({ context }) => status.afterRollback(context) }),
    recordUninstall: assign({ object: ({ context }) => status.afterUninstallRemediation(context) }),
    complete: assign(({ context }) => steps.complete(context)),
    explainStaleCondition: enqueueActions(({ context, enqueue }) => {
      const text = steps.staleCondition(context);
      if (text) enqueue.emit({ type: 'cause', text });
    }),
    pause: assign(({ context }) => steps.pause(context)),
    requeue: assign(({ context }) => steps.requeue(context)),
    retryLater: assign(({ context }) => steps.retryLater(context)),
    giveUp: assign(({ context }, error: string) => steps.giveUp(context, error)),
    giveUpRollback: assign(({ context }) => steps.giveUpRollback(context)),
  },
});
