import { fluxKindOf } from '../../../model/flux/kinds.js';
import { remoteOf } from '../../../model/flux/offered.js';
import { displayKey, type KubeObject, keyOf, type ObjectKey, objectKey } from '../../../model/kubernetes/object.js';
import { hostOf } from '../../../model/remotes/address.js';
import { tokenIn, tokenState } from '../../../model/remotes/tokens.js';
import { valueAt } from '../../engine/json.js';
import type { Lacks } from './lacks.js';

const OTHER_LOGINS = ['serviceAccountName', 'certSecretRef'];

/** Why a remote turns the failing object away. `source` is the object that has the remote's address. */
type Denial = {
  readonly source: ObjectKey;
  readonly why: 'down' | 'anonymous' | 'revoked';
  readonly text: string;
};

function denialOf(lacks: Lacks, object: KubeObject): Denial | undefined {
  const address = fluxKindOf(object)?.address?.(object);
  const remote = address ? remoteOf(lacks.cluster, object) : undefined;
  if (!address || !remote) return undefined;
  const [source, host, { spec = {}, metadata }] = [keyOf(object), hostOf(address), object];
  if (!remote.up) return { source, why: 'down', text: `${host} is down.` };
  if (remote.auth === 'none') return undefined;
  const name = valueAt(spec, 'secretRef', 'name');
  if (typeof name !== 'string') {
    const hasLogin = (spec.provider ?? 'generic') !== 'generic' || OTHER_LOGINS.some((field) => spec[field]);
    const text = `${host} needs credentials, and ${displayKey(source)} names no Secret with them.`;
    return hasLogin || address.includes('@') ? undefined : { source, why: 'anonymous', text };
  }
  const secret = lacks.stored(objectKey('Secret', metadata.namespace ?? '', name));
  const token = secret && tokenIn(secret);
  const isRevoked = secret && (token ? tokenState(lacks.cluster.tx, token) === 'revoked' : remote.revoked);
  // For SSH it is the host's key that has changed, which the model says itself.
  if (!isRevoked || remote.auth === 'ssh') return undefined;
  return { source, why: 'revoked', text: `The credentials in ${displayKey(keyOf(secret))} have been revoked.` };
}

/** Only for an object that calls a remote, by its own address or by that of its source. */
export function denialsOf(lacks: Lacks): Denial[] {
  const own = lacks.stored(lacks.subject);
  const fetches = own && fluxKindOf(own) && (fluxKindOf(own)?.isSource || fluxKindOf(own)?.address);
  return fetches ? lacks.involved.flatMap((each) => denialOf(lacks, each) ?? []) : [];
}
