// Source: fluxcd/helm-controller v0.37.0 and v1.6.3 internal/reconcile/atomic_release.go.
import { assign } from 'xstate';
import { patchStage } from '../../common/patch-stage.js';
import { deploying, uninstalling } from '../action-stages.js';
import { type Step, wholeContext } from '../context.js';
import { OUT_OF_RETRIES } from '../remediation.js';
import { loopSetup } from './loop-setup.js';
import { announcement } from './loop-steps.js';
import type { ReleaseState } from './release-state.js';
import { afterUnlock } from './status.js';

const NO_TARGET =
  'No revision of it has ever been deployed, so there is nothing to roll back to, and its retries go unused.';

const when = (state: ReleaseState, target: string) => ({ guard: { type: 'stateIs', params: state }, target }) as const;
const run = (step: Step) => ({ target: 'planned', actions: { type: 'plan', params: step } }) as const;
const logged = (text: string) => ({ type: 'logState', params: text }) as const;
const giveUp = (detail: string) => ({ target: 'outOfRetries', actions: { type: 'giveUp', params: detail } }) as const;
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
        onError: {
          target: 'over',
          actions: { type: 'failStateOn', params: 'failed to retrieve last release from storage' },
        },
      },
    },
    determiningState: {
      always: [
        when('Absent', 'absent'),
        when('Locked', 'locked'),
        when('Unmanaged', 'unmanaged'),
        when('OutOfSync', 'outOfSync'),
        when('Failed', 'failed'),
        { guard: { type: 'stateIs', params: 'Unknown' }, target: 'over', actions: 'failUnknownState' },
        { guard: 'detectsDrift', target: 'detectingDrift' },
        { target: 'inSync' },
      ],
    },
    detectingDrift: {
      invoke: {
        src: 'detectDrift',
        input: wholeContext,
        onDone: { target: 'diffed', actions: 'keep' },
        onError: { target: 'over', actions: { type: 'failStateOn', params: 'unable to determine cluster state' } },
      },
    },
    diffed: { always: [{ guard: 'hasDrifted', target: 'drifted' }, { target: 'inSync' }] },

    absent: {
      entry: logged('release not installed'),
      always: [
        { guard: { type: 'mayAttempt', params: 'install' }, ...run('install') },
        giveUp('cannot install release'),
      ],
    },
    locked: { entry: logged('release locked'), always: run('unlock') },
    unmanaged: {
      entry: [logged('release not managed by controller'), 'explainTakeOver', 'clearHistory'],
      always: run('upgrade'),
    },
    outOfSync: {
      entry: logged('release out-of-sync with desired state'),
      always: [
        { guard: { type: 'mayAttempt', params: 'upgrade' }, ...run('upgrade') },
        giveUp('cannot upgrade release'),
      ],
    },
    failed: {
      entry: logged('release is in a failed state'),
      always: [
        { guard: 'retriesOnFailure', ...run('upgrade') },
        { guard: 'hasNoFailureCount', ...run('upgrade') },
        { guard: 'isForced', ...run('upgrade') },
        { guard: 'leavesLastFailure', ...giveUp('cannot remediate failed release') },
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
    drifted: {
      entry: logged('detected changes in cluster state'),
      always: [{ guard: 'correctsDrift', ...run('correct cluster drift') }, { target: 'complete' }],
    },
    inSync: {
      entry: logged('release in-sync with desired state'),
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
      entry: { type: 'log', params: ({ context }) => `running ${announcement(context)}` },
      always: [
        { guard: { type: 'nextIs', params: 'unlock' }, target: 'unlocking' },
        { guard: { type: 'nextIs', params: 'correct cluster drift' }, target: 'correctingDrift' },
        { guard: { type: 'nextIs', params: 'rollback' }, target: 'rollingBack', actions: 'startRollback' },
        { guard: { type: 'nextIs', params: 'uninstall' }, target: 'uninstalling', actions: 'startUninstall' },
        { target: 'installingOrUpgrading', actions: 'startRelease' },
      ],
    },
    installingOrUpgrading: { ...deploying, onDone: { target: 'attempted', actions: 'recordRelease' } },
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
        onError: { target: 'over', actions: 'returnError' },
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
        { guard: 'stallsAfterRemediation', ...giveUp('') },
        { target: 'over', actions: 'pause' },
      ],
    },
    outOfRetries: { entry: { type: 'explain', params: OUT_OF_RETRIES }, always: 'over' },
    complete: { entry: ['complete', 'explainStaleCondition'], always: 'over' },
    over: { type: 'final' },
  },
});
