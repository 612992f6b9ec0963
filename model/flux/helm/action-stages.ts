import { assign } from 'xstate';
import { patchStage } from '../common/patch-stage.js';
import { type HelmContext, jobContext, type WithJob } from './context.js';
import { type HookRun, hookError, type Phase } from './deploy-calls.js';
import { library } from './messages.js';
import { failingJob, helmSetup, keeping, keepingJob, messageOf, type Stage, type WithContext } from './setup.js';

/** A call that updates the job. Its failure is left there. */
const step = (src: 'prepare' | 'applyObjects' | 'loadRelease', next: string, failed: string): Stage => ({
  invoke: { src, input: jobContext, onDone: keepingJob(next), onError: failingJob(failed) },
});

/** Runs the hooks of a phase, all at once. A failure is left in the job. */
function hooks(phase: Phase, next: string, failed: string): Stage {
  const run = ({ context }: WithContext): HookRun => ({ ...(context as WithJob), phase });
  const error = (args: WithContext & { readonly event: object }): string => hookError(run(args), messageOf(args.event));
  const late = (args: WithContext): string => hookError(run(args), library.hookTimedOut({}));
  const onError = { target: 'over', actions: { type: 'failJobWith', params: error } } as const;
  return {
    initial: 'selecting',
    states: {
      selecting: { always: [{ guard: { type: 'hasNoHooks', params: phase }, target: 'over' }, { target: 'creating' }] },
      creating: { invoke: { src: 'createHooks', input: run, onDone: 'running', onError } },
      running: {
        invoke: { src: 'awaitHooks', input: run, onDone: 'over', onError },
        after: { actionTimeout: { target: 'over', actions: { type: 'failJobWith', params: late } } },
      },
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

const incomplete = ({ context }: WithContext): string =>
  library.uninstallIncomplete({ error: library.timedOut({}, context) });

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
        { target: 'forgetting' },
      ],
    },
    waiting: {
      invoke: { src: 'awaitRemoval', input: jobContext, onDone: 'forgetting' },
      // The release is forgotten all the same, so the next attempt finds nothing to do.
      after: { actionTimeout: { target: 'forgetting', actions: { type: 'failJobWith', params: incomplete } } },
    },
    forgetting: {
      invoke: { src: 'forgetRelease', input: jobContext, onDone: keeping('over'), onError: failingJob('over') },
    },
    over: { type: 'final' },
  },
});
