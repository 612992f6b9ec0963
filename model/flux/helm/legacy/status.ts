import type { KubeObject } from '../../../kubernetes/object.js';
import type { WorkResult } from '../../../runtime/definition.js';
import {
  type Condition,
  conditionOf,
  type Reasoned,
  withCondition,
  withoutConditions,
  withStatus,
} from '../../common/conditions.js';
import { intervalOf } from '../../common/process-settings.js';
import type { HelmContext, HelmJob, Update } from '../context.js';
import { legacy } from '../messages.js';
import { type ReleaseAction, remediationOf, withFailedAttempt, withFailure, withoutFailures } from '../remediation.js';
import { spelt } from '../spec.js';
import { latestOf } from '../storage-calls.js';

type Attempt = NonNullable<HelmContext['attempt']>;

/** These conditions record no generation. */
const set = (object: KubeObject, type: string, status: Condition['status'], { reason, message }: Reasoned) =>
  withCondition(object, { type, status, reason, message, observedGeneration: undefined });

/** Forgets all conditions and failures, which is what allows another attempt. */
export function startedOver(object: KubeObject): KubeObject {
  const cleared = withoutFailures(withStatus(object, { conditions: undefined }));
  return set(cleared, 'Ready', 'Unknown', legacy.inProgress({}));
}

export function markFailed({ object }: HelmContext, verdict: Reasoned, result: WorkResult): Update {
  return { object: withFailure(set(object, 'Ready', 'False', verdict)), result };
}

export function ready({ object }: HelmContext): Update {
  const applied = withStatus(object, { lastAppliedRevision: object.status?.lastAttemptedRevision });
  return {
    object: withoutFailures(set(applied, 'Ready', 'True', legacy.ready({}))),
    result: { after: intervalOf(object) },
  };
}

function attemptedState(context: HelmContext): Record<string, string | number | undefined> {
  return {
    lastAttemptedRevision: context.chart?.version,
    lastAttemptedValuesChecksum: context.values?.slice(-40),
    lastReleaseRevision: latestOf(context)?.version,
  };
}

export const hasNewState = (context: HelmContext): boolean =>
  Object.entries(attemptedState(context)).some(([name, value]) => context.object.status?.[name] !== value);

export const withNewState = (context: HelmContext): KubeObject =>
  startedOver(withStatus(context.object, attemptedState(context)));

/** The action, if any, whose retries keep a release that failed from being attempted again. */
export function exhaustedAction(context: HelmContext): ReleaseAction | undefined {
  if (!conditionOf(context.object, 'Released')) return undefined;
  if (remediationOf(context.object, 'install').exhausted) return 'install';
  return latestOf(context) && remediationOf(context.object, 'upgrade').exhausted ? 'upgrade' : undefined;
}

function recorded(
  object: KubeObject,
  type: string,
  { verb, error }: HelmJob,
): { object: KubeObject; failure?: Reasoned } {
  if (error === undefined) return { object: set(object, type, 'True', legacy.succeeded(spelt(verb))) };
  const failure = legacy.failed({ ...spelt(verb), error });
  return { object: set(object, type, 'False', failure), failure };
}

export function afterLegacyRelease(context: HelmContext): Update {
  const job = context.job as HelmJob;
  const action = job.verb as ReleaseAction;
  const madeRevision = job.revision !== undefined;
  const before = madeRevision ? withoutConditions(context.object, 'Remediated') : context.object;
  const { object, failure } = recorded(before, 'Released', job);
  return {
    object: failure ? withFailedAttempt(object, action) : object,
    attempt: { action, madeRevision, version: job.revision?.version, failure },
    job: undefined,
  };
}

/** A failed test makes the release a failed one, unless it is to be ignored. */
export function afterLegacyTests(context: HelmContext): Update {
  const attempt = context.attempt as Attempt;
  const { object, failure } = recorded(context.object, 'TestSuccess', context.job as HelmJob);
  if (!failure || remediationOf(object, attempt.action).ignoresTests) return { object, job: undefined };
  const failed = withFailedAttempt(set(object, 'Released', 'False', failure), attempt.action);
  return { object: failed, attempt: { ...attempt, failure }, job: undefined };
}

export function afterRemediation(context: HelmContext): Update {
  const attempt = context.attempt as Attempt;
  const { object, failure = attempt.failure } = recorded(context.object, 'Remediated', context.job as HelmJob);
  return { object, attempt: { ...attempt, failure }, job: undefined };
}

export function mustRemediate({ object, attempt }: HelmContext): boolean {
  if (!attempt?.failure) return false;
  const { exhausted, remediatesLastFailure } = remediationOf(object, attempt.action);
  return !exhausted || remediatesLastFailure;
}

/**
 * An action that returned no release leaves `lastReleaseRevision` empty. The next reconcile takes that for a change, so such
 * a failure is retried for ever unless a remediation stage read the storage again.
 */
export function afterAttempt(context: HelmContext): Update {
  const { version, failure } = context.attempt as Attempt;
  const observed = { ...context, object: withStatus(context.object, { lastReleaseRevision: version }) };
  return failure ? markFailed(observed, failure, { error: failure.message }) : ready(observed);
}
