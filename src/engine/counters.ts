import { ModelMistake } from './errors.js';
import { isJsonObject, type Json } from './json.js';

/*
 * A counter is a 16-digit number: 86, a family, a count, 50. The engine recognises one wherever it is copied, in a
 * number or within a string, and under search renumbers each family densely, so that loops close.
 */
const BASE = 86e14;
const FAMILY_UNIT = 1e9;
const COUNT_UNIT = 100;
export const MAX_COUNT = FAMILY_UNIT / COUNT_UNIT;
const SUFFIX = 50;
const MAX_FAMILIES = 1e5;
const IN_TEXT = /(?<!\d)86\d{14}(?!\d)/g;

const families = new Map<string, number>();
const restarting = new Set<number>();

/** The families that have started again in the step that is running. */
export const restartsInStep: number[] = [];

export function firstCounter(family: string): number {
  let id = families.get(family);
  if (id === undefined) {
    id = families.size;
    if (id >= MAX_FAMILIES) throw new ModelMistake(`more than ${MAX_FAMILIES} counters are in use`);
    families.set(family, id);
  }
  return counterOf(id, 1);
}

/** The first of a family that starts again at 1 while its old values may still be held, as a generation does. */
export function restartCounter(family: string): number {
  const first = firstCounter(family);
  restarting.add(familyOf(first));
  restartsInStep.push(familyOf(first));
  return first;
}

export const canRestart = (family: number): boolean => restarting.has(family);
export const restartingCount = (): number => restarting.size;

/** Only the holder of a family's highest value may ask for the next. */
export function nextCounter(counter: number): number {
  return counter + COUNT_UNIT;
}

export const counterOf = (family: number, count: number): number =>
  BASE + family * FAMILY_UNIT + count * COUNT_UNIT + SUFFIX;
export const familyOf = (counter: number): number => Math.floor((counter - BASE) / FAMILY_UNIT);
export const countOf = (counter: number): number => Math.floor((counter % FAMILY_UNIT) / COUNT_UNIT);

const inCounterRange = (value: number): boolean => value >= BASE && familyOf(value) < families.size;
const isCounter = (value: number): boolean => inCounterRange(value) && value % COUNT_UNIT === SUFFIX;

/** The counters in a number or a text. */
export function countersIn(value: string | number): number[] {
  if (typeof value === 'string' && value.length < 16) return [];
  const candidates = typeof value === 'number' ? [value] : (value.match(IN_TEXT) ?? []).map(Number);
  if (candidates.some((candidate) => inCounterRange(candidate) && !isCounter(candidate))) {
    throw new ModelMistake(
      'arithmetic on a resourceVersion, generation or other counter: these may only be copied and compared',
    );
  }
  return candidates.filter(isCounter);
}

export function mapCounters(value: string | number, map: (counter: number) => number): string | number {
  if (typeof value === 'number') return isCounter(value) ? map(value) : value;
  return value.replace(IN_TEXT, (digits) => String(mapCounters(Number(digits), map)));
}

/** The value as a user would see it: 1, 2, 3 in place of each counter. */
export function withPlainCounters<Value extends Json | undefined>(value: Value): Value {
  if (typeof value === 'string' || typeof value === 'number') return mapCounters(value, countOf) as Value;
  if (Array.isArray(value)) return value.map(withPlainCounters) as Json as Value;
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withPlainCounters(item)])) as Value;
}
