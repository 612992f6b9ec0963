import type { Json } from '../../engine/json.js';

export type Mapping = Record<string, Json>;

/** Deeper nesting than any Kubernetes object has. What lies below is skipped, so the stack cannot overflow. */
export const DEEPEST = 60;

/** The line that a reader is on, and what it has noted so far. */
export interface Cursor {
  readonly lines: readonly string[];
  at: number;
  /** The index of the line on which each mapping starts. */
  readonly starts: Map<object, number>;
  /** The mappings that were cut short or had a part left out. */
  readonly cut: Set<object>;
}

/** A block of YAML, JSON or `describe` output, parsed as far as it makes sense. */
export interface ParsedBlock extends Pick<Cursor, 'starts' | 'cut'> {
  readonly value: Json;
  /** The index of the first line after it. */
  readonly end: number;
}

export function put(mapping: Mapping, key: string, value: Json): void {
  if (key !== '__proto__') mapping[key] = value;
}

/** Runs a reader from a line on. A block is at least one line long. */
export function readTree(lines: readonly string[], at: number, read: (cursor: Cursor) => Json): ParsedBlock {
  const cursor: Cursor = { lines, at, starts: new Map(), cut: new Set() };
  const value = read(cursor);
  return { value, end: Math.max(cursor.at, at + 1), starts: cursor.starts, cut: cursor.cut };
}

/** An unquoted boolean, whole number or text. */
export function plainScalar(text: string): Json {
  if (text === 'true' || text === 'false') return text === 'true';
  return /^-?\d{1,15}$/.test(text) ? Number(text) : text;
}
