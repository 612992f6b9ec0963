import { createHash } from 'node:crypto';
import { memoize } from '../../../../src/engine/collections.js';
import { type JsonObject, jsonEqual } from '../../../../src/engine/json.js';
import type { KubeObject } from '../../object.js';
import { entriesOf } from '../../plain-data.js';
import { matchesLabels, requirementsOf } from '../../selectors.js';
import { referenceTo } from '../../workloads/pod-makers.js';
import type { WriteRequest } from '../../write-request.js';
import type { Storage } from '../storage.js';

/** A write to an object, which need not exist yet. */
export interface WorkloadChore {
  readonly object: KubeObject;
  readonly write: Pick<WriteRequest, 'verb' | 'subresource' | 'body'>;
}

export const creation = (object: KubeObject): WorkloadChore[] => [{ object, write: { verb: 'create', body: object } }];
export const removal = (object: KubeObject): WorkloadChore[] => [{ object, write: { verb: 'delete' } }];
export const change = (object: KubeObject, body: JsonObject): WorkloadChore[] => [
  { object, write: { verb: 'mergePatch', body } },
];

/** Nothing, if the object shows this status already. A count of zero is not stored. */
export function withStatus(object: KubeObject, status: JsonObject): WorkloadChore[] {
  const isShown = entriesOf(status).every(([field, value]) =>
    jsonEqual(object.status?.[field] ?? (value === 0 ? 0 : null), value),
  );
  return isShown ? [] : [{ object, write: { verb: 'mergePatch', subresource: 'status', body: { status } } }];
}

export const replicasOf = ({ spec }: KubeObject): number => Number(spec?.replicas ?? 1);
export const isTerminating = ({ metadata }: KubeObject): boolean => metadata.deletionTimestamp !== undefined;

export const templateHash = memoize(({ spec }: KubeObject): string =>
  createHash('sha256')
    .update(JSON.stringify(spec?.template ?? null))
    .digest('hex')
    .slice(0, 10),
);

export function childrenOf(storage: Storage, kind: string, { metadata: { uid } }: KubeObject): KubeObject[] {
  return storage.all(kind).filter(({ metadata }) => metadata.ownerReferences?.some((owner) => owner.uid === uid));
}

/** Takes on the candidates that match the owner's selector and have no controller. */
export function adoptions(owner: KubeObject, candidates: readonly KubeObject[]): WorkloadChore[] {
  const selector = requirementsOf(owner.spec?.selector);
  return candidates.flatMap((child) => {
    const { namespace, labels, ownerReferences = [] } = child.metadata;
    const isFree =
      namespace === owner.metadata.namespace &&
      !isTerminating(child) &&
      !ownerReferences.some(({ controller, uid }) => controller || uid === owner.metadata.uid);
    if (!isFree || selector.length === 0 || !matchesLabels(selector, labels)) return [];
    return change(child, { metadata: { ownerReferences: [...ownerReferences, referenceTo(owner)] } });
  });
}
