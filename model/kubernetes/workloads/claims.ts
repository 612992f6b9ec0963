import { valueAt } from '../../../src/engine/json.js';
import type { Cluster } from '../../runtime/definition.js';
import { store } from '../cluster/server.js';
import { groupKindOf, type KubeObject, keyOf } from '../object.js';

const ACTOR = 'kube-controller-manager';

/** A claim is bound, and grows, as soon as it asks. The server lets only a bound claim grow, and none shrink. */
export function bindClaim(cluster: Cluster, object: KubeObject): void {
  const storage =
    groupKindOf(object) === 'PersistentVolumeClaim' && valueAt(object.spec, 'resources', 'requests', 'storage');
  if (!storage || storage === valueAt(object.status, 'capacity', 'storage')) return;
  const body = { status: { phase: 'Bound', capacity: { storage } } };
  store(cluster, { actor: ACTOR }, keyOf(object), { verb: 'mergePatch', subresource: 'status', manager: ACTOR, body });
}
