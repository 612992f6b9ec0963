import { MINUTE } from '../../../src/engine/duration.js';
import type { KubeObject } from '../../kubernetes/object.js';
import type { ReconcileError, Retry } from '../common/calls.js';
import {
  type Condition,
  conditionOf,
  conditionsOf,
  marked,
  observed,
  type Reasoned,
  reconciling,
  stalled,
  withoutConditions,
} from '../common/conditions.js';
import type { Conclusion, ReportError } from '../common/fetch-stages.js';
import { dependencyDelay, durationOf } from '../common/process-settings.js';
import type { ReconcileContext } from '../common/reconcile.js';
import { common } from './messages.js';

/** In the order in which they decide Ready. Source: source-controller v1.0.1, internal/controller/*_controller.go. */
const BAD = ['StorageOperationFailed', 'FetchFailed', 'IncludeUnavailable', 'BuildFailed', 'ArtifactOutdated'];

export const pollInterval = (object: KubeObject): number => durationOf(object.spec?.interval, MINUTE);
export const remoteTimeout = (spec: KubeObject['spec']): number => durationOf(spec?.timeout, MINUTE) || MINUTE;

function progress({ metadata: { generation }, status }: KubeObject): Reasoned {
  const from = Number(status?.observedGeneration ?? 0);
  return generation === status?.observedGeneration
    ? common.inProgress({})
    : common.newGeneration({ from, to: generation });
}

/** Source: fluxcd/pkg runtime/v0.38.1, reconcile/progress.go. */
export function inProgress(object: KubeObject, text: Reasoned): KubeObject {
  return marked(reconciling(object, text), 'Ready', 'Unknown', text);
}

/** How a failed reconcile ends in every rewritten controller. Source: source-controller v1.0.1, internal/reconcile. */
function retried(context: ReconcileContext, error: ReconcileError, retry: Retry, ready: Reasoned): Conclusion {
  const { object, settings } = context;
  const failed = marked(object, 'Ready', 'False', ready);
  if (retry === 'Stalling') return { object: observed(stalled(failed, error)), result: {} };
  const { message } = conditionOf(object, 'Reconciling') ?? progress(object);
  const results = {
    Generic: { error: error.message },
    Requeue: { requeue: true },
    Waiting: { after: dependencyDelay(settings) },
  };
  return { object: reconciling(failed, { reason: 'ProgressingWithRetry', message }), result: results[retry] };
}

export const failedAfterRewrite: ReportError = (context, error, retry) => retried(context, error, retry, error);

export function succeeded(object: KubeObject, text: Reasoned): KubeObject {
  return observed(marked(withoutConditions(object, 'Reconciling', 'Stalled'), 'Ready', 'True', text));
}

/** The one condition of the controllers before their rewrite, which count a failed generation as observed. */
export function onlyReady(object: KubeObject, status: Condition['status'], text: Reasoned): KubeObject {
  const others = conditionsOf(object).map(({ type }) => type);
  return observed(marked(withoutConditions(object, ...others), 'Ready', status, text));
}

export const sourceFailed: ReportError = (context, error, retry) => {
  const object = marked(context.object, error.condition ?? 'FetchFailed', 'True', error);
  const worst = BAD.map((type) => conditionOf(object, type)).find(Boolean) ?? error;
  return retried({ ...context, object }, error, retry, worst);
};

export function sourceStored(object: KubeObject, text: Reasoned): Conclusion {
  const stored = marked(withoutConditions(object, ...BAD), 'ArtifactInStorage', 'True', text);
  return { object: succeeded(stored, text), result: { after: pollInterval(object) } };
}

/** Before the rewrite nothing stalls, and every failure is an error. */
export const failedBeforeRewrite: ReportError = ({ object, settings }, error, retry) => ({
  object: onlyReady(object, 'False', error),
  result: retry === 'Waiting' ? { after: dependencyDelay(settings) } : { error: error.message },
});
