import type { Json } from '../../engine/json.js';

export type Mapping = Record<string, Json>;

/** Deeper nesting than any Kubernetes object has. What lies below is skipped, so the stack cannot overflow. */
export const DEEPEST = 60;

/** A block of YAML, JSON or `describe` output, parsed as far as it makes sense. */
export interface Tree {
  readonly value: Json;
  /** The index of the first line after it. */
  readonly end: number;
  /** The index of the line on which each mapping starts. */
  readonly starts: ReadonlyMap<object, number>;
  /** The mappings that were cut short or had a part left out. */
  readonly cut: ReadonlySet<object>;
}

export function put(mapping: Mapping, key: string, value: Json): void {
  if (key !== '__proto__') mapping[key] = value;
}
