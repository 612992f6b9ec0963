import { assign } from 'xstate';
import { patchStage } from '../common/patch-stage.js';
import { type HelmContext, jobContext, type WithJob } from './context.js';
import type { HookRun, Phase } from './hooks.js';
import { failingJob, helmSetup, keeping, keepingJob, type Stage, type WithContext } from './setup.js';

/** A call that updates the job. Its failure is left there. */
const step = (src: 'prepare' | 'applyObjects' | 'loadRelease', next: string, failed: string): Stage => ({
  invoke: { src, input: jobContext, onDone: keepingJob(next), onError: failingJob(failed) },
});

/** Runs the hooks of a phase, one at a time. A failure is left in the job. */
function hooks(phase: Phase, next: string, failed: string): Stage {
  const run = ({ context }: WithContext): HookRun => ({ ...(context as WithJob), phase });
  return {
    initial: 'selecting',
    states: {
      selecting: { always: [{ guard: { type: 'hasNoHooks', params: phase }, target: 'over' }, { target: 'starting' }] },
      starting: {
        always: { guard: 'actionFailed', target: 'over' },
        invoke: { src: 'startHooks', input: run, onDone: keepingJob('started') },
      },
      started: { always: [{ guard: 'awaitsHook', target: 'running' }, { target: 'over' }] },
      running: {
        invoke: { src: 'awaitHook', input: run, onDone: keepingJob('starting') },
        after: { actionTimeout: 'timedOut' },
      },
      timedOut: { invoke: { src: 'abandonHook', input: run, onDone: keepingJob('over') } },
      over: { type: 'final' },
    },
    onDone: [{ guard: 'actionFailed', target: failed }, { target: next }],
  };
}

/** An install, upgrade or rollback. From `preparing` to `recording` the revision is pending, and so locks the release. */
export const deploying = helmSetup.createStateConfig({
  initial: 'preparing',
  states: {
    preparing: step('prepare', 'prepared', 'over'),
    prepared: {
      always: [
        { guard: 'actionFailed', target: 'over' },
        { guard: 'defersProgress', target: 'savingProgress', actions: assign({ defersProgress: undefined }) },
        { target: 'runningPreHooks' },
      ],
    },
    savingProgress: patchStage('runningPreHooks', {
      wholeStatus: ({ settings }: HelmContext) => !settings.behaviours.helmAtomicRelease,
    }),
    runningPreHooks: hooks('pre', 'applying', 'recording'),
    applying: step('applyObjects', 'applied', 'recording'),
    applied: {
      always: [
        { guard: 'actionFailed', target: 'recording' },
        { guard: 'waitsForObjects', target: 'waiting' },
        { guard: 'waitsForUnseenWorkload', target: 'rollingOut' },
        { target: 'runningPostHooks' },
      ],
    },
    waiting: {
      invoke: { src: 'awaitObjects', input: jobContext, onDone: 'runningPostHooks', onError: failingJob('recording') },
      after: { actionTimeout: 'timedOut' },
    },
    rollingOut: {
      invoke: { src: 'awaitInterruption', input: jobContext, onError: failingJob('recording') },
      after: { rollout: 'runningPostHooks', actionTimeout: 'timedOut' },
    },
    timedOut: { invoke: { src: 'describeTimeout', input: jobContext, onDone: keepingJob('recording') } },
    runningPostHooks: hooks('post', 'recording', 'recording'),
    recording: { invoke: { src: 'recordOutcome', input: jobContext, onDone: keeping('over') } },
    over: { type: 'final' },
  },
});

export const testing = helmSetup.createStateConfig({
  initial: 'runningTests',
  states: {
    runningTests: hooks('test', 'recording', 'recording'),
    recording: {
      invoke: { src: 'recordTests', input: jobContext, onDone: keeping('over'), onError: failingJob('over') },
    },
    over: { type: 'final' },
  },
});

export const uninstalling = helmSetup.createStateConfig({
  initial: 'loading',
  states: {
    loading: step('loadRelease', 'loaded', 'over'),
    loaded: {
      always: [
        { guard: 'actionFailed', target: 'over' },
        { guard: 'alreadyUninstalled', target: 'forgetting' },
        { target: 'runningPreHooks' },
      ],
    },
    runningPreHooks: hooks('pre', 'removing', 'over'),
    removing: { invoke: { src: 'removeObjects', input: jobContext, onDone: keepingJob('removed') } },
    removed: {
      always: [
        { guard: 'actionFailed', target: 'over' },
        { guard: 'waitsForRemoval', target: 'waiting' },
        { target: 'runningPostHooks' },
      ],
    },
    waiting: {
      invoke: { src: 'awaitRemoval', input: jobContext, onDone: 'runningPostHooks' },
      after: { actionTimeout: 'timedOut' },
    },
    // The release is forgotten all the same, so the next attempt finds nothing to do.
    timedOut: { invoke: { src: 'describeLeftover', input: jobContext, onDone: keepingJob('runningPostHooks') } },
    runningPostHooks: hooks('post', 'forgetting', 'forgetting'),
    forgetting: {
      invoke: { src: 'forgetRelease', input: jobContext, onDone: keeping('over'), onError: failingJob('over') },
    },
    over: { type: 'final' },
  },
});
