import { assign } from 'xstate';
import { displayKey, type ObjectKey } from '../../../kubernetes/object.js';
import { conditionOf } from '../../common/conditions.js';
import { patchStage } from '../../common/patch-stage.js';
import { featureGate } from '../../common/process-settings.js';
import { deploying, uninstalling } from '../action-stages.js';
import { type HelmContext, wholeContext } from '../context.js';
import { legacy } from '../messages.js';
import { OUT_OF_RETRIES, remediationOf } from '../remediation.js';
import { helmSetup, messageOf } from '../setup.js';
import { jobFor, latestOf } from '../storage-calls.js';
import * as status from './status.js';

export const WHOLE_STATUS = { wholeStatus: (): boolean => true };

const is = ({ object }: HelmContext, type: string, value: string): boolean =>
  conditionOf(object, type)?.status === value;

const describeDrift = (keys: readonly ObjectKey[]): string =>
  legacy.drifted({ changes: keys.map((key) => `${displayKey(key)} configured`).join('\n') });

export const legacySetup = helmSetup.extend({
  guards: {
    hasNewState: ({ context }) => status.hasNewState(context),
    repeatsRefusedAttempt: ({ context: { saved, object } }) =>
      conditionOf(saved, 'Released')?.status === 'False' &&
      saved.status?.lastReleaseRevision === undefined &&
      saved.status?.lastAttemptedRevision === object.status?.lastAttemptedRevision,
    detectsDrift: ({ context }) =>
      context.settings.behaviours.helmDriftGate === true &&
      featureGate(context.settings, 'DetectDrift') &&
      latestOf(context) !== undefined,
    hasDrifted: ({ context }) => Boolean(context.drifted?.length),
    correctsDrift: ({ context }) => featureGate(context.settings, 'CorrectDrift', true),
    isReleased: ({ context }) => is(context, 'Released', 'True'),
    remediationFailed: ({ context }) => is(context, 'Released', 'False') && is(context, 'Remediated', 'False'),
    isOutOfRetries: ({ context }) => status.exhaustedAction(context) !== undefined,
    mustRemediate: ({ context }) => status.mustRemediate(context),
    madeNoRevision: ({ context }) => !context.attempt?.madeRevision,
    rollsBack: ({ context }) =>
      remediationOf(context.object, context.attempt?.action ?? 'install').strategy === 'rollback',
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
        onDone: { target: 'comparing', actions: 'keep' },
        onError: {
          target: 'over',
          actions: assign(({ context, event }) => {
            const text = legacy.storageUnreadable({});
            return status.notReady(context, text, { error: `${text.message}: ${messageOf(event)}` });
          }),
        },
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
        onDone: { target: 'diffed', actions: 'keep' },
        onError: {
          target: 'over',
          actions: assign(({ context, event }) => {
            const error = messageOf(event);
            return status.notReady(context, legacy.diffFailed({ error }), { error });
          }),
        },
      },
    },
    diffed: { always: [{ guard: 'hasDrifted', target: 'drifted' }, { target: 'deciding' }] },
    drifted: {
      entry: { type: 'log', params: ({ context }) => describeDrift(context.drifted ?? []) },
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
        { guard: 'isReleased', target: 'over', actions: assign(({ context }) => status.ready(context)) },
        {
          guard: 'remediationFailed',
          target: 'over',
          actions: assign(({ context }) => status.afterFailedRemediation(context)),
        },
        {
          guard: 'isOutOfRetries',
          target: 'over',
          actions: [assign(({ context }) => status.outOfRetries(context)), { type: 'explain', params: OUT_OF_RETRIES }],
        },
        {
          target: 'installingOrUpgrading',
          actions: assign({ job: ({ context }) => jobFor(context, latestOf(context) ? 'upgrade' : 'install') }),
        },
      ],
    },
    installingOrUpgrading: {
      ...deploying,
      onDone: { target: 'attempted', actions: assign(({ context }) => status.afterRelease(context)) },
    },
    attempted: { always: [{ guard: 'mustRemediate', target: 'remediating' }, { target: 'summingUp' }] },
    remediating: {
      always: [
        {
          guard: 'madeNoRevision',
          target: 'rereadingLastRelease',
          actions: { type: 'log', params: legacy.nothingToRemediate({}) },
        },
        {
          guard: 'rollsBack',
          target: 'rollingBack',
          actions: assign({ job: ({ context }) => jobFor(context, 'rollback') }),
        },
        { target: 'uninstalling', actions: assign({ job: ({ context }) => jobFor(context, 'uninstall') }) },
      ],
    },
    rollingBack: { ...deploying, onDone: 'remediated' },
    uninstalling: { ...uninstalling, onDone: 'remediated' },
    remediated: { entry: assign(({ context }) => status.afterRemediation(context)), always: 'rereadingLastRelease' },
    rereadingLastRelease: {
      invoke: {
        src: 'readStorage',
        input: wholeContext,
        onDone: {
          target: 'summingUp',
          actions: assign({
            attempt: ({ context: { attempt }, event }) =>
              attempt && { ...attempt, version: event.output.revisions?.[0]?.version },
          }),
        },
        onError: {
          target: 'summingUp',
          actions: assign({
            attempt: ({ context: { attempt } }) =>
              attempt && { ...attempt, version: undefined, failure: legacy.storageUnreadableAfterwards({}) },
          }),
        },
      },
    },
    summingUp: { entry: assign(({ context }) => status.afterAttempt(context)), always: 'over' },
    over: { type: 'final' },
  },
});
