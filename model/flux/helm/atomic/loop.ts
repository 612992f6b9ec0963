// Source: fluxcd/helm-controller v0.37.0 and v1.6.3 internal/reconcile/atomic_release.go.

import { assign } from 'xstate';
import { patchStage } from '../../common/patch-stage.js';
import { deploying, testing, uninstalling } from '../action-stages.js';
import { type HelmStep, wholeContext } from '../context.js';
import { atomic } from '../messages.js';
import { OUT_OF_RETRIES } from '../remediation.js';
import { keeping, logged, messageOf, returningError, start } from '../setup.js';
import { announcement, loopSetup } from './loop-setup.js';
import type { ReleaseState } from './release-state.js';
import { afterUnlock } from './status.js';

const NO_TARGET =
  'No revision of it has ever been deployed, so there is nothing to roll back to, and its retries go unused.';

const when = (state: ReleaseState, target: string) => ({ guard: { type: 'stateIs', params: state }, target }) as const;
const run = (step: HelmStep) => ({ target: 'planned', actions: { type: 'plan', params: step } }) as const;
const failState = (complaint: typeof atomic.diffFailed) =>
  ({
    target: 'over',
    actions: { type: 'failState', params: ({ event }: { event: object }) => complaint({ error: messageOf(event) }) },
  }) as const;
const giveUp = (error: string) => ({ target: 'outOfRetries', actions: { type: 'giveUp', params: error } }) as const;
const saveThen = (next: string): unknown => [
  { guard: 'patchFailed', target: 'over', actions: 'returnPatchError' },
  next,
];

