import { MINUTE } from '../../../src/engine/duration.js';
import type { KubeObject } from '../../kubernetes/object.js';
import {
  type Condition,
  conditionOf,
  conditionsOf,
  hasCondition,
  marked,
  observed,
  type Reasoned,
  reconciling,
  stalled,
  withoutConditions,
} from '../common/conditions.js';
import type { Conclusion, ReportError } from '../common/fetch-stages.js';
import { dependencyDelay, durationOf } from '../common/process-settings.js';
import { common } from './messages.js';

/** In the order in which they decide Ready. Source: source-controller v1.0.1, internal/controller/*_controller.go. */
const BAD = ['StorageOperationFailed', 'FetchFailed', 'IncludeUnavailable', 'BuildFailed', 'ArtifactOutdated'];

export const VERIFIED = 'SourceVerified';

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

/** How every reconcile starts. A known Ready is left as it is. */
export function begun(object: KubeObject): KubeObject {
  const isKnown = (conditionOf(object, 'Ready')?.status ?? 'Unknown') !== 'Unknown';
  return (isKnown ? reconciling : inProgress)(object, progress(object));
}

/** A reconcile that ends while Reconciling is still set will be tried again. */
function withRetry(object: KubeObject): KubeObject {
  const message = conditionOf(object, 'Reconciling')?.message;
  return message === undefined ? object : reconciling(object, { reason: 'ProgressingWithRetry', message });
}

/** How a failed reconcile ends in every rewritten controller. Source: source-controller v1.0.1, internal/reconcile. */
export const retried: ReportError = ({ object, settings }, error, retry) => {
  if (retry === 'Stalling') return { object: observed(stalled(object, error)), result: {} };
  const results = {
    Generic: { error: error.message },
    Requeue: { requeue: true },
    Waiting: { after: dependencyDelay(settings) },
  };
  return { object: withRetry(object), result: results[retry] };
};

export const failedAfterRewrite: ReportError = (context, error, retry) =>
  retried({ ...context, object: marked(begun(context.object), 'Ready', 'False', error) }, error, retry);

/** The last patch of the controllers that do not summarise. Source: fluxcd/pkg runtime/v0.110.1, reconcile/result.go. */
export const observedIfSettled = (object: KubeObject): KubeObject =>
  hasCondition(object, 'Ready', 'True') || hasCondition(object, 'Stalled', 'True') ? observed(object) : object;

export function succeeded(object: KubeObject, text: Reasoned): KubeObject {
  return observed(marked(withoutConditions(object, 'Reconciling', 'Stalled'), 'Ready', 'True', text));
}

/** The one condition of the controllers before their rewrite, which count a failed generation as observed. */
export function onlyReady(object: KubeObject, status: Condition['status'], text: Reasoned): KubeObject {
  const others = conditionsOf(object).map(({ type }) => type);
  return observed(marked(withoutConditions(object, ...others), 'Ready', status, text));
}

/** Ready repeats the worst of the other conditions. Source: source-controller v1.9.1, summarize/summary.go. */
function summarised(object: KubeObject): KubeObject {
  const unverified = hasCondition(object, VERIFIED, 'False') ? [VERIFIED] : [];
  const worst = [...unverified, ...BAD, 'Stalled', 'Reconciling']
    .map((type) => conditionOf(object, type))
    .find(Boolean);
  const text = worst ?? conditionOf(object, 'ArtifactInStorage');
  return text ? marked(object, 'Ready', worst ? 'False' : 'True', text) : object;
}

/** The fetch has already set the condition that reports the error. */
export const sourceFailed: ReportError = (context, error, retry) => {
  const { object, result } = retried(context, error, retry);
  return { object: summarised(object), result };
};

/** How a reconcile that did no work ends. It returns no error, so the source no longer counts as stalled. */
export const passedOver = (object: KubeObject): KubeObject =>
  summarised(withRetry(withoutConditions(object, 'Stalled')));

export function sourceStored(object: KubeObject, text: Reasoned): Conclusion {
  const stored = marked(withoutConditions(object, ...BAD), 'ArtifactInStorage', 'True', text);
  return { object: succeeded(stored, text), result: { after: pollInterval(object) } };
}

/** Before the rewrite nothing stalls, and every failure is an error. */
export const failedBeforeRewrite: ReportError = ({ object, settings }, error, retry) => ({
  object: onlyReady(object, 'False', error),
  result: retry === 'Waiting' ? { after: dependencyDelay(settings) } : { error: error.message },
});
