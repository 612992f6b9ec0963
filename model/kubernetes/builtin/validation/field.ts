// Source: kubernetes/apimachinery v0.34.3, pkg/util/validation/field and pkg/api/validation/generic.go.
import { type Json, valueAt } from '../../../../src/engine/json.js';
import { asList, asObject, entriesOf } from '../../plain-data.js';
import { type NameRule, nameCauses } from '../../schema/validate-metadata.js';
import { type Cause, causes } from '../../status.js';
import { sameMeaning } from '../quantity.js';

/** A place in an object under validation. It need not exist. Its methods note the server's causes for refusing it. */
export class Field {
  private constructor(
    readonly value: Json | undefined,
    private readonly found: Cause[],
    readonly path: string,
  ) {}

  static check(value: Json, validate: (root: Field) => void): Cause[] {
    const found: Cause[] = [];
    validate(new Field(value, found, ''));
    return found;
  }

  at(...keys: readonly string[]): Field {
    return new Field(this.get(...keys), this.found, `${this.path}${this.path && '.'}${keys.join('.')}`);
  }

  /** An entry of a map, or an item of a list. */
  entry(key: string | number): Field {
    const value = typeof key === 'number' ? asList(this.value)[key] : this.get(key);
    return new Field(value, this.found, `${this.path}[${key}]`);
  }

  /** This place with another value, where the server blames one field for what is in another. */
  holding(value: Json | undefined): Field {
    return new Field(value, this.found, this.path);
  }

  get(...keys: readonly string[]): Json | undefined {
    return valueAt(this.value, ...keys) ?? undefined;
  }

  /** Those of these fields that are set. */
  present(keys: string): Field[] {
    if (!this.value) return [];
    return keys.split(' ').flatMap((key) => (this.get(key) === undefined ? [] : this.at(key)));
  }

  get items(): Field[] {
    return asList(this.value).map((_, index) => this.entry(index));
  }

  get keys(): string[] {
    return entriesOf(asObject(this.value)).map(([key]) => key);
  }

  get size(): number {
    return asList(this.value).length;
  }

  get text(): string {
    return String(this.value ?? '');
  }

  get number(): number {
    return Number(this.value ?? 0);
  }

  get ifSet(): Field | undefined {
    return this.value === undefined ? undefined : this;
  }

  get unlessZero(): Field | undefined {
    return this.value ? this : undefined;
  }

  /** How many causes the whole object has so far. */
  get causeCount(): number {
    return this.found.length;
  }

  note(...found: readonly Cause[]): void {
    this.found.push(...found);
  }

  missing(detail?: string): void {
    this.note(causes.required(this.path, detail));
  }

  invalid(detail: string, value: Json | undefined = this.value ?? ''): void {
    this.note(causes.invalid(this.path, value, detail));
  }

  forbidden(detail: string): void {
    this.note(causes.forbidden(this.path, detail));
  }

  duplicate(value: Json = this.value ?? ''): void {
    this.note(causes.duplicate(this.path, value));
  }

  notFound(): void {
    this.note(causes.notFound(this.path, this.text));
  }

  /** The field, unless it is zero or an empty list. */
  required(detail?: string): Field | undefined {
    if (Array.isArray(this.value) ? this.size > 0 : this.value) return this;
    this.missing(detail);
    return undefined;
  }

  /** Whether the value is one of these, which are separated by spaces. */
  oneOf(choices: string | readonly string[]): boolean {
    const supported = typeof choices === 'string' ? choices.split(' ') : choices;
    const isSupported = supported.includes(this.text);
    if (!isSupported) this.unsupported(supported);
    return isSupported;
  }

  unsupported(supported: readonly string[]): void {
    this.note(causes.unsupported(this.path, this.value ?? '', supported));
  }

  /** Whether the value obeys the rule. */
  named(rule: NameRule): boolean {
    const found = nameCauses(rule, this.path, this.text);
    this.note(...found);
    return found.length === 0;
  }

  between(least: number, most: number, detail = `must be between ${least} and ${most}, inclusive`): void {
    if (this.number < least || this.number > most) this.invalid(detail, this.number);
  }

  nonNegative(keys: string): void {
    for (const field of this.present(keys)) field.between(0, Infinity, 'must be greater than or equal to 0');
  }

  /** Refuses a value that is in `seen`, and adds it. */
  unique(seen: Set<Json>, value: Json = this.value ?? ''): void {
    if (repeats(seen, value)) this.duplicate(value);
  }

  immutable(old: Json | undefined): void {
    if (!sameMeaning(this.value, old ?? undefined)) this.invalid('field is immutable', this.value ?? null);
  }
}

/** Whether the value is in `seen`, to which it is then added. */
export const repeats = (seen: Set<Json>, value: Json): boolean => seen.size === seen.add(value).size;
