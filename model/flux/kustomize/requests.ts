import { CallFailure } from '../../../src/engine/effects.js';
import type { Write } from '../../kubernetes/cluster/server.js';
import type { KubeObject, ObjectKey } from '../../kubernetes/object.js';
import { type Account, forbidden } from '../../kubernetes/workloads/access.js';
import { type Client, type Failure, fail } from '../../runtime/client.js';

/** A write on behalf of the account, or of the controller itself if there is none. */
export function writeAs(client: Client, account: Account | undefined, key: ObjectKey, write: Write): KubeObject {
  authorize(client, account, write.verb === 'delete' || write.verb === 'create' ? write.verb : 'patch', key);
  return client.write(key, write);
}

export function authorize(client: Client, account: Account | undefined, verb: string, key: ObjectKey): void {
  const message = account && forbidden(client, account, verb, key);
  if (message) fail({ code: 403, reason: 'Forbidden', message });
}

export type Attempt<Value> = { readonly value: Value; readonly failure?: undefined } | { readonly failure: Failure };

export function attempt<Value>(run: () => Value): Attempt<Value> {
  try {
    return { value: run() };
  } catch (error) {
    if (error instanceof CallFailure) return { failure: error.error as Failure };
    throw error;
  }
}

/** Runs a request, and rewords its failure as Go code wraps an error. */
export function wrapping<Value>(reword: (failure: Failure) => string, run: () => Value, reason?: string): Value {
  const result = attempt(run);
  return result.failure ? fail({ reason, message: reword(result.failure) }) : result.value;
}
