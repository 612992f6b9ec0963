import type { FieldPath } from '../../../../model/flux/kinds/define.js';
import { type KubeObject, type ObjectKey, parseKey } from '../../../../model/kubernetes/object.js';
import { asObject, isList, withFields } from '../../../../model/kubernetes/plain-data.js';
import type { Files } from '../../../../model/remotes/content.js';
import type { Action, Manifests } from '../../../../model/world/action.js';
import type { Scenario } from '../../../../model/world/scenario.js';
import { type Json, jsonEqual, valueAt } from '../../../engine/json.js';
import { isManifestOf } from '../../findings/lacks.js';

/** Sets a field, or without `value` removes it, wherever the object's manifest has `was` there. */
export type FieldChange = {
  readonly object: ObjectKey;
  readonly path: FieldPath;
  readonly was?: Json;
  readonly value?: Json;
};
export type Addition = { readonly object: ObjectKey; readonly value: KubeObject; readonly beside: ObjectKey };
export type Move = { readonly object: ObjectKey; readonly folder: string };
/** A Secret or a ConfigMap gets keys whose values only the user knows. */
export type Supply = { readonly object: ObjectKey; readonly keys: readonly string[] };
export type Change = FieldChange | Addition | Move | Supply;

/** A change to what the user has written, which may cure a finding. */
export interface Edit {
  readonly action: string;
  readonly summary: string;
  readonly changes: readonly Change[];
  readonly warning?: string;
  /** It is meant to keep the failure from arising. Any new spec may end this one, so it must also work from the start. */
  readonly prevents?: boolean;
}

/** Edits for one and the same fault, the best first. Only the first that cures is shown. */
export type Alternatives = readonly Edit[];

export function fieldAt(value: Json | undefined, path: FieldPath): Json | undefined {
  return path.reduce((at, key) => (isList(at) ? at[Number(key)] : valueAt(at, String(key))), value);
}

export function withField(
  holder: Json | undefined,
  [key, ...rest]: FieldPath,
  value: Json | undefined,
): Json | undefined {
  if (key === undefined) return value;
  const child = withField(fieldAt(holder, [key]), rest, value);
  if (typeof key === 'string') return withFields(asObject(holder), { [key]: child });
  return (isList(holder) ? holder : []).toSpliced(key, 1, ...(child === undefined ? [] : [child]));
}

/** The same setting, stated at the outermost field that the holder lacks. */
export function atFirstAbsent(holder: Json, path: FieldPath, value: Json): { path: FieldPath; value: Json } {
  const depth = path.findIndex((_, index) => (fieldAt(holder, path.slice(0, index + 1)) ?? undefined) === undefined);
  if (depth < 0) return { path, value };
  return { path: path.slice(0, depth + 1), value: withField(undefined, path.slice(depth + 1), value) as Json };
}

export const fieldName = (path: FieldPath): string =>
  path
    .map((key, index) =>
      typeof key === 'number' ? `[${key}]` : index === 0 ? key : /^[\w-]+$/.test(key) ? `.${key}` : `["${key}"]`,
    )
    .join('');

export const fits = (manifest: Json, { path, was }: FieldChange): boolean => jsonEqual(fieldAt(manifest, path), was);

export function editedManifests(manifests: Manifests, changes: readonly Change[]): Manifests {
  return changes.reduce((list, change) => {
    const isMeant = (manifest: KubeObject): boolean => isManifestOf(manifest, change.object);
    if ('beside' in change)
      return list.some((each) => isManifestOf(each, change.beside)) ? list.concat([change.value]) : list;
    if ('folder' in change) return list.filter((each) => !isMeant(each));
    if ('keys' in change) return list;
    return list.map((each) =>
      isMeant(each) && fits(each, change) ? (withField(each, change.path, change.value) as KubeObject) : each,
    );
  }, manifests);
}

export function movedFile({ object, folder }: Move): string {
  const { kind, name } = parseKey(object);
  return `${folder}/${kind.toLowerCase()}-${name}.yaml`;
}

/** A moved manifest leaves its overlay behind, so it has to name its namespace itself. */
export const withNamespace = (manifest: KubeObject, key: ObjectKey): KubeObject =>
  withField(manifest, ['metadata', 'namespace'], parseKey(key).namespace || undefined) as KubeObject;

/** Only the files that change. */
export function editedFiles(files: Readonly<Record<string, Manifests | null>>, changes: readonly Change[]): Files {
  const edited: Record<string, Manifests> = {};
  for (const [path, manifests] of Object.entries(files)) {
    const after = editedManifests(manifests ?? [], changes);
    if (manifests && !jsonEqual(after, manifests)) edited[path] = after;
    for (const move of changes.filter((change) => 'folder' in change)) {
      const moved = manifests?.find((manifest) => isManifestOf(manifest, move.object));
      if (moved) edited[movedFile(move)] = [withNamespace(moved, move.object)];
    }
  }
  return edited;
}

/** The scenario as if the manifests had always been so. */
export function editedScenario(scenario: Scenario, changes: readonly Change[]): Scenario {
  const edited = (action: Action): Action => {
    if (action.type === 'commit')
      return { ...action, files: { ...action.files, ...editedFiles(action.files, changes) } };
    const writes = action.type === 'apply' || action.type === 'replace';
    return writes ? { ...action, manifests: editedManifests(action.manifests, changes) } : action;
  };
  const remotes = Object.entries(scenario.remotes).map(([name, remote]) => {
    const { files } = remote;
    return [name, files ? { ...remote, files: { ...files, ...editedFiles(files, changes) } } : remote] as const;
  });
  const timeline = scenario.timeline.map((step) => ({ ...step, action: edited(step.action) }));
  return { ...scenario, remotes: Object.fromEntries(remotes), timeline };
}
