import { textAt } from '../../../model/flux/kinds/references.js';
import { fluxKindOf, type Kind, referencedBy } from '../../../model/flux/kinds.js';
import { cleanPath } from '../../../model/flux/source/tree.js';
import type { KubeObject, ObjectKey } from '../../../model/kubernetes/object.js';
import { asList } from '../../../model/kubernetes/plain-data.js';
import { isJsonObject, type Json, valueAt } from '../../engine/json.js';

export const listAt = (value: Json | undefined, ...path: readonly string[]): readonly Json[] =>
  asList(valueAt(value, ...path));

export const isFlux = (object: KubeObject, kind: Kind): boolean => fluxKindOf(object)?.kind === kind;

/** The source from which a Flux object takes its content. One that names none gets a key that no object has. */
export const sourceOf = (object: KubeObject): ObjectKey => referencedBy(object, 'source')[0] ?? '//';

/** A copy with every string passed through `change`. */
export function mapStrings(value: Json, change: (text: string) => string): Json {
  if (typeof value === 'string') return change(value);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change));
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, item && mapStrings(item, change)]));
}

/** A Kustomization's `spec.path` from the root. Flux stops at the root, so `../apps` is `apps`. */
export const appliedFolderOf = ({ spec }: KubeObject): string => cleanPath(textAt(spec, 'path')) || '.';
