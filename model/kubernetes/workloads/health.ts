import type { Client } from '../../runtime/client.js';
import { FAILURE, HEALTH, INTENT } from '../cluster/projections.js';
import { storedObject } from '../cluster/stored-object.js';
import { displayKey, type ObjectKey } from '../object.js';
import { type Status, type StatusOptions, statusOf } from './kstatus.js';
import { missingNeeds } from './rollout.js';

/** One poll of an object. The reconciled object then counts as waiting for it, and for all that it lacks. */
export function healthOf(client: Client, key: ObjectKey, options?: StatusOptions): Status {
  if (client.world.scenario.cluster.provides.objects.includes(key)) return 'Current';
  client.note({ kind: 'read', ...client.who, object: key });
  const status = client.tx.through(HEALTH, () => statusOf(storedObject(client.tx, key) ?? undefined, options));
  const lacking = (): ObjectKey[] => {
    const object = storedObject(client.tx, key);
    return object ? missingNeeds(client.tx, object) : [];
  };
  const missing = status === 'Current' ? [] : client.tx.through(INTENT, lacking);
  for (const need of missing) client.note({ kind: 'read', ...client.who, object: need });
  if (missing.length > 0) {
    client.cause(`${displayKey(key)} can't start without ${missing.map(displayKey).join(' and ')}.`);
  }
  return status;
}

/** Reads only whether the object has failed, so that its other changes add no states to a wait for another object. */
export function hasFailed({ tx }: Client, key: ObjectKey): boolean {
  return tx.through(FAILURE, () => statusOf(storedObject(tx, key) ?? undefined) === 'Failed');
}
