import { countersIn, mapCounters } from '../counters.js';
import { ModelMistake } from '../errors.js';
import type { Json, JsonObject } from '../json.js';
import { KeyList } from './key-list.js';

interface Entry {
  readonly id: number;
  readonly value: Json;
  readonly counters: readonly number[];
  /** An object's keys, sorted. */
  readonly keys: KeyList | undefined;
  readonly children: readonly Entry[];
  /** The next container with the same hash. */
  readonly next: Entry | undefined;
}

const NONE: readonly number[] = [];
const NO_CHILDREN: readonly Entry[] = [];

/** Hash-conses JSON: equal values become one frozen object, so that identity is equality. */
export class Interner {
  private readonly byValue = new Map<unknown, Entry>();
  private readonly byHash = new Map<number, Entry>();
  private readonly noKeys = new KeyList();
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
    return this.renumbered(this.entry(value), replacements).value as Value;
  }

  private renumbered(entry: Entry, replacements: ReadonlyMap<number, number>): Entry {
    const { value, counters, keys, children } = entry;
    if (counters.length === 0 || !counters.some((counter) => replacements.has(counter))) return entry;
    if (typeof value === 'string' || typeof value === 'number') {
      return this.entry(mapCounters(value, (counter) => replacements.get(counter) ?? counter));
    }
    return this.container(
      keys,
      children.map((child) => this.renumbered(child, replacements)),
    );
  }

  private entry(value: unknown): Entry {
    return this.byValue.get(value) ?? this.entryOfNew(value);
  }

  private entryOfNew(value: unknown): Entry {
    if (typeof value !== 'object' || value === null) return this.add(value as Json, scalarCounters(value));
    const children: Entry[] = [];
    if (Array.isArray(value)) {
      for (let index = 0; index < value.length; index++) children.push(this.entry(value[index] ?? null));
      return this.container(undefined, children);
    }
    const prototype: unknown = Object.getPrototypeOf(value);
    if (prototype !== Object.prototype && prototype !== null) throw notJson(value.constructor?.name);
    let keys = this.noKeys;
    for (const key in value) {
      const item = (value as JsonObject)[key];
      if (item === undefined) continue;
      keys = keys.and(key);
      children.push(this.entry(item));
    }
    const { sorted, places } = keys.inOrder;
    const entry = this.container(sorted, sorted === keys ? children : places.map((at) => children[at] as Entry));
    // A frozen object is a constant, such as a manifest, which is likely to come again.
    if (Object.isFrozen(value)) this.byValue.set(value, entry);
    return entry;
  }

  private container(keys: KeyList | undefined, children: readonly Entry[]): Entry {
    let hash = keys ? keys.id : 0;
    for (let index = 0; index < children.length; index++) hash = mix(hash, (children[index] as Entry).id);
    const first = this.byHash.get(hash);
    for (let known = first; known; known = known.next) if (isMadeOf(known, keys, children)) return known;
    const values = children.map((child) => child.value);
    const entry = this.add(
      Object.freeze(keys ? keys.objectOf(values) : values),
      union(children),
      keys,
      children,
      first,
    );
    this.byHash.set(hash, entry);
    return entry;
  }

  private add(value: Json, counters: readonly number[], keys?: KeyList, children = NO_CHILDREN, next?: Entry): Entry {
    const entry = { id: this.nextId++, value, counters, keys, children, next };
    this.byValue.set(value, entry);
    return entry;
  }
}

/** The result has 30 bits, which V8 stores without a box. */
function mix(hash: number, id: number): number {
  const mixed = Math.imul(Math.imul(hash + 1, 0x9e3779b1) ^ id, 0x85ebca6b);
  return (mixed ^ (mixed >>> 15)) >>> 2;
}

function isMadeOf(known: Entry, keys: KeyList | undefined, children: readonly Entry[]): boolean {
  if (known.keys !== keys || known.children.length !== children.length) return false;
  for (let index = 0; index < children.length; index++) if (known.children[index] !== children[index]) return false;
  return true;
}

function union(children: readonly Entry[]): readonly number[] {
  let all = NONE;
  for (let index = 0; index < children.length; index++) {
    const { counters } = children[index] as Entry;
    if (counters.length === 0 || counters === all) continue;
    all = all.length === 0 ? counters : [...new Set(all.concat(counters))];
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
