// Source: kustomize-controller v1.9.4, Reconcile and finalizeStatus; v0.29.0 api/v1beta2/kustomization_types.go.

import type { KubeObject } from '../../kubernetes/object.js';
import {
  conditionOf,
  marked,
  type Reasoned,
  reconciling,
  withCondition,
  withoutConditions,
  withStatus,
} from '../common/conditions.js';
import { goDuration } from '../common/finalizer-update.js';
import { acknowledgeRequest } from '../common/reconcile-chart.js';
import type { Context } from './context.js';
import { say } from './messages.js';
import { timeoutOf } from './spec.js';

const isStandard = ({ settings }: Context): boolean => settings.behaviours.kustomizationStandardConditions === true;

/** `activity` is what the Reconciling condition says is going on, such as `Building manifests`. */
export function progressing(context: Context, activity: string): KubeObject {
  const { object, artifact } = context;
  const unknown = marked(object, 'Ready', 'Unknown', say.inProgress({}, context));
  const values = { activity, revision: artifact?.revision, timeout: goDuration(timeoutOf(object)) };
  return isStandard(context) ? reconciling(unknown, say.activity(values, context)) : unknown;
}

export function notReady(context: Context, text: Reasoned): KubeObject {
  const { object, artifact } = context;
  const failed = marked(object, 'Ready', 'False', text);
  if (isStandard(context)) return failed;
  return withStatus(failed, {
    observedGeneration: object.metadata.generation,
    lastAttemptedRevision: artifact?.revision,
  });
}

export function applied({ object, artifact }: Context): KubeObject {
  const ready = marked(object, 'Ready', 'True', say.applied({ revision: artifact?.revision }));
  return withStatus(withoutConditions(ready, 'Reconciling'), {
    lastAppliedRevision: artifact?.revision,
    observedGeneration: object.metadata.generation,
  });
}

export function concluded({ object }: Context): KubeObject {
  const progress = conditionOf(object, 'Reconciling');
  const retries = progress && conditionOf(object, 'Ready')?.status === 'False';
  return acknowledgeRequest(retries ? withCondition(object, { ...progress, reason: 'ProgressingWithRetry' }) : object);
}
