import { isJsonObject, type Json, valueAt } from '../../../src/engine/json.js';
import { type GroupKind, groupKindOf, type KubeObject, type ObjectKey, objectKey } from '../../kubernetes/object.js';
import { asList } from '../../kubernetes/plain-data.js';

export const SOURCE_GROUP = 'source.toolkit.fluxcd.io';

/** An object that a Flux object names and cannot do without. */
export interface Reference {
  readonly key: ObjectKey;
  /** `source` and `include` supply its content. `config` is a Secret, a ConfigMap or a ServiceAccount. */
  readonly role: 'source' | 'include' | 'dependency' | 'config' | 'decryption' | 'healthCheck' | 'namespace';
}

/** A field that names something in a remote or an artifact. `wanted` is its value, or else its default. */
export interface Selection {
  readonly path: readonly string[];
  readonly noun: 'branch' | 'tag' | 'tag range' | 'chart' | 'version' | 'folder';
  readonly wanted: string | undefined;
}

/** Manifests are read before a server has validated them, so a field of the wrong type counts as absent. */
export function textAt(value: Json | undefined, ...path: readonly string[]): string | undefined {
  const found = valueAt(value, ...path);
  return typeof found === 'string' && found !== '' ? found : undefined;
}

export const selection = (
  noun: Selection['noun'],
  { spec }: KubeObject,
  field: string,
  byDefault?: string,
): Selection => ({ noun, path: ['spec', ...field.split('.')], wanted: textAt(spec, ...field.split('.')) ?? byDefault });

/** Reads a `{ name, namespace }`, or a list of them. Only sources and dependencies can be in another namespace. */
export function refer(
  role: Reference['role'],
  holder: KubeObject,
  to: Json | undefined,
  kind?: GroupKind,
): Reference[] {
  return (Array.isArray(to) ? to : [to]).flatMap((item) => {
    const name = textAt(item, 'name');
    if (!name || valueAt(item, 'optional') === true) return [];
    const mayCross = role === 'source' || role === 'dependency';
    const namespace = (mayCross && textAt(item, 'namespace')) || holder.metadata.namespace;
    const written = `${textAt(item, 'kind')}${role === 'source' ? `.${SOURCE_GROUP}` : ''}`;
    return [{ role, key: objectKey(kind ?? written, namespace, name) }];
  });
}

/** Unlike `refer`, this keeps an entry without a name, which its controller would wait for too. */
export const dependencyKeysOf = (object: KubeObject): ObjectKey[] =>
  asList(object.spec?.dependsOn).map((item) =>
    objectKey(groupKindOf(object), textAt(item, 'namespace') ?? object.metadata.namespace, textAt(item, 'name') ?? ''),
  );

export function healthChecks(holder: KubeObject): Reference[] {
  return asList(holder.spec?.healthChecks).map((check) => {
    const kind = groupKindOf({
      apiVersion: textAt(check, 'apiVersion') ?? 'apps/v1',
      kind: textAt(check, 'kind') ?? '',
    });
    return { role: 'healthCheck', key: objectKey(kind, textAt(check, 'namespace'), textAt(check, 'name') ?? '') };
  });
}

/** These hold the user's own data, in which a key called `secretRef` means nothing to Flux. */
const FREE_FORM = ['values', 'patches', 'postRenderers', 'substitute'];

function secretsIn(holder: KubeObject, value: Json | undefined, parent?: string): Reference[] {
  if (!isJsonObject(value)) return [];
  return Object.entries(value).flatMap(([field, item]) => {
    if (/secretRef$/i.test(field)) return refer(parent === 'decryption' ? parent : 'config', holder, item, 'Secret');
    return FREE_FORM.includes(field) ? [] : secretsIn(holder, item, field);
  });
}

export function commonReferences(holder: KubeObject): Reference[] {
  const { spec } = holder;
  return [
    ...refer('dependency', holder, spec?.dependsOn, groupKindOf(holder)),
    ...secretsIn(holder, spec),
    ...refer('config', holder, valueAt(spec, 'kubeConfig', 'configMapRef'), 'ConfigMap'),
    // With a kubeConfig, the account is in the other cluster.
    ...(spec?.kubeConfig ? [] : refer('config', holder, { name: spec?.serviceAccountName }, 'ServiceAccount')),
  ];
}
