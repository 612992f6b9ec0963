import { countersIn, countOf, familyOf, mapCounters } from '../../src/engine/counters.js';
import { isJsonObject, type Json } from '../../src/engine/json.js';

const TEN_DIGITS = 1e9;
const FAMILY_SPAN = 1e4;

function collectGenerations(value: Json | undefined, families: Set<number>): void {
  if (typeof value === 'number') for (const counter of countersIn(value)) families.add(familyOf(counter));
  else if (typeof value === 'object' && value !== null) {
    for (const [field, item] of Object.entries(value)) {
      if (field !== 'managedFields' && (typeof item !== 'number' || /generation$/i.test(field))) {
        collectGenerations(item as Json, families);
      }
    }
  }
}

/** Replaces counters with such values as a server gives: generations from 1, and others that are unique. */
export function standInsFor(sample: Json): <Value extends Json | undefined>(value: Value) => Value {
  const generations = new Set<number>();
  collectGenerations(sample, generations);
  const standIn = (counter: number): number =>
    countOf(counter) + (generations.has(familyOf(counter)) ? 0 : TEN_DIGITS + familyOf(counter) * FAMILY_SPAN);
  const visit = (value: Json | undefined): Json | undefined => {
    if (typeof value === 'string' || typeof value === 'number') return mapCounters(value, standIn);
    if (Array.isArray(value)) return value.map(visit) as Json;
    if (!isJsonObject(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([field, item]) => [visit(field), visit(item)]));
  };
  return <Value>(value: Value): Value => visit(value as Json) as Value;
}
