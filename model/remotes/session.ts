import { formatDuration } from '../../src/engine/duration.js';
import { storedObject } from '../kubernetes/cluster/stored-object.js';
import { displayKey, type ObjectKey } from '../kubernetes/object.js';
import { type Client, type Failure, fail } from '../runtime/client.js';
import { hostOf } from './address.js';
import { pathWithin } from './holdings.js';
import { actionsOn, type Remote, remoteAt } from './remote.js';
import { lifetimeOf, type Token, tokenIn, tokenName, tokenState } from './tokens.js';

/** What a client presents. With neither field it is a credential that the scenario wrote by hand. */
export type Credential = { readonly token?: Token; readonly provider?: string };

/** Who is asking: the credential and the Secret that it came from, or what that Secret `lacks` to give one. */
export type Identity = { readonly credential?: Credential; readonly secret?: ObjectKey; readonly lacks?: string };

export type Refusal =
  | { readonly why: 'unreachable' | 'timeout' }
  | { readonly why: 'denied' | 'expired' | 'hostKey'; readonly status: number };

/** Not an error: the remote takes this long to answer, so the stage is to wait and then call again. */
export type Slow = Failure & { readonly wait: number };

export type Patience = { readonly timeout: number; readonly waited?: boolean };

const CLOUDS: Readonly<Record<string, string>> = { ecr: 'aws', gcr: 'gcp', acr: 'azure' };
export const NOT_FOUND: Refusal = { why: 'denied', status: 404 };
const DENIED: Refusal = { why: 'denied', status: 401 };

/** The calls of one reconcile to one URL. They share a single wait if the remote is slow. */
export class Session {
  /** Undefined for a URL that the scenario does not describe, which is public and has what is asked for. */
  readonly remote: Remote | undefined;
  private reached?: boolean;

  constructor(
    readonly client: Client,
    readonly url: string,
    private readonly patience: Patience,
  ) {
    this.remote = remoteAt(client, url);
  }

  /** Makes a request, and returns the refusal that it meets, if any. */
  request(what: string, identity: Identity): Refusal | undefined {
    const refusal = this.send(identity.credential);
    this.report(what, identity, refusal);
    return refusal;
  }

  /** Makes a request and records nothing, as the client may repeat it with another credential. Call `report` after it. */
  send(credential: Credential | undefined): Refusal | undefined {
    const { remote, client, patience } = this;
    if (!remote) {
      client.assume(`${this.publicUrl()} is public and has what is asked of it.`);
      return undefined;
    }
    if (remote.up && remote.delay > 0 && !patience.waited) {
      const slow: Slow = { message: 'slow', wait: Math.min(remote.delay, patience.timeout) };
      fail(slow);
    }
    this.reached ??= remote.up && client.reaches(remote.name);
    if (!this.reached) return { why: 'unreachable' };
    return remote.delay > 0 && remote.delay >= patience.timeout
      ? { why: 'timeout' }
      : this.authorise(remote, credential);
  }

  /** `origin` says where a credential came from, if not straight from its Secret. */
  report(what: string, { credential, secret, lacks }: Identity, refusal: Refusal | undefined, origin?: string): void {
    const { client, remote } = this;
    const answer = refusal ? ('status' in refusal ? String(refusal.status) : refusal.why) : 'ok';
    client.tell('detail', `${what}: ${answer}`, remote?.name ?? hostOf(this.url));
    if (secret && lacks && refusal?.why === 'denied') {
      client.cause(`No credential is sent, because ${displayKey(secret)} needs ${lacks}.`);
    }
    if (!remote || !credential?.token || remote.auth === 'none' || (refusal && !('status' in refusal))) return;
    const name = tokenName(credential.token);
    const text = refusal?.why === 'expired' ? this.needlessExpiry(remote, secret, origin) : undefined;
    client.note({ kind: 'token', name, event: refusal ? 'refused' : 'used', object: text && client.key, text });
    if (!secret || !refusal) return;
    if (text) client.cause(text);
    else if (refusal.why === 'expired') client.cause(`The token in ${displayKey(secret)} has expired.`);
    else if (refusal.why === 'hostKey') {
      client.cause(`The host's SSH key has changed, and known_hosts in ${displayKey(secret)} still has the old one.`);
    }
  }

  /** For a client to which the whole URL names one repository, while a remote serves all that start with its own. */
  assumeSameRepository(): void {
    const { remote, url, client } = this;
    if (!remote || pathWithin(remote, url) === '') return;
    client.assume(`${this.publicUrl()} is taken to exist, and to hold the same as the remote ${remote.name}.`);
  }

  /** A URL can carry a password. */
  private publicUrl(): string {
    return this.url.replace(/\/\/[^/@]*:[^/@]*@/, '//').replace(/\?.*/, '') || 'A provided source';
  }

  /** The explanation, if an expired token was sent although the Secret holds a valid one. */
  private needlessExpiry(
    remote: Remote,
    secret: ObjectKey | undefined,
    origin: string | undefined,
  ): string | undefined {
    const stored = secret && storedObject(this.client.tx, secret);
    const current = stored && tokenIn(stored);
    if (!secret || !current || this.authorise(remote, { token: current })) return undefined;
    const { ttl = 0, expiredStatus } = lifetimeOf(remote.auth) ?? {};
    const from = origin ?? 'a stale copy of the Secret in its informer';
    return `${this.client.process.name} sends a token from ${from}. It expired after ${formatDuration(ttl)} and ${hostOf(this.url)} answers ${expiredStatus}, though ${displayKey(secret)} holds a valid one.`;
  }

  private authorise(remote: Remote, credential: Credential | undefined): Refusal | undefined {
    const { auth, name } = remote;
    if (auth === 'none') return undefined;
    if (!credential) return DENIED;
    const { token, provider } = credential;
    if (provider) return typeof auth !== 'string' || CLOUDS[auth] === provider ? undefined : DENIED;
    const revoked: Refusal = auth === 'ssh' ? { why: 'hostKey', status: 401 } : DENIED;
    if (!token) {
      // Where the timeline mints the right credential, one written by hand stands for a wrong one.
      if (actionsOn(this.client.world, 'issueToken', name).length > 0) return remote.revoked ? revoked : DENIED;
      this.client.assume(`The credentials given for ${name} are right, and never expire.`);
      return remote.revoked ? revoked : undefined;
    }
    if (token.remote !== name) return DENIED;
    const state = tokenState(this.client.tx, token);
    if (state === 'expired') return { why: 'expired', status: lifetimeOf(auth)?.expiredStatus ?? 401 };
    return state === 'revoked' ? revoked : undefined;
  }
}
