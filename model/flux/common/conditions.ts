import type { JsonObject } from '../../../src/engine/json.js';
import type { KubeObject } from '../../kubernetes/object.js';

/** No `lastTransitionTime`: with one, no two states would be equal. */
export type Condition = {
  readonly type: string;
  readonly status: 'True' | 'False' | 'Unknown';
  readonly reason: string;
  readonly message: string;
  readonly observedGeneration?: number;
};

const FIRST = ['Stalled', 'Reconciling', 'Ready'];

export function conditionsOf(object: KubeObject | null | undefined): readonly Condition[] {
  const conditions = object?.status?.conditions;
  return Array.isArray(conditions) ? conditions.filter((condition) => typeof condition?.type === 'string') : [];
}

export function conditionOf(object: KubeObject | null | undefined, type: string): Condition | undefined {
  return conditionsOf(object).find((condition) => condition.type === type);
}

export const hasCondition = (object: KubeObject, type: string, status: Condition['status']): boolean =>
  conditionOf(object, type)?.status === status;

/** Ready, and at the current generation. */
export function isReady(object: KubeObject): boolean {
  const ready = conditionOf(object, 'Ready');
  const observed = object.status?.observedGeneration ?? ready?.observedGeneration ?? object.metadata.generation;
  return ready?.status === 'True' && observed === object.metadata.generation;
}

/** Sets fields of the status. One that is `undefined` is removed. */
export function withStatus(object: KubeObject, fields: JsonObject): KubeObject {
  return { ...object, status: { ...object.status, ...fields } };
}

/** Records that the controller has dealt with the current generation. */
export const observed = (object: KubeObject): KubeObject =>
  withStatus(object, { observedGeneration: object.metadata.generation });

/** Source: fluxcd/pkg runtime/v0.38.1, conditions/setter.go. */
export function withCondition(object: KubeObject, condition: Condition): KubeObject {
  const rank = ({ type }: Condition): string => `${FIRST.includes(type) ? FIRST.indexOf(type) : FIRST.length}${type}`;
  const conditions = [
    ...conditionsOf(object).filter(({ type }) => type !== condition.type),
    { observedGeneration: object.metadata.generation, ...condition },
  ];
  return withStatus(object, { conditions: conditions.sort((a, b) => (rank(a) < rank(b) ? -1 : 1)) });
}

export function withoutConditions(object: KubeObject, ...types: readonly string[]): KubeObject {
  const conditions = conditionsOf(object).filter(({ type }) => !types.includes(type));
  if (conditions.length === conditionsOf(object).length) return object;
  return withStatus(object, { conditions: conditions.length > 0 ? conditions : undefined });
}

export type Reasoned = Pick<Condition, 'reason' | 'message'>;

export const marked = (object: KubeObject, type: string, status: Condition['status'], text: Reasoned): KubeObject =>
  withCondition(object, { type, status, reason: text.reason, message: text.message });

export const reconciling = (object: KubeObject, text: Reasoned): KubeObject =>
  marked(withoutConditions(object, 'Stalled'), 'Reconciling', 'True', text);

export const stalled = (object: KubeObject, text: Reasoned): KubeObject =>
  marked(withoutConditions(object, 'Reconciling'), 'Stalled', 'True', text);
