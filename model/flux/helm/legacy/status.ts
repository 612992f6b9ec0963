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
import type { HelmContext, Job, Update } from '../context.js';
import { legacy } from '../messages.js';
import { type ReleaseAction, remediationOf, withFailedAttempt, withFailure, withoutFailures } from '../remediation.js';
import { intervalOf, spelt } from '../spec.js';
import { latestOf } from '../storage-calls.js';

type Attempt = NonNullable<HelmContext['attempt']>;

/** These conditions record no generation. */
const set = (
  object: KubeObject,
  type: string,
  status: Condition['status'],
  { reason, message }: Reasoned,
): KubeObject => withCondition(object, { type, status, reason, message, observedGeneration: undefined });

/** Forgets all conditions and failures, which is what allows another attempt. */
export function progressing(object: KubeObject): KubeObject {
  const cleared = withoutFailures(withStatus(object, { conditions: undefined }));
  return set(cleared, 'Ready', 'Unknown', legacy.inProgress({}));
}

export function notReady({ object }: HelmContext, verdict: Reasoned, result: WorkResult): Update {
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
  progressing(withStatus(context.object, attemptedState(context)));

/** The action, if any, whose retries keep a release that failed from being attempted again. */
export function exhaustedAction(context: HelmContext): ReleaseAction | undefined {
  if (!conditionOf(context.object, 'Released')) return undefined;
  if (remediationOf(context.object, 'install').exhausted) return 'install';
  return latestOf(context) && remediationOf(context.object, 'upgrade').exhausted ? 'upgrade' : undefined;
}

export function outOfRetries(context: HelmContext): Update {
  const message = legacy.outOfRetries({ verb: exhaustedAction(context) });
  const reason = conditionOf(context.object, 'Released')?.reason ?? '';
  return notReady(context, { reason, message }, { error: message });
}

export function afterFailedRemediation(context: HelmContext): Update {
  const { reason, message } = conditionOf(context.object, 'Remediated') as Condition;
  return notReady(context, { reason, message }, { error: legacy.remediationFailed({}) });
}

function recorded(object: KubeObject, type: string, { verb, error }: Job): { object: KubeObject; failure?: Reasoned } {
  if (error === undefined) return { object: set(object, type, 'True', legacy.succeeded(spelt(verb))) };
  const failure = legacy.failed({ ...spelt(verb), error });
  return { object: set(object, type, 'False', failure), failure };
}

export function afterRelease(context: HelmContext): Update {
  const job = context.job as Job;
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

export function afterRemediation(context: HelmContext): Update {
  const attempt = context.attempt as Attempt;
  const { object, failure = attempt.failure } = recorded(context.object, 'Remediated', context.job as Job);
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
  return failure ? notReady(observed, failure, { error: failure.message }) : ready(observed);
}
