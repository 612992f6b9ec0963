// The status and the result that each stage leaves. An ordinary failure waits for the retry interval, without backoff.
// Source: kustomize-controller v1.9.4, Reconcile and finalizeStatus; v0.29.0 api/v1beta2/kustomization_types.go.

import { type KubeObject, type ObjectKey, parseKey } from '../../kubernetes/object.js';
import type { Failure } from '../../runtime/client.js';
import {
  type Condition,
  conditionOf,
  hasCondition,
  marked,
  observed,
  type Reasoned,
  reconciling,
  stalled,
  withoutConditions,
  withStatus,
} from '../common/conditions.js';
import { dependencyDelay, goDuration, intervalOf } from '../common/process-settings.js';
import { acknowledgeRequest } from '../common/reconcile-chart.js';
import type { Context } from './context.js';
import { entriesMissingFrom, inventoryOf } from './inventory.js';
import { say } from './messages.js';
import type { Pruned } from './prune.js';
import type { Resolution } from './resolve.js';
import { retryIntervalOf, specOf, timeoutOf } from './spec.js';

type Change = Partial<Context>;

const isStandard = ({ settings }: Context): boolean => settings.behaviours.kustomizationStandardConditions === true;

/** `activity` is what the Reconciling condition says is going on, such as `Building manifests`. */
export function progressing(context: Context, activity: string): KubeObject {
  const { object, artifact } = context;
  const unknown = marked(object, 'Ready', 'Unknown', say.inProgress({}, context));
  const values = { activity, revision: artifact?.revision, timeout: goDuration(timeoutOf(object)) };
  return isStandard(context) ? reconciling(unknown, say.activity(values, context)) : unknown;
}

function notReady(context: Context, text: Reasoned): KubeObject {
  const { object, artifact } = context;
  const failed = marked(object, 'Ready', 'False', text);
  if (isStandard(context)) return failed;
  return observed(withStatus(failed, { lastAttemptedRevision: artifact?.revision }));
}

/** Runs after every reconcile, so a suspended object that was Ready observes its new generation. */
export function concluded(context: Context): KubeObject {
  const object = acknowledgeRequest(context.object);
  if (!isStandard(context)) return object;
  if (hasCondition(object, 'Ready', 'True')) return observed(withoutConditions(object, 'Reconciling'));
  const progress = conditionOf(object, 'Reconciling');
  if (!progress || !hasCondition(object, 'Ready', 'False')) return object;
  return marked(object, 'Reconciling', progress.status, { ...progress, reason: 'ProgressingWithRetry' });
}

function failed(context: Context, reason: string, message: string): Change {
  return { object: notReady(context, { reason, message }), result: { after: retryIntervalOf(context.object) } };
}

function waitsForOthers(context: Context, reason: string, message: string): Change {
  return { object: notReady(context, { reason, message }), result: { after: dependencyDelay(context.settings) } };
}

export function unresolved(before: Context, resolution: Resolution): Change {
  if (resolution.outcome === 'ready') return {};
  if (resolution.outcome === 'misconfigured') {
    const { text } = resolution;
    const object = stalled(notReady(before, text), text);
    const isTerminal = text.reason === 'InvalidCELExpression';
    return isTerminal ? { object: observed(object), result: { error: text.message, terminal: true } } : { object };
  }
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

/** Found in the same step as the build's errors, though the controller finds them as it starts to apply. */
const APPLY_ERRORS = ['stillEncrypted', 'conversionFailed'];

export function notRendered(before: Context, failure: Failure & { readonly name?: string }): Change {
  const { code, name, reason = 'BuildFailed', message } = failure;
  const unfetched = reason === 'ArtifactFailed';
  const activity = name && APPLY_ERRORS.includes(name) ? 'Detecting drift' : 'Building manifests';
  const context = {
    ...before,
    ...(unfetched ? { object: progressing(before, 'Fetching manifests') } : attempting(before, activity)),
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

function withHealth(context: Context, status: Condition['status'], text: Reasoned): Context {
  return { ...context, object: marked(context.object, 'Healthy', status, text) };
}

export function awaitingHealth(context: Context): Change {
  const values = { revision: context.artifact?.revision, timeout: goDuration(timeoutOf(context.object)) };
  return withHealth(context, 'Unknown', say.healthCheckRunning(values, context));
}

export function unhealthy(context: Context, error: string): Change {
  const elapsed = goDuration(error.startsWith('timeout') ? timeoutOf(context.object) : 0);
  const text = say.healthCheckFailed({ elapsed, error }, context);
  return failed(withHealth(context, 'False', say.unhealthy({ error }, context)), text.reason, text.message);
}

/** The message ends with what the earlier stages of the same reconcile have changed. */
export function notApplied(context: Context, error: string): Change {
  return failed(context, 'ReconciliationFailed', [error, ...(context.changeLog ?? [])].join('\n'));
}

export function applied(context: Context): Change {
  const revision = context.artifact?.revision;
  const checked = context.awaited
    ? withHealth(context, 'True', say.healthCheckPassed({}, context)).object
    : withoutConditions(context.object, 'Healthy');
  const ready = marked(withoutConditions(checked, 'Reconciling'), 'Ready', 'True', say.applied({ revision }));
  return {
    object: observed(withStatus(ready, { lastAppliedRevision: revision })),
    result: { after: intervalOf(ready) },
  };
}

export const cancelled = (context: Context, trigger: ObjectKey): Change => ({
  object: notReady(context, say.healthCheckCancelled(parseKey(trigger), context)),
  result: { requeue: true },
});
