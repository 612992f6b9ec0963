import type { SourceLocation } from '../../model/world/scenario.js';
import { isJsonObject, type Json } from '../engine/json.js';
import { InputError } from './input-error.js';
import { markOf, type SourceMark } from './marks.js';

/** A value of the input that knows where it is written. */
export class Field {
  constructor(
    readonly value: unknown,
    readonly mark: SourceMark,
    readonly path: string = '',
  ) {}

  get present(): boolean {
    return this.value !== undefined && this.value !== null;
  }

  get location(): SourceLocation | undefined {
    const { file, line } = this.mark;
    return file === undefined || line === undefined ? undefined : { file, line };
  }

  fail(cause: string, mark: SourceMark = this.mark): never {
    throw new InputError(this.path ? `${this.path}: ${cause}` : cause, mark);
  }

  get(key: PropertyKey): Field {
    const container = typeof this.value === 'object' && this.value !== null ? this.value : {};
    const value: unknown = Object.hasOwn(container, key) ? Reflect.get(container, key) : undefined;
    const mark = markOf(container, String(key)) ?? { file: this.mark.file, line: this.mark.line };
    return new Field(value, mark, this.path ? `${this.path}.${String(key)}` : String(key));
  }

  /** The items of a list, or none. */
  items(): Field[] {
    return Array.isArray(this.value) ? Array.from(this.value, (_, index) => this.get(index)) : [];
  }

  /** A copy of a list or mapping, with `read` applied to each of its values. */
  map<T>(read: (field: Field) => T): T[] | Record<string, T> {
    if (!isJsonObject(this.value)) return this.items().map((item) => read(item));
    const entries = Object.entries(this.value).filter(([, value]) => value !== undefined);
    return Object.fromEntries(entries.map(([key]) => [key, read(this.get(key))]));
  }

  /** As `json`, but read as kubectl reads it, which is YAML 1.1. */
  sent(): Json {
    const { value, mark } = this;
    if (Array.isArray(value)) return this.items().map((item) => item.sent());
    if (typeof value === 'string') return mark.asBoolean ?? value;
    if (!isJsonObject(value) || value instanceof Date) return this.json();
    const entries = Object.keys(value).flatMap((key) =>
      value[key] === undefined ? [] : [[key, this.get(key)] as const],
    );
    return Object.fromEntries(entries.map(([key, field]) => [field.mark.sentKey ?? key, field.sent()]));
  }

  /** A plain copy, which shares nothing with the caller's objects. */
  json(): Json {
    const { value } = this;
    if (value === null || typeof value === 'string' || typeof value === 'boolean') return value;
    if (typeof value === 'number' && Number.isFinite(value)) return value;
    if (value instanceof Date) return value.toISOString();
    return typeof value === 'object' ? this.map((field) => field.json()) : this.fail('must be a JSON value');
  }
}
