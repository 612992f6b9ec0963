import { isJsonObject, type Json, type JsonObject, valueAt } from '../../engine/json.js';

/** A number counts too, since a paste may have lost its quotes. */
export function stringAt(value: Json | undefined, ...path: readonly string[]): string | undefined {
  const found = valueAt(value, ...path);
  return typeof found === 'number' ? String(found) : typeof found === 'string' && found !== '' ? found : undefined;
}

export function itemsAt(value: Json | undefined, ...path: readonly string[]): JsonObject[] {
  const found = valueAt(value, ...path);
  return Array.isArray(found) ? found.filter(isJsonObject) : [];
}

/** Milliseconds since 1970, from a date or from epoch seconds. */
export function timeOf(value: unknown): number | undefined {
  if (typeof value === 'number') return value * 1000;
  const time = typeof value === 'string' && /^\d{4}-\d\d-\d\d/.test(value) ? Date.parse(value) : Number.NaN;
  return Number.isNaN(time) ? undefined : time;
}

export const timeAt = (value: Json | undefined, ...path: readonly string[]): number | undefined =>
  timeOf(stringAt(value, ...path));
