import { randomUUID } from 'node:crypto';
import { lifetimeOf } from '../../../model/remotes/tokens.js';
import type { RemoteAuth } from '../../../model/world/action.js';

/** The password of a Basic header, or the access key of an S3 one. */
function presentedIn(header = ''): string | undefined {
  const basic = /^Basic (.*)/.exec(header)?.[1];
  return basic ? String(Buffer.from(basic, 'base64')).replace(/^[^:]*:/, '') : /Credential=([^/]+)/.exec(header)?.[1];
}

/** Who may read one remote. */
export class Credentials {
  /** How often an expired token was sent after a newer one had been issued, with no good request since. */
  needlessExpiries = 0;
  private expiries = new Map<string, number>();
  private wasRevoked = false;

  /** Where the timeline mints the right credential, one written by hand stands for a wrong one. */
  constructor(
    public auth: RemoteAuth,
    private readonly areMinted: boolean,
  ) {}

  mint(): string {
    const token = randomUUID();
    this.expiries.set(token, performance.now() + (lifetimeOf(this.auth)?.ttl ?? Number.POSITIVE_INFINITY));
    return token;
  }

  revoke(): void {
    this.expiries = new Map();
    this.wasRevoked = true;
  }

  /** The HTTP status with which the request is refused, if it is. */
  refusal(authorization: string | undefined): number | undefined {
    if (this.auth === 'none') return undefined;
    const token = presentedIn(authorization);
    if (token === undefined) return 401;
    const expiry = this.expiries.get(token);
    if (expiry === undefined) return this.areMinted || this.wasRevoked ? 401 : undefined;
    const now = performance.now();
    if (expiry > now) this.needlessExpiries = 0;
    else if (Math.max(...this.expiries.values()) > now) this.needlessExpiries++;
    return expiry > now ? undefined : (lifetimeOf(this.auth)?.expiredStatus ?? 401);
  }
}
