import type { InputLocation } from './input-error.js';

/** Where a value is written and, for a number or a boolean, how: `0.30` is not `0.3`. */
export interface SourceMark extends InputLocation {
  readonly written?: string | undefined;
  /** What kubectl makes of an unquoted `yes` or `off`, which kustomize keeps as a text. */
  readonly asBoolean?: boolean | undefined;
  /** The entry's key as kubectl sends it, if that differs: `on` becomes `true`, and `010` becomes `8`. */
  readonly sentKey?: string | undefined;
}

// Kept beside the values, so that what is read from YAML is plain JSON.
const marks = new WeakMap<object, Map<string, SourceMark>>();

/** The mark of one entry of a mapping or list that was read from YAML. */
export function markOf(container: object, key: string | number): SourceMark | undefined {
  return marks.get(container)?.get(String(key));
}

/** Sets an entry as an own property, so that `__proto__` is plain data. */
export function putEntry(container: object, key: string | number, value: unknown, mark: SourceMark | undefined): void {
  if (key !== '__proto__') Reflect.set(container, key, value);
  else Object.defineProperty(container, key, { value, enumerable: true, writable: true, configurable: true });
  if (!mark) return;
  const entries = marks.get(container) ?? new Map<string, SourceMark>();
  marks.set(container, entries.set(String(key), mark));
}
