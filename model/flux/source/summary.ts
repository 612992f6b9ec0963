import { MINUTE, SECOND } from '../../../src/engine/duration.js';
import type { KubeObject } from '../../kubernetes/object.js';
import {
  type Condition,
  conditionOf,
  conditionsOf,
  withCondition,
  withoutConditions,
  withStatus,
} from '../common/conditions.js';
import type { Outcome, Report } from '../common/fetch-stages.js';
import { durationFlag, durationOf } from '../common/process-settings.js';
import type { ReconcileContext } from '../common/reconcile.js';
import type { ReconcileError, Retry } from '../common/reconcile-error.js';
import type { SourceSettings } from './behaviours.js';
import { common } from './messages.js';

type Text = Pick<Condition, 'reason' | 'message'>;

/** In the order in which they decide Ready. Source: source-controller v1.0.1, internal/controller/*_controller.go. */
const BAD = ['StorageOperationFailed', 'FetchFailed', 'IncludeUnavailable', 'BuildFailed', 'ArtifactOutdated'];

export const marked = (object: KubeObject, type: string, status: Condition['status'], text: Text): KubeObject =>
  withCondition(object, { type, status, reason: text.reason, message: text.message });

export const observed = (object: KubeObject): KubeObject =>
  withStatus(object, { observedGeneration: object.metadata.generation });

export const intervalOf = (object: KubeObject): number => durationOf(object.spec?.interval, MINUTE);
export const timeoutOf = (spec: KubeObject['spec']): number => durationOf(spec?.timeout, MINUTE) || MINUTE;
export const dependencyDelay = (settings: Pick<SourceSettings, 'flags'>): number =>
  durationFlag(settings, 'requeue-dependency', 30 * SECOND);

function progress({ metadata: { generation }, status }: KubeObject): Text {
  const from = Number(status?.observedGeneration ?? 0);
  return generation === status?.observedGeneration
    ? common.inProgress({})
    : common.newGeneration({ from, to: generation });
}

/** Source: fluxcd/pkg runtime/v0.38.1, reconcile/progress.go. */
export function inProgress(object: KubeObject, text: Text): KubeObject {
  return marked(marked(withoutConditions(object, 'Stalled'), 'Reconciling', 'True', text), 'Ready', 'Unknown', text);
}

/** How a failed reconcile ends in every rewritten controller. Source: source-controller v1.0.1, internal/reconcile. */
function retried({ object, settings }: ReconcileContext, error: ReconcileError, retry: Retry, ready: Text): Outcome {
  const failed = marked(object, 'Ready', 'False', ready);
  if (retry === 'Stalling') {
    return { object: observed(marked(withoutConditions(failed, 'Reconciling'), 'Stalled', 'True', error)), result: {} };
  }
  const text = {
    reason: 'ProgressingWithRetry',
    message: (conditionOf(object, 'Reconciling') ?? progress(object)).message,
  };
  const results = {
    Generic: { error: error.message },
    Requeue: { requeue: true },
    Waiting: { after: dependencyDelay(settings) },
  };
  return { object: marked(withoutConditions(failed, 'Stalled'), 'Reconciling', 'True', text), result: results[retry] };
}

export const notReady: Report = (context, error, retry) => retried(context, error, retry, error);

export function succeeded(object: KubeObject, text: Text): KubeObject {
  return observed(marked(withoutConditions(object, 'Reconciling', 'Stalled'), 'Ready', 'True', text));
}

/** The one condition of the controllers before their rewrite, which count a failed generation as observed. */
export function onlyReady(object: KubeObject, status: Condition['status'], text: Text): KubeObject {
  const others = conditionsOf(object).map(({ type }) => type);
  return observed(marked(withoutConditions(object, ...others), 'Ready', status, text));
}

export const sourceFailed: Report = (context, error, retry) => {
  const object = marked(context.object, error.condition ?? 'FetchFailed', 'True', error);
  const worst = BAD.map((type) => conditionOf(object, type)).find(Boolean) ?? error;
  return retried({ ...context, object }, error, retry, worst);
};

export function sourceStored(object: KubeObject, text: Text): Outcome {
  const stored = marked(withoutConditions(object, ...BAD), 'ArtifactInStorage', 'True', text);
  return { object: succeeded(stored, text), result: { after: intervalOf(object) } };
}

/** Before the rewrite nothing stalls, and every failure is an error. */
export const failedBeforeRewrite: Report = ({ object, settings }, error, retry) => ({
  object: onlyReady(object, 'False', error),
  result: retry === 'Waiting' ? { after: dependencyDelay(settings) } : { error: error.message },
});
