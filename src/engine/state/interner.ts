import { countersIn, mapCounters } from '../counters.js';
import { ModelMistake } from '../errors.js';
import type { Json, JsonObject } from '../json.js';

interface Entry {
  readonly id: number;
  readonly value: Json;
  readonly counters: readonly number[];
  /** How many items or keys it has, and the next container with the same hash. */
  readonly size: number;
  readonly next: Entry | undefined;
}

const NONE: readonly number[] = [];
const SMALL_INTEGER = 2 ** 30 - 1;

/** Hash-conses JSON: equal values become one frozen object, so that identity is equality. */
export class Interner {
  private readonly byValue = new Map<unknown, Entry>();
  private readonly byHash = new Map<number, Entry>();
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
    if (typeof value !== 'object' || value === null) return this.add(value as Json, scalarCounters(value), 0);
    const prototype: unknown = Object.getPrototypeOf(value);
    if (prototype !== Object.prototype && prototype !== null) throw notJson(value.constructor?.name);
    const keys = Object.keys(value);
    const items = Object.values(value);
    const entry = items.includes(undefined)
      ? this.container(
          keys.filter((_, index) => items[index] !== undefined),
          items.filter((item) => item !== undefined),
        )
      : this.container(keys, items);
    // A frozen object is a constant, such as a manifest, which is likely to come again.
    if (Object.isFrozen(value)) this.byValue.set(value, entry);
    return entry;
  }

  /** The hash is a sum, so that keys need sorting only for a value that is new. */
  private container(keys: readonly string[] | undefined, items: readonly unknown[]): Entry {
    const children: Entry[] = [];
    let hash = 0;
    for (let index = 0; index < items.length; index++) {
      const child = this.entry(items[index] ?? null);
      children.push(child);
      hash = (hash + mix(keys ? this.entry(keys[index]).id : ~index, child.id)) & SMALL_INTEGER;
    }
    const first = this.byHash.get(hash);
    for (let known = first; known; known = known.next) if (isMadeOf(known, keys, children)) return known;
    const entry = this.create(keys, children, first);
    this.byHash.set(hash, entry);
    return entry;
  }

  private create(keys: readonly string[] | undefined, children: Entry[], next: Entry | undefined): Entry {
    const sorted = keys
      ?.map((key, index) => ({ key, child: children[index] as Entry }))
      .sort((a, b) => (a.key < b.key ? -1 : 1));
    const value = sorted
      ? Object.fromEntries(sorted.map(({ key, child }) => [key, child.value]))
      : children.map((child) => child.value);
    const counters = union(sorted?.map(({ child }) => child) ?? children);
    return this.add(Object.freeze(value) as Json, counters, children.length, next);
  }

  private add(value: Json, counters: readonly number[], size: number, next?: Entry): Entry {
    const entry = { id: this.nextId++, value, counters, size, next };
    this.byValue.set(value, entry);
    return entry;
  }
}

function mix(key: number, id: number): number {
  const mixed = Math.imul(Math.imul(key, 0x9e3779b1) ^ id, 0x85ebca6b);
  return Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35) >>> 2;
}

function isMadeOf({ value, size }: Entry, keys: readonly string[] | undefined, children: readonly Entry[]): boolean {
  if (size !== children.length || Array.isArray(value) !== (keys === undefined)) return false;
  for (let index = 0; index < size; index++) {
    if ((value as JsonObject)[keys ? (keys[index] as string) : index] !== children[index]?.value) return false;
  }
  return true;
}

function union(children: readonly Entry[]): readonly number[] {
  let all = NONE;
  for (let index = 0; index < children.length; index++) {
    const { counters } = children[index] as Entry;
    if (counters.length > 0) all = all.length === 0 ? counters : [...new Set(all.concat(counters))];
  }
  return all;
}

function scalarCounters(value: unknown): readonly number[] {
  if (value === null || typeof value === 'boolean') return NONE;
  if (typeof value === 'string' || (typeof value === 'number' && Number.isFinite(value))) return countersIn(value);
  throw notJson(typeof value === 'number' ? String(value) : typeof value);
}

function notJson(what: string | undefined): ModelMistake {
  return new ModelMistake(`state and messages must be plain JSON, but one holds a ${what ?? 'class instance'}`);
}
