import type { Client } from '../../runtime/client.js';
import { isTakenForHealthy } from '../../runtime/scope.js';
import { FAILURE, HEALTH, INTENT } from '../cluster/projections.js';
import { storedObject } from '../cluster/stored-object.js';
import { displayKey, type ObjectKey } from '../object.js';
import { type Status, type StatusOptions, statusOf } from './kstatus.js';
import type { Need } from './needs.js';
import { missingNeeds } from './rollout.js';

const describeNeed = ({ object, key }: Need): string =>
  key === undefined ? displayKey(object) : `the key "${key}" of ${displayKey(object)}`;

/** One poll of an object. The reconciled object then counts as waiting for it, and for all that it lacks. */
export function healthOf(client: Client, key: ObjectKey, options?: StatusOptions): Status {
  if (client.world.scenario.cluster.provides.objects.includes(key) || isTakenForHealthy(client, key)) return 'Current';
  client.note({ kind: 'read', ...client.who, object: key, isHealthOnly: true });
  const status = client.tx.through(HEALTH, () => statusOf(storedObject(client.tx, key) ?? undefined, options));
  if (status === 'Current') return status;
  const lacking = (): Need[] => {
    const object = storedObject(client.tx, key);
    return object ? missingNeeds(client, object) : [];
  };
  const missing = client.tx.through(INTENT, lacking);
  for (const { object } of missing) client.note({ kind: 'read', ...client.who, object });
  if (missing.length > 0) {
    client.cause(`${displayKey(key)} can't start without ${[...new Set(missing.map(describeNeed))].join(' and ')}.`);
  }
  if (status === 'InProgress' && key.startsWith('Service/')) {
    client.cause(`${displayKey(key)} is a load balancer that has no address.`);
  }
  return status;
}

/** Reads only whether the object has failed, so that its other changes add no states to a wait for another object. */
export function hasFailed({ tx }: Client, key: ObjectKey): boolean {
  return tx.through(FAILURE, () => statusOf(storedObject(tx, key) ?? undefined) === 'Failed');
}
