import { conditionOf, isReady } from '../model/flux/common/conditions.js';
import { storedKeys, storedObject } from '../model/kubernetes/cluster/stored-object.js';
import { displayKey, type KubeObject, type ObjectKey, parseKey } from '../model/kubernetes/object.js';
import type { ClusterView } from '../model/runtime/definition.js';
import { inScope } from '../model/runtime/scope.js';
import type { Judgement } from '../src/engine/system.js';

/** No controller reconciles it, and it can be used as it is. */
export const isStatic = (cluster: ClusterView, object: KubeObject): boolean =>
  cluster.world.models.some((model) => model.isStatic?.(object, cluster));

/** Suspended objects, those being deleted, and kinds with no Ready condition are exempt. */
function mustBeReady(cluster: ClusterView, key: ObjectKey, object: KubeObject): boolean {
  if (object.spec?.suspend === true || object.metadata.deletionTimestamp) return false;
  if (isStatic(cluster, object)) return false;
  return (
    cluster.world.installedCrd(parseKey(key).groupKind) !== undefined || conditionOf(object, 'Ready') !== undefined
  );
}

function describeReadiness(key: ObjectKey, object: KubeObject): string {
  const ready = conditionOf(object, 'Ready');
  if (!ready) return `${displayKey(key)} has no Ready condition.`;
  if (ready.status === 'True') return `${displayKey(key)} is Ready only for an earlier generation.`;
  const reason = ready.reason ? ` (${ready.reason})` : '';
  return `${displayKey(key)} is Ready=${ready.status}${reason}${ready.message ? `: ${ready.message.replace(/\.$/, '')}` : ''}.`;
}

export function isUnready(cluster: ClusterView, key: ObjectKey): boolean {
  const object = storedObject(cluster.tx, key);
  return !!object && mustBeReady(cluster, key, object) && !isReady(object);
}

/** An object that is not Ready in the middle of its own reconcile is busy. */
export function judgeReadiness(cluster: ClusterView): Judgement[] {
  const { tx, world } = cluster;
  const working = tx.list('worker ').map((at) => at.split(' ').slice(3).join(' '));
  return world.reconciledKinds.flatMap((kind) =>
    storedKeys(tx, kind).flatMap((key): Judgement[] => {
      const object = storedObject(tx, key) as KubeObject;
      if (isStatic(cluster, object)) return [{ subject: key, status: 'ok' }];
      if (!inScope(cluster, key) || !mustBeReady(cluster, key, object)) return [];
      if (isReady(object)) return [{ subject: key, status: 'ok' }];
      return [{ subject: key, status: working.includes(key) ? 'busy' : 'bad', detail: describeReadiness(key, object) }];
    }),
  );
}