/** Determines the release's state and runs the action for it, until there is none or one of its type has run. */
export const atomicRelease = loopSetup.createStateConfig({
  initial: 'readingStorage',
  states: {
    readingStorage: {
      invoke: {
        src: 'readStorage',
        input: wholeContext,
        onDone: { target: 'determiningState', actions: ['keep', 'observeStorage'] },
        onError: failState(atomic.storageUnreadable),
      },
    },
    determiningState: {
      always: [
        when('Absent', 'absent'),
        when('Locked', 'locked'),
        when('Unmanaged', 'unmanaged'),
        when('OutOfSync', 'outOfSync'),
        when('Failed', 'failed'),
        when('Untested', 'untested'),
        { guard: { type: 'stateIs', params: 'Unknown' }, target: 'over', actions: 'failUnknownState' },
        { guard: 'detectsDrift', target: 'detectingDrift' },
        { target: 'inSync' },
      ],
    },
    detectingDrift: {
      invoke: {
        src: 'detectDrift',
        input: wholeContext,
        onDone: keeping('diffed'),
        onError: failState(atomic.diffFailed),
      },
    },
    diffed: { always: [{ guard: 'hasDrifted', target: 'drifted' }, { target: 'inSync' }] },

    absent: {
      entry: 'logState',
      always: [
        { guard: { type: 'mayAttempt', params: 'install' }, ...run('install') },
        giveUp(atomic.cannotRelease({ verb: 'install' })),
      ],
    },
    locked: { entry: 'logState', always: run('unlock') },
    unmanaged: { entry: ['logState', 'explainTakeOver', 'clearHistory'], always: run('upgrade') },
    outOfSync: {
      entry: 'logState',
      always: [
        { guard: { type: 'mayAttempt', params: 'upgrade' }, ...run('upgrade') },
        giveUp(atomic.cannotRelease({ verb: 'upgrade' })),
      ],
    },
    failed: {
      entry: 'logState',
      always: [
        { guard: 'retriesOnFailure', ...run('upgrade') },
        { guard: 'hasNoFailureCount', ...run('upgrade') },
        { guard: 'isForced', ...run('upgrade') },
        { guard: 'leavesLastFailure', ...giveUp(atomic.cannotRemediate({})) },
        { guard: 'remediatesByUninstall', ...run('uninstall') },
        {
          guard: 'hasNoRollbackTarget',
          target: 'over',
          actions: ['giveUpRollback', { type: 'explain', params: NO_TARGET }],
        },
        { guard: 'rollbackTargetIsStored', ...run('rollback') },
        run('upgrade'),
      ],
    },
    untested: { entry: ['logState', 'forgetRemediation'], always: run('test') },
    drifted: {
      entry: [logged(atomic.drifted({})), 'markDrifted'],
      always: [{ guard: 'correctsDrift', ...run('correct cluster drift') }, { target: 'complete' }],
    },
    inSync: {
      entry: logged(atomic.inSync({})),
      always: [
        { guard: 'isForced', ...run('upgrade') },
        { target: 'complete', actions: 'settleConditions' },
      ],
    },

    planned: {
      always: [
        { guard: 'ranItsType', target: 'stoppingBeforeAction' },
        { guard: 'repeatsRefusedAttempt', target: 'starting', actions: ['announce', 'deferProgress'] },
        { target: 'announcing', actions: 'announce' },
      ],
    },
    announcing: patchStage(saveThen('starting')),
    starting: {
      entry: { type: 'log', params: ({ context }) => atomic.runningLog(announcement(context)) },
      always: [
        { guard: { type: 'nextIs', params: 'unlock' }, target: 'unlocking' },
        {
          guard: { type: 'nextIs', params: 'correct cluster drift' },
          target: 'correctingDrift',
          actions: 'markCorrecting',
        },
        { guard: { type: 'nextIs', params: 'test' }, target: 'testing', actions: 'startTests' },
        { guard: { type: 'nextIs', params: 'rollback' }, target: 'rollingBack', actions: 'startRollback' },
        { guard: { type: 'nextIs', params: 'uninstall' }, target: 'uninstalling', actions: start('uninstall') },
        { target: 'installingOrUpgrading', actions: 'startRelease' },
      ],
    },
    installingOrUpgrading: { ...deploying, onDone: { target: 'attempted', actions: 'recordRelease' } },
    testing: { ...testing, onDone: { target: 'attempted', actions: 'recordTests' } },
    rollingBack: { ...deploying, onDone: { target: 'remediated', actions: 'recordRollback' } },
    uninstalling: { ...uninstalling, onDone: { target: 'remediated', actions: 'recordUninstall' } },
    unlocking: {
      invoke: {
        src: 'unlock',
        input: wholeContext,
        onDone: {
          target: 'savingProgress',
          actions: assign({ object: ({ context, event }) => afterUnlock(context, event.output) }),
        },
        onError: returningError('over'),
      },
    },
    correctingDrift: {
      invoke: { src: 'correctDrift', input: wholeContext, onDone: 'savingProgress', onError: 'savingProgress' },
    },
    attempted: { always: [{ guard: 'failedWithoutStoring', target: 'actionError' }, { target: 'savingProgress' }] },
    savingProgress: patchStage(saveThen('readingStorage')),

    actionError: {
      always: [
        { guard: 'retriesOnFailure', target: 'over', actions: 'retryLater' },
        { target: 'over', actions: 'returnJobError' },
      ],
    },
    stoppingBeforeAction: {
      always: [
        { guard: 'retriesOnFailure', target: 'over', actions: 'retryLater' },
        { guard: 'hasRetriesLeft', target: 'over', actions: 'requeue' },
        { target: 'over', actions: 'pause' },
      ],
    },
    remediated: {
      always: [
        { guard: 'failedWithoutStoring', target: 'actionError' },
        { guard: 'hasRetriesLeft', target: 'over', actions: 'requeue' },
        { guard: 'reinstallsAfterUninstall', target: 'over', actions: 'requeue' },
        { guard: 'stallsAfterRemediation', ...giveUp(atomic.outOfRetriesError({})) },
        { target: 'over', actions: 'pause' },
      ],
    },
    outOfRetries: { entry: { type: 'explain', params: OUT_OF_RETRIES }, always: 'over' },
    complete: { entry: ['complete', 'explainStaleCondition'], always: 'over' },
    over: { type: 'final' },
  },
});
