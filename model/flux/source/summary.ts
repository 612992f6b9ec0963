import { MINUTE, SECOND } from '../../../src/engine/duration.js';
import type { KubeObject } from '../../kubernetes/object.js';
import type { PassResult } from '../../runtime/definition.js';
import {
  type Condition,
  conditionOf,
  conditionsOf,
  withCondition,
  withoutConditions,
  withStatus,
} from '../common/conditions.js';
import { durationFlag, durationOf } from '../common/process-settings.js';
import type { SourceSettings } from './behaviours.js';
import type { Problem } from './problem.js';

type Text = Pick<Condition, 'reason' | 'message'>;
type Outcome = { readonly object: KubeObject; readonly result: PassResult };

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

function progressMessage({ metadata, status }: KubeObject): string {
  if (metadata.generation === status?.observedGeneration) return 'reconciliation in progress';
  return `processing object: new generation ${status?.observedGeneration ?? 0} -> ${metadata.generation}`;
}

/** `drift` also takes Ready away. Source: fluxcd/pkg runtime/v0.38.1, reconcile/progress.go. */
export function inProgress(object: KubeObject, drift?: string): KubeObject {
  const text = { reason: 'Progressing', message: drift ?? progressMessage(object) };
  const reconciling = marked(withoutConditions(object, 'Stalled'), 'Reconciling', 'True', text);
  return drift || !conditionOf(object, 'Ready') ? marked(reconciling, 'Ready', 'Unknown', text) : reconciling;
}

/** How a failed pass ends in every rewritten controller. Source: source-controller v1.0.1, internal/reconcile. */
export function retried(object: KubeObject, problem: Problem, settings: Pick<SourceSettings, 'flags'>): Outcome {
  const { retry = 'backoff' } = problem;
  if (retry === 'stall') {
    return {
      object: observed(marked(withoutConditions(object, 'Reconciling'), 'Stalled', 'True', problem)),
      result: {},
    };
  }
  const message = conditionOf(object, 'Reconciling')?.message ?? progressMessage(object);
  const results = {
    backoff: { error: problem.message },
    requeue: { requeue: true },
    wait: { after: dependencyDelay(settings) },
  };
  return {
    object: marked(withoutConditions(object, 'Stalled'), 'Reconciling', 'True', {
      reason: 'ProgressingWithRetry',
      message,
    }),
    result: results[retry],
  };
}

export function succeeded(object: KubeObject, text: Text): KubeObject {
  return observed(marked(withoutConditions(object, 'Reconciling', 'Stalled'), 'Ready', 'True', text));
}

/** The one condition of the controllers before their rewrite, which count a failed generation as observed. */
export function onlyReady(object: KubeObject, status: Condition['status'], text: Text): KubeObject {
  const others = conditionsOf(object).map(({ type }) => type);
  return observed(marked(withoutConditions(object, ...others), 'Ready', status, text));
}

export function sourceFailed(object: KubeObject, problem: Problem, settings: SourceSettings): Outcome {
  const { condition = 'FetchFailed' } = problem;
  const reported = marked(object, condition, 'True', problem);
  const worst = BAD.map((type) => conditionOf(reported, type)).find(Boolean) ?? problem;
  return retried(marked(reported, 'Ready', 'False', worst), problem, settings);
}

export function sourceStored(object: KubeObject, text: Text): Outcome {
  const stored = marked(withoutConditions(object, ...BAD), 'ArtifactInStorage', 'True', text);
  return { object: succeeded(stored, text), result: { after: intervalOf(object) } };
}

/** Before the rewrite nothing stalls, and every failure is an error. */
export function failedBeforeRewrite(
  object: KubeObject,
  problem: Problem,
  settings: Pick<SourceSettings, 'flags'>,
): Outcome {
  const result = problem.retry === 'wait' ? { after: dependencyDelay(settings) } : { error: problem.message };
  return { object: onlyReady(object, 'False', problem), result };
}
