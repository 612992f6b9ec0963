import { assign, setup } from 'xstate';
import { hostOf } from './address.js';
import type { Identity, Refusal, Session } from './session.js';
import { parseToken, tokenText } from './tokens.js';

/** `token` is absent for a credential that the scenario wrote by hand. */
type CacheContext = { readonly token?: string };

/**
 * One registry host in a cache that the whole process shares. Nothing expires, and neither Secret nor user is in the key.
 * Source: oras-go v1.1.1, pkg/registry/remote/auth/cache.go.
 */
export const authCacheMachine = setup({
  types: { context: {} as CacheContext, events: {} as { type: 'challengedWith401'; token?: string } },
}).createMachine({
  id: 'authCache',
  context: {},
  initial: 'empty',
  on: { challengedWith401: { target: '.holding', actions: assign({ token: ({ event }) => event.token }) } },
  states: { empty: {}, holding: {} },
});

const ORIGIN = 'a cache that the whole process shares, and that only a 401 renews';

/** Sends the cached credential, and the current one only after a 401. Source: oras-go v1.1.1, auth/client.go. */
export function requestThroughCache(session: Session, what: string, identity: Identity): Refusal | undefined {
  const { tx, process } = session.client;
  if (!session.remote || session.remote.auth === 'none') return session.request(what, identity);
  const at = `auth-cache ${process.name} ${hostOf(session.url)}`;
  const { value, context } = tx.peek<CacheContext>(at);
  const cached = value === 'holding' ? { token: parseToken(context.token ?? '') } : undefined;
  const refusal = session.send(cached);
  const challenged = refusal !== undefined && 'status' in refusal && refusal.status === 401;
  if (!challenged || !identity.credential) {
    session.report(what, { ...identity, credential: cached }, refusal, ORIGIN);
    return refusal;
  }
  const { token } = identity.credential;
  tx.send(at, { type: 'challengedWith401', token: token && tokenText(token) });
  return session.request(what, identity);
}
