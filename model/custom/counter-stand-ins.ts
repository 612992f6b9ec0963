import { canRestart, countOf, familyOf, mapCounters } from '../../src/engine/counters.js';
import { isJsonObject, type Json, jsonEqual } from '../../src/engine/json.js';
import { isMoment, withTimesInOrder } from './clock/stamps.js';
import { offend } from './user-code.js';

const TEN_DIGITS = 1e9;
const FAMILY_SPAN = 1e4;

export const ARITHMETIC =
  'does arithmetic on a resourceVersion, generation or uid, or compares one with a constant: they may only be copied, and compared with each other';

/** A generation starts at 1. The others are unique. Moments have stand-ins of their own. */
const realistic = (counter: number): number =>
  isMoment(counter)
    ? counter
    : countOf(counter) + (canRestart(familyOf(counter)) ? 0 : TEN_DIGITS + familyOf(counter) * FAMILY_SPAN);

const ofFrozen = new WeakMap<object, Json>();

/** The value with each uid, generation and resourceVersion replaced by one that a real server could give. */
export function withStandIns<Value extends Json | undefined>(value: Value): Value {
  if (typeof value === 'string' || typeof value === 'number') return mapCounters(value, realistic) as Value;
  if (!Array.isArray(value) && !isJsonObject(value)) return value;
  const known = ofFrozen.get(value);
  if (known) return known as Value;
  const copy: Json = Array.isArray(value)
    ? value.map(withStandIns)
    : Object.fromEntries(Object.entries(value).map(([field, item]) => [withStandIns(field), withStandIns(item)]));
  if (Object.isFrozen(value)) ofFrozen.set(value, Object.freeze(copy) as Json);
  return copy as Value;
}

export type Showing = <Value extends Json | undefined>(value: Value) => Value;

export const asItIs: Showing = (value) => value && withTimesInOrder(value, 1);
const otherwise: Showing = (value) => value && withTimesInOrder(withStandIns(value), 2);

/** Asks users' code twice, the second time showing it stand-ins. Code that only compares counters answers the same. */
export function askedTwice<Answer extends Json>(ask: (show: Showing) => Answer): Answer {
  const answer = ask(asItIs);
  if (jsonEqual(withStandIns(answer), ask(otherwise))) return answer;
  if (jsonEqual(answer, ask(asItIs))) offend(ARITHMETIC);
  return offend('does not answer the same when it is asked again: keep no state outside the function');
}
