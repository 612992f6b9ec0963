import { emit, setup } from 'xstate';
import { HOUR } from '../../src/engine/duration.js';
import { isJsonObject, type JsonObject } from '../../src/engine/json.js';
import type { Address, Component, View } from '../../src/engine/system.js';
import { requestWrite } from '../kubernetes/cluster/server.js';
import { storedObject } from '../kubernetes/cluster/stored-object.js';
import { type KubeObject, type ObjectKey, parseKey } from '../kubernetes/object.js';
import type { Cluster } from '../runtime/definition.js';
import { note } from '../runtime/facts.js';
import type { RemoteAuth } from '../world/action.js';
import { actionsOn, remoteNamed } from './remote.js';

export type Lifetime = { readonly ttl: number; readonly expiredStatus: number };

// Sources: Flux's guide "cron-job-image-auth" for the lifetimes; fluxcd/source-controller#787 for ECR's 403.
const LIFETIMES: Readonly<Record<string, Lifetime>> = {
  ecr: { ttl: 12 * HOUR, expiredStatus: 403 },
  gcr: { ttl: HOUR, expiredStatus: 401 },
  acr: { ttl: 3 * HOUR, expiredStatus: 401 },
};

export const lifetimeOf = (auth: RemoteAuth): Lifetime | undefined =>
  typeof auth === 'string' ? LIFETIMES[auth] : auth;

/** One credential. Minting another does not end it. */
export const tokenMachine = setup({
  types: {
    context: {} as { readonly ttl?: number },
    input: {} as { readonly ttl?: number } | undefined,
    events: {} as { type: 'mint' } | { type: 'revoke' },
    emitted: {} as { type: 'expired' },
  },
  guards: { expires: ({ context }) => context.ttl !== undefined },
  delays: { lifetime: ({ context }) => context.ttl ?? 0 },
}).createMachine({
  id: 'token',
  context: ({ input }) => ({ ...input }),
  initial: 'unused',
  states: {
    unused: { on: { mint: [{ guard: 'expires', target: 'expiring' }, { target: 'lasting' }] } },
    lasting: { on: { revoke: 'revoked' } },
    expiring: {
      on: { revoke: 'revoked' },
      after: { lifetime: { target: 'expired', actions: emit({ type: 'expired' }) } },
    },
    expired: {},
    revoked: {},
  },
});

/** A token is named by its remote and a number, which is reused once nothing holds the token. That keeps states finite. */
export type Token = { readonly remote: string; readonly slot: number };

const PREFIX = 'stuckcheck-token:';
const encode = (text: string): string => Buffer.from(text).toString('base64');
/** Also its address. */
export const tokenName = ({ remote, slot }: Token): Address => `token ${remote} #${slot}`;

/** As it is written in a Secret, and in whatever copies it from there. */
export const tokenText = ({ remote, slot }: Token): string => encode(`${PREFIX}${slot}:${remote}.`);

export function parseToken(text: string): Token | undefined {
  const [, slot, remote] =
    new RegExp(`^${PREFIX}(\\d+):(.*)\\.$`, 's').exec(Buffer.from(text, 'base64').toString()) ?? [];
  return remote === undefined ? undefined : { remote, slot: Number(slot) };
}

export function tokenIn(secret: KubeObject): Token | undefined {
  const values = isJsonObject(secret.data) ? Object.values(secret.data) : [];
  return values.map((value) => parseToken(String(value))).find((token) => token !== undefined);
}

export function tokenState(view: View, token: Token): 'valid' | 'expired' | 'revoked' {
  const { value } = view.peek(tokenName(token));
  if (value === 'lasting' || value === 'expiring') return 'valid';
  return value === 'expired' ? 'expired' : 'revoked';
}

export function tokenComponent(name: string): Component {
  return {
    machine: tokenMachine,
    route: (_, tx) => note(tx, { kind: 'token', name: `token ${name}`, event: 'expired' }),
  };
}

function tokensOf(view: View, remote: string): Token[] {
  const prefix = `token ${remote} #`;
  return view.list(prefix).map((at) => ({ remote, slot: Number(at.slice(prefix.length)) }));
}

export function revokeTokens({ tx }: Cluster, remote: string): void {
  for (const token of tokensOf(tx, remote)) tx.send(tokenName(token), { type: 'revoke' });
}

/** Everything that can hold one of the remote's tokens. A reconcile holds none from one step to the next. */
function holdings({ tx, world }: Cluster, remote: string, secret: ObjectKey): string {
  const secrets = new Set([secret, ...actionsOn(world, 'issueToken', remote).map((action) => action.secret)]);
  const copies = [...secrets].flatMap((key) => [
    `object ${key}`,
    ...world.processes.map(({ name }) => `informer ${name} ${key}`),
  ]);
  return JSON.stringify(
    [...copies, ...tx.list('watch-cache '), ...tx.list('auth-cache ')].map((at) => tx.peek(at).context),
  );
}

function mint(cluster: Cluster, remote: string, secret: ObjectKey): Token {
  const { tx } = cluster;
  const held = holdings(cluster, remote, secret);
  for (const token of tokensOf(tx, remote)) if (!held.includes(tokenText(token))) tx.reset(tokenName(token));
  let token = { remote, slot: 1 };
  while (tx.isAwake(tokenName(token))) token = { remote, slot: token.slot + 1 };
  tx.start(tokenName(token), { ttl: lifetimeOf(remoteNamed(cluster, remote).auth)?.ttl });
  tx.send(tokenName(token), { type: 'mint' });
  note(tx, { kind: 'token', name: tokenName(token), event: 'issued' });
  return token;
}

/** Mints a credential and replaces the Secret's data with it. For SSH it stands for the key and the trusted host key. */
export function issueToken(cluster: Cluster, remote: string, secret: ObjectKey): void {
  const text = tokenText(mint(cluster, remote, secret));
  const data: JsonObject =
    remoteNamed(cluster, remote).auth === 'ssh'
      ? { identity: text, known_hosts: text }
      : { username: encode('flux'), password: text };
  const { namespace, name } = parseKey(secret);
  const stored = storedObject(cluster.tx, secret);
  const body = { apiVersion: 'v1', kind: 'Secret', metadata: { name, namespace }, ...stored, data };
  requestWrite(cluster, { actor: 'user' }, secret, { verb: stored ? 'update' : 'create', body, manager: 'kubectl' });
}
