import { assign } from 'xstate';
import { type Condition, conditionOf, hasCondition } from '../../common/conditions.js';
import { patchStage } from '../../common/patch-stage.js';
import { featureGate } from '../../common/process-settings.js';
import { deploying, testing, uninstalling } from '../action-stages.js';
import { wholeContext } from '../context.js';
import { legacy } from '../messages.js';
import { OUT_OF_RETRIES, remediationOf } from '../remediation.js';
import { helmSetup, keeping, logged, messageOf, start } from '../setup.js';
import { isOn } from '../spec.js';
import { jobFor, latestOf } from '../storage-calls.js';
import * as status from './status.js';

export const WHOLE_STATUS = { wholeStatus: (): boolean => true };

const UNREADABLE_AFTERWARDS = { version: undefined, failure: legacy.storageUnreadableAfterwards({}) };

export const legacySetup = helmSetup.extend({
  guards: {
    hasNewState: ({ context }) => status.hasNewState(context),
    repeatsRefusedAttempt: ({ context: { saved, object } }) =>
      hasCondition(saved, 'Released', 'False') &&
      saved.status?.lastReleaseRevision === undefined &&
      saved.status?.lastAttemptedRevision === object.status?.lastAttemptedRevision,
    detectsDrift: ({ context }) =>
      context.settings.behaviours.helmDriftGate === true &&
      featureGate(context.settings, 'DetectDrift') &&
      latestOf(context) !== undefined,
    correctsDrift: ({ context }) => featureGate(context.settings, 'CorrectDrift', true),
    isReleased: ({ context }) => hasCondition(context.object, 'Released', 'True'),
    remediationFailed: ({ context }) =>
      hasCondition(context.object, 'Released', 'False') && hasCondition(context.object, 'Remediated', 'False'),
    isOutOfRetries: ({ context }) => status.exhaustedAction(context) !== undefined,
    mustTest: ({ context }) => !context.attempt?.failure && isOn(context.object, 'test', 'enable'),
    mustRemediate: ({ context }) => status.mustRemediate(context),
    madeNoRevision: ({ context }) => !context.attempt?.madeRevision,
    rollsBack: ({ context }) =>
      remediationOf(context.object, context.attempt?.action ?? 'install').strategy === 'rollback',
  },
  actions: {
    reportUnreadableStorage: assign(({ context, event }) => {
      const text = legacy.storageUnreadable({});
      return status.markFailed(context, text, { error: `${text.message}: ${messageOf(event)}` });
    }),
    reportFailedDiff: assign(({ context, event }) => {
      const error = messageOf(event);
      return status.markFailed(context, legacy.diffFailed({ error }), { error });
    }),
    reportFailedRemediation: assign(({ context }) => {
      const remediated = conditionOf(context.object, 'Remediated') as Condition;
      return status.markFailed(context, remediated, { error: legacy.remediationFailed({}) });
    }),
    giveUp: assign(({ context }) => {
      const message = legacy.outOfRetries({ verb: status.exhaustedAction(context) });
      const reason = conditionOf(context.object, 'Released')?.reason ?? '';
      return status.markFailed(context, { reason, message }, { error: message });
    }),
    markReady: assign(({ context }) => status.ready(context)),
    startRelease: assign({ job: ({ context }) => jobFor(context, latestOf(context) ? 'upgrade' : 'install') }),
    recordRelease: assign(({ context }) => status.afterLegacyRelease(context)),
    recordTests: assign(({ context }) => status.afterLegacyTests(context)),
    recordRemediation: assign(({ context }) => status.afterRemediation(context)),
    amendAttempt: assign({
      attempt: ({ context: { attempt } }, fields: object) => attempt && { ...attempt, ...fields },
    }),
    sumUp: assign(({ context }) => status.afterAttempt(context)),
  },
});

/** Compares what was last attempted with what is wanted now, and makes at most one attempt. */
export const releaseStage = legacySetup.createStateConfig({
  initial: 'readingLastRelease',
  states: {
    readingLastRelease: {
      invoke: {
        src: 'readStorage',
        input: wholeContext,
        onDone: keeping('comparing'),
        onError: { target: 'over', actions: 'reportUnreadableStorage' },
      },
    },
    comparing: {
      always: [
        { guard: 'hasNewState', target: 'startingOver' },
        { guard: 'detectsDrift', target: 'detectingDrift' },
        { target: 'deciding' },
      ],
    },
    detectingDrift: {
      invoke: {
        src: 'detectDrift',
        input: wholeContext,
        onDone: keeping('diffed'),
        onError: { target: 'over', actions: 'reportFailedDiff' },
      },
    },
    diffed: { always: [{ guard: 'hasDrifted', target: 'drifted' }, { target: 'deciding' }] },
    drifted: {
      entry: { type: 'log', params: ({ context }) => legacy.drifted({ changes: context.drifted?.join('\n') }) },
      always: [{ guard: 'correctsDrift', target: 'startingOver' }, { target: 'deciding' }],
    },
    startingOver: {
      entry: assign({ object: ({ context }) => status.withNewState(context) }),
      always: [
        { guard: 'repeatsRefusedAttempt', target: 'deciding', actions: 'deferProgress' },
        { target: 'savingState' },
      ],
    },
    savingState: patchStage(
      [{ guard: 'patchFailed', target: 'over', actions: 'returnPatchError' }, 'deciding'],
      WHOLE_STATUS,
    ),
    deciding: {
      always: [
        { guard: 'isReleased', target: 'over', actions: 'markReady' },
        { guard: 'remediationFailed', target: 'over', actions: 'reportFailedRemediation' },
        { guard: 'isOutOfRetries', target: 'over', actions: ['giveUp', { type: 'explain', params: OUT_OF_RETRIES }] },
        { target: 'installingOrUpgrading', actions: 'startRelease' },
      ],
    },
    installingOrUpgrading: { ...deploying, onDone: { target: 'released', actions: 'recordRelease' } },
    released: { always: [{ guard: 'mustTest', target: 'testing', actions: 'startTests' }, { target: 'attempted' }] },
    testing: { ...testing, onDone: { target: 'attempted', actions: 'recordTests' } },
    attempted: { always: [{ guard: 'mustRemediate', target: 'remediating' }, { target: 'summingUp' }] },
    remediating: {
      always: [
        { guard: 'madeNoRevision', target: 'rereadingLastRelease', actions: logged(legacy.nothingToRemediate({})) },
        { guard: 'rollsBack', target: 'rollingBack', actions: start('rollback') },
        { target: 'uninstalling', actions: start('uninstall') },
      ],
    },
    rollingBack: { ...deploying, onDone: 'remediated' },
    uninstalling: { ...uninstalling, onDone: 'remediated' },
    remediated: { entry: 'recordRemediation', always: 'rereadingLastRelease' },
    rereadingLastRelease: {
      invoke: {
        src: 'readStorage',
        input: wholeContext,
        onDone: {
          target: 'summingUp',
          actions: { type: 'amendAttempt', params: ({ event }) => ({ version: event.output.revisions[0]?.version }) },
        },
        onError: { target: 'summingUp', actions: { type: 'amendAttempt', params: UNREADABLE_AFTERWARDS } },
      },
    },
    summingUp: { entry: 'sumUp', always: 'over' },
    over: { type: 'final' },
  },
});
