// Source: kubernetes/apiserver v0.34.3, pkg/admission/plugin/namespace/lifecycle.
import { type KubeObject, type ObjectKey, objectKey } from './object.js';
import { forbidden, type Named, notFound, type StatusError } from './status.js';

/** Refuses a new object whose CRD is being deleted, or whose namespace is missing or being deleted. */
export function createRefusal(
  type: Named,
  { name, namespace }: { readonly name: string; readonly namespace?: string },
  crd: KubeObject | null | undefined,
  get: (key: ObjectKey) => KubeObject | null,
): StatusError | undefined {
  if (crd?.metadata.deletionTimestamp) {
    return forbidden(type, name, 'create not allowed while custom resource definition is terminating');
  }
  if (!namespace) return undefined;
  const home = get(objectKey('Namespace', '', namespace));
  if (!home) return notFound({ group: '', plural: 'namespaces', kind: 'Namespace' }, namespace);
  if (!home.metadata.deletionTimestamp) return undefined;
  const why = `unable to create new content in namespace ${namespace} because it is being terminated`;
  const message = `namespace ${namespace} is being terminated`;
  return forbidden(type, name, why, [{ reason: 'NamespaceTerminating', message, field: 'metadata.namespace' }]);
}
