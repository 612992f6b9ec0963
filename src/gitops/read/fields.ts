import { fluxKindOf, type Kind, referencedBy } from '../../../model/flux/kinds.js';
import type { KubeObject, ObjectKey } from '../../../model/kubernetes/object.js';
import { isJsonObject, type Json, valueAt } from '../../engine/json.js';

// Manifests are read before any server has validated them, so a field of the wrong type counts as absent.
type Value = Json | KubeObject | undefined;

export function textAt(value: Value, ...path: readonly string[]): string | undefined {
  const found = valueAt(value as Json, ...path);
  return typeof found === 'string' && found !== '' ? found : undefined;
}

export function listAt(value: Value, ...path: readonly string[]): readonly Json[] {
  const found = valueAt(value as Json, ...path);
  return Array.isArray(found) ? found : [];
}

export function isFlux(object: KubeObject, kind: Kind): boolean {
  return fluxKindOf(object)?.kind === kind;
}

/** The source from which a Flux object takes its content. One that names none gets a key that no object has. */
export const sourceOf = (object: KubeObject): ObjectKey => referencedBy(object, 'source')[0] ?? '//';

/** A copy with every string passed through `change`. */
export function mapStrings(value: Json, change: (text: string) => string): Json {
  if (typeof value === 'string') return change(value);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change));
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, item && mapStrings(item, change)]));
}
