import { conditionOf, isReady } from '../../../model/flux/common/conditions.js';
import type { KubeObject, ObjectKey } from '../../../model/kubernetes/object.js';
import type { Expectation } from '../../../model/world/action.js';
import { SECOND } from '../../../src/engine/duration.js';
import type { History } from '../run/history.js';
import { describe } from './describe.js';

/** A time in which all that is compared of an object stayed the same. */
export interface State {
  readonly from: number;
  readonly to: number;
  readonly object?: KubeObject;
  readonly expectations: readonly Expectation[];
  readonly signature: string;
}

/** Shorter states are the progress marks of one reconcile, which the model leaves out. */
const LASTING = 1.5 * SECOND;
/** A reconcile that has run for longer is waiting for something. */
const USUAL_RECONCILE = 8 * SECOND;

/** Since Flux 2.2, nothing reconciles a HelmRepository of type oci. */
export const isStatic = (object: KubeObject): boolean =>
  object.kind === 'HelmRepository' && object.spec?.type === 'oci' && !conditionOf(object, 'Ready');
export const isExempt = (object: KubeObject): boolean =>
  object.spec?.suspend === true || object.metadata.deletionTimestamp !== undefined;
export const isUsable = (object: KubeObject): boolean => !isExempt(object) && (isStatic(object) || isReady(object));
export const isInProgress = ({ object }: State): boolean => conditionOf(object, 'Ready')?.status === 'Unknown';

/** The states of an object that lasted, of those that began by `end`. If it never rests, all of them. */
export function statesOf(history: History, key: ObjectKey, end: number): State[] {
  const states: State[] = [];
  for (const { at, object } of [
    { at: Number.NEGATIVE_INFINITY, object: undefined },
    ...(history.versions.get(key) ?? []),
  ]) {
    const expectations = describe(key, object);
    const state = {
      from: at,
      to: Number.POSITIVE_INFINITY,
      object,
      expectations,
      signature: JSON.stringify(expectations),
    };
    const last = states.pop();
    if (last?.signature === state.signature)
      states.push({ ...state, from: last.from, object: at > end ? last.object : object });
    else states.push(...(last ? [{ ...last, to: at }] : []), state);
  }
  const begun = states.filter(({ from }) => from <= end);
  const lasting = begun.filter(({ from, to }) => !(to - from < LASTING));
  return (lasting.at(-1)?.to ?? 0) > end - USUAL_RECONCILE ? lasting : begun;
}

/** How the last finished reconcile left the object, unless the one that runs now has been waiting since it was Ready. */
export function lastFinished(states: readonly State[], end: number): State {
  const last = states.at(-1) as State;
  const finished = states.findLast((state) => !isInProgress(state));
  if (!finished?.object || conditionOf(finished.object, 'Ready') === undefined) return last;
  return conditionOf(finished.object, 'Ready')?.status === 'True' && end - finished.to > USUAL_RECONCILE
    ? last
    : finished;
}
