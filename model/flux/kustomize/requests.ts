import type { Write } from '../../kubernetes/cluster/server.js';
import type { KubeObject, ObjectKey } from '../../kubernetes/object.js';
import { type Account, accessDenial } from '../../kubernetes/workloads/access.js';
import { type Client, fail } from '../../runtime/client.js';

/** A write on behalf of the account, or of the controller itself if there is none. */
export function writeAs(client: Client, account: Account | undefined, key: ObjectKey, write: Write): KubeObject {
  authorize(client, account, write.verb === 'delete' || write.verb === 'create' ? write.verb : 'patch', key);
  return client.write(key, write);
}

export function authorize(client: Client, account: Account | undefined, verb: string, key: ObjectKey): void {
  const message = account && accessDenial(client, account, verb, key);
  if (message) fail({ code: 403, reason: 'Forbidden', message });
}
