import { type KubeObject, type ObjectKey, objectKey, parseKey } from '../../kubernetes/object.js';
import type { Client } from '../../runtime/client.js';

export type AccessFrom = {
  readonly namespaceSelectors?: readonly { readonly matchLabels?: Readonly<Record<string, string>> }[];
};

const labelsOf = ({ metadata }: KubeObject): Record<string, string> => ({
  ...metadata.labels,
  'kubernetes.io/metadata.name': metadata.name,
});

/** Why the reconciled object may not refer to `target`, if it may not. Source: fluxcd/pkg, runtime/acl/authorization.go. */
export function accessError(client: Client, target: ObjectKey, accessFrom: AccessFrom | undefined): string | undefined {
  const { namespace } = parseKey(client.key);
  const other = parseKey(target);
  if (other.namespace === namespace) return undefined;
  const denied = `'${other.namespace}/${other.name}' can't be accessed due to`;
  if (!accessFrom) return `${denied} missing ACL labels on 'accessFrom'`;
  const labels = client.require(objectKey('Namespace', '', namespace), labelsOf);
  const admitted = accessFrom.namespaceSelectors?.some(({ matchLabels = {} }) =>
    Object.entries(matchLabels).every(([label, value]) => labels[label] === value),
  );
  return admitted ? undefined : `${denied} ACL labels mismatch on namespace '${namespace}'`;
}
