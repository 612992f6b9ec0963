// Source: kustomize-controller v1.9.4, Reconcile and finalizeStatus; v0.29.0 api/v1beta2/kustomization_types.go.
import type { KubeObject } from '../../kubernetes/object.js';
import { conditionOf, withCondition, withoutConditions, withStatus } from '../common/conditions.js';
import { goDuration } from '../common/finalizer-update.js';
import { acknowledgeRequest } from '../common/reconcile-chart.js';
import type { Context } from './context.js';
import { timeoutOf } from './spec.js';

const isStandard = ({ settings }: Context): boolean => settings.behaviours.kustomizationStandardConditions === true;

/** `activity` is what the Reconciling condition says is going on, such as `Building manifests`. */
export function progressing(context: Context, activity: string): KubeObject {
  const { object, artifact } = context;
  const ready = { type: 'Ready', status: 'Unknown', reason: 'Progressing' } as const;
  if (!isStandard(context)) return withCondition(object, { ...ready, message: 'reconciliation in progress' });
  const message = `${activity} for revision ${artifact?.revision} with a timeout of ${goDuration(timeoutOf(object))}`;
  const marked = withCondition(withoutConditions(object, 'Stalled'), {
    ...ready,
    message: 'Reconciliation in progress',
  });
  return withCondition(marked, { type: 'Reconciling', status: 'True', reason: 'Progressing', message });
}

export function notReady(context: Context, reason: string, message: string): KubeObject {
  const { object, artifact } = context;
  const marked = withCondition(object, { type: 'Ready', status: 'False', reason, message });
  if (isStandard(context)) return marked;
  return withStatus(marked, {
    observedGeneration: object.metadata.generation,
    lastAttemptedRevision: artifact?.revision,
  });
}

export function applied({ object, artifact }: Context): KubeObject {
  const message = `Applied revision: ${artifact?.revision}`;
  const marked = withCondition(object, { type: 'Ready', status: 'True', reason: 'ReconciliationSucceeded', message });
  return withStatus(withoutConditions(marked, 'Reconciling'), {
    lastAppliedRevision: artifact?.revision,
    observedGeneration: object.metadata.generation,
  });
}

export function concluded({ object }: Context): KubeObject {
  const reconciling = conditionOf(object, 'Reconciling');
  const retries = reconciling && conditionOf(object, 'Ready')?.status === 'False';
  return acknowledgeRequest(
    retries ? withCondition(object, { ...reconciling, reason: 'ProgressingWithRetry' }) : object,
  );
}
