import { keptCrd } from '../../../model/flux/crds.js';
import { NEWEST } from '../../../model/flux/releases.js';
import { groupKindOf, type KubeObject } from '../../../model/kubernetes/object.js';
import type { ResourceType } from '../../../model/kubernetes/resource-type.js';
import { builtinType, resourceTypeOf } from '../../../model/kubernetes/type-lookup.js';
import { write } from '../../../model/kubernetes/write.js';
import { type Json, jsonEqual } from '../../engine/json.js';
import { type FieldPath, fieldAt, withoutField } from './fields.js';

export const MOST_FIELDS = 40;
const STAMPS = { uid: 'uid', resourceVersion: '1', now: '2000-01-01T00:00:00Z', nextGeneration: () => 1 };
/** The CRDs of these three releases together have every default that a Flux CRD ever had. */
const DEFAULTING = ['0.25.3', '0.41.2', NEWEST.flux];

/** Whether an API server would put a field back, with the value that it has, if the manifest left it out. */
export function isDefault(manifest: KubeObject, path: FieldPath): boolean {
  return storedWithout(manifest, path).some(
    (stored) => stored !== null && jsonEqual(fieldAt(stored, path), fieldAt(manifest, path)),
  );
}

/** Whether an API server would take the manifest without the field, and not put it back. */
export function isDroppable(manifest: KubeObject, path: FieldPath): boolean {
  return storedWithout(manifest, path).every((stored) => stored !== null && fieldAt(stored, path) === undefined);
}

function storedWithout(manifest: KubeObject, path: FieldPath): Json[] {
  const { name, namespace } = manifest.metadata;
  const body = withoutField(manifest, path);
  const request = { verb: 'create', name, ...(namespace ? { namespace } : {}), body } as const;
  return typesOf(manifest).map((type) => write(type, null, request, STAMPS).stored as Json);
}

function typesOf(manifest: KubeObject): ResourceType[] {
  const builtin = builtinType(groupKindOf(manifest));
  if (builtin) return [builtin];
  return DEFAULTING.flatMap((flux) => keptCrd(groupKindOf(manifest), flux) ?? []).map((crd) => resourceTypeOf(crd));
}
