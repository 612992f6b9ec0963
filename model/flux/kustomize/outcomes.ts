// How each stage's end changes a reconcile. Ordinary failures do not back off: they wait for the retry interval.

import type { Failure } from '../../runtime/client.js';
import { type Condition, marked, type Reasoned, stalled, withoutConditions, withStatus } from '../common/conditions.js';
import { goDuration } from '../common/finalizer-update.js';
import { dependencyDelay } from '../common/process-settings.js';
import type { Context } from './context.js';
import { entriesMissingFrom, inventoryOf } from './inventory.js';
import { say } from './messages.js';
import type { Pruned } from './prune.js';
import type { Resolution } from './resolve.js';
import { intervalOf, retryIntervalOf, specOf, timeoutOf } from './spec.js';
import { applied, notReady, progressing } from './status.js';

type Change = Partial<Context>;

export function failed(context: Context, reason: string, message: string): Change {
  return { object: notReady(context, { reason, message }), result: { after: retryIntervalOf(context.object) } };
}

function waitsForOthers(context: Context, reason: string, message: string): Change {
  return { object: notReady(context, { reason, message }), result: { after: dependencyDelay(context.settings) } };
}

export function unresolved(before: Context, resolution: Resolution): Change {
  if (resolution.outcome === 'ready') return {};
  const { outcome, message, artifact } = resolution;
  const context = { ...before, artifact };
  const { behaviours } = context.settings;
  if (outcome === 'blocked') return waitsForOthers(context, 'DependencyNotReady', message);
  if (outcome === 'noArtifact' && behaviours.retriesMissingArtifactSoon) {
    return waitsForOthers(context, 'ArtifactFailed', message);
  }
  if (outcome !== 'denied') return failed(context, 'ArtifactFailed', message);
  if (!behaviours.deniedSourceStalls) return failed(context, 'AccessDenied', message);
  const text = { reason: 'AccessDenied', message };
  return { object: stalled(notReady(context, text), text), result: { error: message, terminal: true } };
}

export function attempting(context: Context, activity: string): Change {
  return { object: withStatus(progressing(context, activity), { lastAttemptedRevision: context.artifact?.revision }) };
}

export function notRendered(before: Context, { code, reason = 'BuildFailed', message }: Failure): Change {
  const unfetched = reason === 'ArtifactFailed';
  const context = {
    ...before,
    ...(unfetched ? { object: progressing(before, 'Fetching manifests') } : attempting(before, 'Building manifests')),
  };
  if (code !== 404 || !context.settings.behaviours.retriesLostArtifactSoon) return failed(context, reason, message);
  const delay = goDuration(dependencyDelay(context.settings));
  return waitsForOthers(context, reason, say.artifactLost({ delay }, context));
}

/** The inventory is replaced before anything is pruned. */
export function inventoried({ object, settings, handled = [] }: Context): Change {
  const kept = handled.filter(({ skipped }) => !skipped || !settings.behaviours.skippedObjectsLeaveInventory);
  return {
    object: withStatus(object, { inventory: { entries: kept.map(({ id, v }) => ({ id, v })) } }),
    stale: specOf(object).prune ? entriesMissingFrom(inventoryOf(object), handled) : [],
  };
}

export function notPruned(context: Context, { survivors, error = '' }: Pruned): Change {
  const { keepsFailedPrunes, appliesWithKubectl } = context.settings.behaviours;
  const entries = [...inventoryOf(context.object), ...(keepsFailedPrunes || appliesWithKubectl ? survivors : [])];
  return failed({ ...context, object: withStatus(context.object, { inventory: { entries } }) }, 'PruneFailed', error);
}

export function withHealth(context: Context, status: Condition['status'], text: Reasoned): Context {
  return { ...context, object: marked(context.object, 'Healthy', status, text) };
}

export function unhealthy(context: Context, error: string): Change {
  const elapsed = goDuration(error.startsWith('timeout') ? timeoutOf(context.object) : 0);
  const text = say.healthCheckFailed({ elapsed, error }, context);
  return failed(withHealth(context, 'False', text), text.reason, text.message);
}

export function succeeded(context: Context): Change {
  const checked = context.awaited?.length
    ? withHealth(context, 'True', say.healthCheckPassed({}))
    : { ...context, object: withoutConditions(context.object, 'Healthy') };
  return { object: applied(checked), result: { after: intervalOf(context.object) } };
}
