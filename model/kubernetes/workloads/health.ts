import type { Client } from '../../runtime/client.js';
import { storedObject } from '../cluster/stored-object.js';
import { displayKey, type ObjectKey } from '../object.js';
import { type Status, type StatusOptions, statusOf } from './kstatus.js';
import { missingNeeds } from './rollout.js';

/** One poll of an object. The reconciled object then counts as waiting for it, and for all that it lacks. */
export function healthOf(client: Client, key: ObjectKey, options?: StatusOptions): Status {
  if (client.world.scenario.cluster.provides.objects.includes(key)) return 'Current';
  client.note({ kind: 'read', ...client.who, object: key });
  const object = storedObject(client.tx, key);
  const status = statusOf(object ?? undefined, options);
  const missing = object && status !== 'Current' ? missingNeeds(client.tx, object) : [];
  for (const need of missing) client.note({ kind: 'read', ...client.who, object: need });
  if (missing.length > 0) {
    client.cause(`${displayKey(key)} can't start without ${missing.map(displayKey).join(' and ')}.`);
  }
  return status;
}
