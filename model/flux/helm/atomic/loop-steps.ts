// Source: fluxcd/helm-controller v1.6.3 internal/reconcile/atomic_release.go.
import { conditionOf, withoutConditions } from '../../common/conditions.js';
import { goDuration } from '../../common/finalizer-update.js';
import { type HelmContext, mark, type Step, type Update } from '../context.js';
import { activeRemediation, lastAction, retryInterval } from '../remediation.js';
import { intervalOf, timeoutOf } from '../spec.js';
import { reconciling, stalled, summarize } from './status.js';

/** A reconcile runs at most one action of each type. */
export const STEP_TYPES: Readonly<Record<Step, string>> = {
  install: 'release',
  upgrade: 'release',
  rollback: 'remediate',
  uninstall: 'remediate',
  unlock: 'unlock',
  'correct cluster drift': 'drift correction',
};

export const announcement = ({ object, next = 'install' }: HelmContext): string =>
  `'${next}' action with timeout of ${goDuration(timeoutOf(object, next))}`;

export function announce(context: HelmContext): Update {
  const type = STEP_TYPES[context.next as Step];
  const message = `Running ${announcement(context)}`;
  const object = reconciling(context.object, 'Progressing', message);
  return {
    object: type === 'release' ? mark(object, 'Ready', 'Unknown', { reason: 'Progressing', message }) : object,
    ran: [...(context.ran ?? []), type],
    historyChanged: true,
  };
}

/** A failure that was not counted is one that stored nothing. */
export function repeatsRefusedAttempt({ saved, object, next }: HelmContext): boolean {
  const isUnchanged = ['Generation', 'Revision', 'ConfigDigest'].every(
    (name) => saved.status?.[`lastAttempted${name}`] === object.status?.[`lastAttempted${name}`],
  );
  const failed = conditionOf(saved, 'Released')?.reason.toLowerCase() === `${next}failed`;
  return isUnchanged && failed && lastAction(saved) === next && !activeRemediation(saved)?.failures;
}

export const complete = ({ object }: HelmContext): Update => ({
  object: summarize(withoutConditions(object, 'Reconciling')),
  result: { after: intervalOf(object) },
});

export const pause = ({ object }: HelmContext): Update => ({
  object: withoutConditions(object, 'Reconciling'),
  result: { after: intervalOf(object) },
});

export function requeue({ object }: HelmContext): Update {
  const message = conditionOf(object, 'Ready')?.message ?? '';
  return { object: reconciling(object, 'ProgressingWithRetry', message), result: { requeue: true } };
}

export function retryLater(context: HelmContext): Update {
  const after = retryInterval(context) ?? 0;
  const message = `retrying after ${goDuration(after)}`;
  return { object: reconciling(context.object, 'ProgressingWithRetry', message), result: { after } };
}

export function giveUp({ object }: HelmContext, detail: string): Update {
  const message = `Failed to ${lastAction(object)} after ${activeRemediation(object)?.failures} attempt(s)`;
  const error = ['terminal error: exceeded maximum retries', detail].filter(Boolean).join(': ');
  return { object: stalled(object, 'RetriesExceeded', message), result: { terminal: true, error } };
}

export function giveUpRollback({ object }: HelmContext): Update {
  const error = 'missing target release for rollback: cannot remediate failed release';
  return {
    object: stalled(object, 'MissingRollbackTarget', `Failed to perform remediation: ${error}`),
    result: { terminal: true, error: `terminal error: ${error}` },
  };
}

/** Why a release that is in sync is still not Ready, if it isn't. */
export function staleCondition({ object }: HelmContext): string | undefined {
  const status = conditionOf(object, 'Ready')?.status;
  if (status === 'True') return undefined;
  const stuck = 'The release is deployed and in sync, so no Helm action runs';
  return status === 'False'
    ? `${stuck}, and nothing replaces the condition that an earlier failure left.`
    : `${stuck}, and only an action writes the Released condition that Ready is copied from. That write was lost.`;
}
