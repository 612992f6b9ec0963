import { MINUTE } from '../../../src/engine/duration.js';
import type { KubeObject } from '../../kubernetes/object.js';
import { withStatus } from '../common/conditions.js';
import { durationOf, featureGate } from '../common/process-settings.js';
import type { HelmContext } from './context.js';
import { field, isOn } from './spec.js';

export type ReleaseAction = 'install' | 'upgrade';

export interface Remediation {
  readonly failures: number;
  readonly exhausted: boolean;
  readonly remediatesLastFailure: boolean;
  readonly ignoresTests: boolean;
  readonly strategy: 'rollback' | 'uninstall';
}

const retriesOf = (object: KubeObject, action: ReleaseAction): number =>
  Number(field(object, action, 'remediation', 'retries') ?? 0);

export function remediationOf(object: KubeObject, action: ReleaseAction): Remediation {
  const retries = retriesOf(object, action);
  const failures = Number(object.status?.[`${action}Failures`] ?? 0);
  const last = field(object, action, 'remediation', 'remediateLastFailure') ?? (action === 'upgrade' && retries > 0);
  const uninstalls = action === 'install' || field(object, action, 'remediation', 'strategy') === 'uninstall';
  return {
    failures,
    exhausted: retries >= 0 && failures > retries,
    remediatesLastFailure: last === true,
    ignoresTests:
      (field(object, action, 'remediation', 'ignoreTestFailures') ?? isOn(object, 'test', 'ignoreFailures')) === true,
    strategy: uninstalls ? 'uninstall' : 'rollback',
  };
}

/** Counts a failure, up to one more than the retries unless a user forced the attempt. More would only add states. */
export function withFailedAttempt(object: KubeObject, action: ReleaseAction, forced = false): KubeObject {
  const { failures } = remediationOf(object, action);
  const counts = forced || failures <= Math.max(retriesOf(object, action), 0);
  return withStatus(object, { [`${action}Failures`]: failures + Number(counts) });
}

/** `status.failures` decides nothing, so it stops at 1. */
export const withFailure = (object: KubeObject): KubeObject => withStatus(object, { failures: 1 });

export const withoutFailures = (object: KubeObject): KubeObject =>
  withStatus(object, { failures: undefined, installFailures: undefined, upgradeFailures: undefined });

export const lastAction = (object: KubeObject): ReleaseAction | undefined =>
  object.status?.lastAttemptedReleaseAction as ReleaseAction | undefined;

export function activeRemediation(object: KubeObject): Remediation | undefined {
  const action = lastAction(object);
  return action && remediationOf(object, action);
}

/** The wait between attempts, if the last action has the strategy RetryOnFailure. */
export function retryInterval({ object, settings }: HelmContext): number | undefined {
  const action = lastAction(object);
  if (!action || !settings.behaviours.helmRetryStrategy) return undefined;
  const name = field(object, action, 'strategy', 'name');
  const retries = name === undefined ? featureGate(settings, 'DefaultToRetryOnFailure') : name === 'RetryOnFailure';
  return retries ? durationOf(field(object, action, 'strategy', 'retryInterval'), 5 * MINUTE) : undefined;
}

export const OUT_OF_RETRIES =
  'It is out of retries. helm-controller makes no further attempt until the spec, the chart or the values change, even if the cause is gone.';
