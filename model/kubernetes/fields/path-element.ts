// Source: kubernetes-sigs/structured-merge-diff v6.3.0, fieldpath/{element,serialize-pe}.go and typed/helpers.go.
import type { Json } from '../../../src/engine/json.js';
import { asObject, compareText, entriesOf, goJson, own } from '../plain-data.js';
import type { Schema } from '../schema/schema.js';

/** The fieldsV1 key of a list item: `k:{...}` in a map list, `v:...` in a set. */
export function itemElement(list: Schema, item: Json): string {
  if (!list.keys) return `v:${goJson(item)}`;
  let fields = '';
  for (const key of list.keys.length > 1 ? list.keys.toSorted() : list.keys) {
    const given = own(asObject(item), key);
    const value = given === undefined ? list.items?.fields?.get(key)?.default : given;
    if (value !== undefined) fields += `${fields && ','}${goJson(key)}:${goJson(value)}`;
  }
  return `k:{${fields}}`;
}

/** The element as messages show it: `.name`, `[port=80]` or `[="x"]`. */
export function showElement(element: string): string {
  const rest = element.slice(2);
  if (element[0] === 'f') return `.${rest}`;
  if (element[0] === 'i') return `[${rest}]`;
  const value: Json = JSON.parse(rest);
  if (element[0] === 'v') return `[=${JSON.stringify(value)}]`;
  const keys = entriesOf(asObject(value)).map(([key, field]) => `${key}=${JSON.stringify(field)}`);
  return `[${keys.join(',')}]`;
}

function compareValues(a: Json | undefined, b: Json | undefined): number {
  if (typeof a === 'number' && typeof b === 'number') return a - b;
  if (typeof a !== 'object' || typeof b !== 'object') return compareText(String(a), String(b));
  const others = entriesOf(asObject(b));
  for (const [index, [key, value]] of entriesOf(asObject(a)).entries()) {
    const order = compareText(key, others[index]?.[0]) || compareValues(value, others[index]?.[1]);
    if (order !== 0) return order;
  }
  return 0;
}

export function compareElements(a: string, b: string): number {
  if (a[0] !== b[0] || a[0] === 'f') return compareText(a, b);
  return compareValues(JSON.parse(a.slice(2)), JSON.parse(b.slice(2)));
}
