import { conditionOf, marked, reconciling, stalled, withoutConditions } from '../../common/conditions.js';
import { goDuration } from '../../common/finalizer-update.js';
import type { HelmContext, Step, Update } from '../context.js';
import { atomic } from '../messages.js';
import { activeRemediation, lastAction, retryInterval } from '../remediation.js';
import { intervalOf, timeoutOf } from '../spec.js';
import { summarize } from './status.js';

/** A reconcile runs at most one action of each type. */
export const STEP_TYPES: Readonly<Record<Step, string>> = {
  install: 'release',
  upgrade: 'release',
  rollback: 'remediate',
  uninstall: 'remediate',
  unlock: 'unlock',
  'correct cluster drift': 'drift correction',
};

export const announcement = ({ object, next = 'install' }: HelmContext) => ({
  step: next,
  timeout: goDuration(timeoutOf(object, next)),
});

export function announce(context: HelmContext): Update {
  const type = STEP_TYPES[context.next as Step];
  const text = atomic.running(announcement(context));
  const object = reconciling(context.object, text);
  return {
    object: type === 'release' ? marked(object, 'Ready', 'Unknown', text) : object,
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
  return { object: reconciling(object, { reason: 'ProgressingWithRetry', message }), result: { requeue: true } };
}

export function retryLater(context: HelmContext): Update {
  const after = retryInterval(context) ?? 0;
  return { object: reconciling(context.object, atomic.retrying({ delay: goDuration(after) })), result: { after } };
}

export function giveUp({ object }: HelmContext, error: string): Update {
  const text = atomic.outOfRetries({ verb: lastAction(object), count: activeRemediation(object)?.failures });
  return { object: stalled(object, text), result: { terminal: true, error } };
}

export function giveUpRollback({ object }: HelmContext): Update {
  const result = { terminal: true, error: atomic.noRollbackTargetError({}) };
  return { object: stalled(object, atomic.noRollbackTarget({})), result };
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
