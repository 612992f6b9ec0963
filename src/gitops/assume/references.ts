import { type Reference as FluxReference, fluxKindOf } from '../../../model/flux/kinds.js';
import { groupKindOf, type KubeObject, type ObjectKey, objectKey } from '../../../model/kubernetes/object.js';
import { needsOf, WORKLOAD_KINDS } from '../../../model/kubernetes/workloads/needs.js';

export interface Reference {
  readonly key: ObjectKey;
  /** `workload`: a pod needs it in order to start. */
  readonly role: FluxReference['role'] | 'workload';
}

/** What must exist for the object to be applied and become Ready. */
export function referencesOf(object: KubeObject): Reference[] {
  const { namespace } = object.metadata;
  const needs = WORKLOAD_KINDS.some((kind) => kind === groupKindOf(object)) ? needsOf(object) : [];
  return [
    ...(namespace ? [{ key: objectKey('Namespace', '', namespace), role: 'namespace' } as const] : []),
    ...(fluxKindOf(object)?.references(object) ?? []),
    ...needs.map((key) => ({ key, role: 'workload' }) as const),
  ];
}
