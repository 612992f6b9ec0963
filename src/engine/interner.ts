import { countersIn, mapCounters } from './counters.js';
import { ModelMistake } from './errors.js';
import type { Json, JsonObject } from './json.js';

interface Entry {
  readonly id: number;
  readonly value: Json;
  readonly counters: readonly number[];
}

const NONE: readonly number[] = [];

/** Hash-conses JSON: equal values become one frozen object, so that identity is equality. */
export class Interner {
  private readonly byValue = new Map<unknown, Entry>();
  private readonly byShape = new Map<string, Entry>();
  private nextId = 0;

  intern<Value extends Json>(value: Value): Value {
    return this.entry(value).value as Value;
  }

  idOf(value: Json): number {
    return this.entry(value).id;
  }

  counters(value: Json): readonly number[] {
    return this.entry(value).counters;
  }

  /** The value with its counters replaced. Parts that hold none are shared. */
  renumber<Value extends Json>(value: Value, replacements: ReadonlyMap<number, number>): Value {
    const visit = (part: Json | undefined): Json | undefined => {
      if (part === undefined || !this.counters(part).some((counter) => replacements.has(counter))) return part;
      if (typeof part === 'string' || typeof part === 'number') {
        return mapCounters(part, (counter) => replacements.get(counter) ?? counter);
      }
      if (Array.isArray(part)) return part.map(visit) as Json;
      return Object.fromEntries(Object.entries(part as JsonObject).map(([key, item]) => [key, visit(item)]));
    };
    return this.intern(visit(value) as Value);
  }

  private entry(value: unknown): Entry {
    const known = this.byValue.get(value);
    if (known) return known;
    if (Array.isArray(value)) return this.container(undefined, value);
    if (typeof value !== 'object' || value === null) return this.add(value as Json, scalarCounters(value));
    const prototype: unknown = Object.getPrototypeOf(value);
    if (prototype !== Object.prototype && prototype !== null) throw notJson(value.constructor?.name);
    const record = value as Record<string, unknown>;
    const keys = Object.keys(record)
      .filter((key) => record[key] !== undefined)
      .sort();
    const entry = this.container(
      keys,
      keys.map((key) => record[key]),
    );
    // A frozen object is a constant, such as a manifest, which is likely to come again.
    if (Object.isFrozen(value)) this.byValue.set(value, entry);
    return entry;
  }

  private container(keys: readonly string[] | undefined, items: readonly unknown[]): Entry {
    const children = items.map((item) => this.entry(item ?? null));
    let shape = keys ? '{' : '[';
    if (keys) for (const key of keys) shape += `${this.entry(key).id}:`;
    for (const child of children) shape += `${child.id},`;
    const known = this.byShape.get(shape);
    if (known) return known;

    let counters = NONE;
    for (const child of children) {
      if (child.counters.length > 0) {
        counters = counters.length === 0 ? child.counters : [...new Set([...counters, ...child.counters])];
      }
    }
    const values = children.map((child) => child.value);
    const value: Json = keys ? Object.fromEntries(keys.map((key, index) => [key, values[index]])) : values;
    const entry = this.add(Object.freeze(value) as Json, counters);
    this.byShape.set(shape, entry);
    return entry;
  }

  private add(value: Json, counters: readonly number[]): Entry {
    const entry = { id: this.nextId++, value, counters };
    this.byValue.set(value, entry);
    return entry;
  }
}

function scalarCounters(value: unknown): readonly number[] {
  if (value === null || typeof value === 'boolean') return NONE;
  if (typeof value === 'string' || (typeof value === 'number' && Number.isFinite(value))) return countersIn(value);
  throw notJson(typeof value === 'number' ? String(value) : typeof value);
}

function notJson(what: string | undefined): ModelMistake {
  return new ModelMistake(`state and messages must be plain JSON, but one holds a ${what ?? 'class instance'}`);
}
