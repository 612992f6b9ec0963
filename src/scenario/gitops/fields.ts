import { fluxGroupKind, type Kind } from '../../../model/flux/kinds.js';
import { groupKindOf, type KubeObject, type ObjectKey, objectKey } from '../../../model/kubernetes/object.js';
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
  return groupKindOf(object) === fluxGroupKind(kind);
}

/** The Flux source that a `{ kind, name, namespace }` in `holder` names. */
export function sourceKey(holder: KubeObject, reference: Json | undefined): ObjectKey {
  const namespace = textAt(reference, 'namespace') ?? holder.metadata.namespace;
  return objectKey(`${textAt(reference, 'kind')}.source.toolkit.fluxcd.io`, namespace, textAt(reference, 'name') ?? '');
}

export function dependenciesOf(object: KubeObject): ObjectKey[] {
  return listAt(object, 'spec', 'dependsOn').map((reference) => {
    const namespace = textAt(reference, 'namespace') ?? object.metadata.namespace;
    return objectKey(groupKindOf(object), namespace, textAt(reference, 'name') ?? '');
  });
}

/** A copy with every string passed through `change`. */
export function mapStrings(value: Json, change: (text: string) => string): Json {
  if (typeof value === 'string') return change(value);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change));
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, item && mapStrings(item, change)]));
}
