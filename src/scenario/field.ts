import { parseDuration } from '../engine/duration.js';
import { isJsonObject, type Json } from '../engine/json.js';
import { InputError } from './input-error.js';
import { type Mark, markOf } from './marks.js';
import { MAX_DEPTH, tooDeep } from './read-yaml.js';
import { suggest } from './suggest.js';

const BOOLEANS = new Map(Object.entries({ true: true, yes: true, on: true, false: false, no: false, off: false }));

/** A value of the input that knows where it is written. Each reader returns it as one type, or says why it can't. */
export class Field {
  constructor(
    readonly value: unknown,
    readonly mark: Mark,
    readonly path: string = '',
  ) {}

  get present(): boolean {
    return this.value !== undefined && this.value !== null;
  }

  get isMapping(): boolean {
    return isJsonObject(this.value);
  }

  get location(): { file: string; line: number } | undefined {
    const { file, line } = this.mark;
    return file === undefined || line === undefined ? undefined : { file, line };
  }

  fail(cause: string): never {
    throw new InputError(this.path ? `${this.path}: ${cause}` : cause, this.mark);
  }

  get(key: string | number): Field {
    const container = typeof this.value === 'object' && this.value !== null ? this.value : {};
    const value: unknown = Object.hasOwn(container, key) ? Reflect.get(container, key) : undefined;
    const mark = markOf(container, key) ?? { file: this.mark.file, line: this.mark.line };
    return new Field(value, mark, this.path ? `${this.path}.${key}` : String(key));
  }

  /** This field if it has a value, for `field.optional?.text()`. */
  get optional(): Field | undefined {
    return this.present ? this : undefined;
  }

  ifPresent<T>(read: (field: Field) => T): T | undefined {
    return this.present ? read(this) : undefined;
  }

  /** A mapping with no keys but these. */
  shape<const Key extends string>(...keys: readonly Key[]): Record<Key, Field> {
    if (!this.isMapping) this.expected(`a mapping with ${keys.join(', ')}`);
    for (const [key, { mark }] of this.entries()) {
      if (keys.some((known) => known === key)) continue;
      new Field(key, mark, this.path).fail(`unknown key "${key}"${suggest(key, keys)}`);
    }
    return Object.fromEntries(keys.map((key) => [key, this.get(key)])) as Record<Key, Field>;
  }

  /** The entries of a mapping. An absent one has none. */
  entries(): [string, Field][] {
    if (!this.present) return [];
    if (!isJsonObject(this.value)) this.expected('a mapping');
    return Object.keys(this.value)
      .map((key): [string, Field] => [key, this.get(key)])
      .filter(([, field]) => field.value !== undefined);
  }

  record<T>(read: (field: Field, key: Field) => T): Record<string, T> {
    const keyField = (key: string, { mark }: Field): Field => new Field(key, mark, this.path);
    return Object.fromEntries(this.entries().map(([key, field]) => [key, read(field, keyField(key, field))]));
  }

  /** The items of a list. An absent one has none. */
  list(): Field[] {
    if (!this.present) return [];
    if (!Array.isArray(this.value)) this.expected('a list');
    return Array.from(this.value, (_, index) => this.get(index));
  }

  /** A number or a boolean counts as the text that it is written as. */
  text(): string {
    if (typeof this.value === 'number' || typeof this.value === 'boolean') return this.mark.written ?? `${this.value}`;
    if (typeof this.value !== 'string' || this.value === '') this.expected('a text');
    return this.value;
  }

  oneOf<const Name extends string>(noun: string, names: readonly Name[]): Name {
    const text = this.text();
    return names.find((name) => name === text) ?? this.fail(`unknown ${noun} "${text}"${suggest(text, names)}`);
  }

  get isBoolean(): boolean {
    return typeof this.value !== 'object' && BOOLEANS.has(String(this.value).toLowerCase());
  }

  boolean(): boolean {
    if (!this.isBoolean) this.expected('true or false');
    return BOOLEANS.get(String(this.value).toLowerCase()) === true;
  }

  integer(least: number, most: number): number {
    const value = typeof this.value === 'string' && /^\d+$/.test(this.value) ? Number(this.value) : this.value;
    if (typeof value === 'number' && Number.isInteger(value) && value >= least && value <= most) return value;
    return this.expected(`a whole number from ${least} to ${most}`);
  }

  duration(text: string = this.text()): number {
    return parseDuration(text.trim()) ?? this.fail(`"${text}" is not a duration such as 30s, 1h30m or 90d`);
  }

  positiveDuration(): number {
    return this.duration() || this.fail('must be at least 1ms');
  }

  /** A plain copy, which shares nothing with the caller's objects. */
  json(depth = 0): Json {
    if (depth > MAX_DEPTH) throw tooDeep(this.mark);
    const { value } = this;
    if (value === null || typeof value === 'string' || typeof value === 'boolean') return value;
    if (typeof value === 'number' && Number.isFinite(value)) return value;
    if (value instanceof Date) return value.toISOString();
    if (Array.isArray(value)) return this.list().map((item) => item.json(depth + 1));
    if (!this.isMapping) this.expected('a JSON value');
    return Object.fromEntries(this.entries().map(([key, field]) => [key, field.json(depth + 1)]));
  }

  /** Never quotes the value, which may be a Secret's. */
  expected(what: string): never {
    return this.fail(this.present ? `must be ${what}` : `is missing; it must be ${what}`);
  }
}

/** Leaves out the keys that have no value. */
export function compact<T extends object>(value: T): T {
  return Object.fromEntries(Object.entries(value).filter(([, entry]) => entry !== undefined)) as T;
}
