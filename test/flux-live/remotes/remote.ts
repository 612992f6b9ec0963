import { setTimeout as sleep } from 'node:timers/promises';
import type { Action } from '../../../model/world/action.js';
import { answerBucket, bucketError } from './bucket.js';
import type { Contents } from './contents.js';
import type { Credentials } from './credentials.js';
import { GitHost } from './git.js';
import { answerHelm } from './helm-repository.js';
import type { Port, Reply, Request } from './port.js';
import { Registry, registryError } from './registry.js';

type Protocol = 'git' | 'registry' | 'bucket' | 'helm';

function protocolOf({ url, headers }: Request): Protocol {
  if (headers['user-agent']?.includes('minio')) return 'bucket';
  if (url.pathname.startsWith('/v2/')) return 'registry';
  return url.href.endsWith('git-upload-pack') ? 'git' : 'helm';
}

function refused(protocol: Protocol, status: number): Reply {
  if (protocol === 'bucket') return bucketError(403, 'AccessDenied', 'Access Denied.');
  const headers = { 'www-authenticate': 'Basic realm="remote"' };
  if (protocol !== 'registry') return { status, headers };
  const reply =
    status === 401
      ? registryError(status, 'UNAUTHORIZED', 'authentication required')
      : registryError(status, 'DENIED', 'Your authorization token has expired. Reauthenticate and try again.');
  return { ...reply, headers: { ...reply.headers, ...headers } };
}

/** One of a scenario's remotes. It answers in whichever protocol it is asked. */
export class Remote {
  readonly git: GitHost;
  private readonly registry: Registry;
  private delay = 0;
  /** The longest that it took to answer, beyond its delay. */
  slowest = 0;

  constructor(
    readonly port: Port,
    readonly contents: Contents,
    readonly credentials: Credentials,
    folder: string,
  ) {
    this.git = new GitHost(contents, folder);
    this.registry = new Registry(contents);
  }

  async answer(request: Request): Promise<Reply> {
    const protocol = protocolOf(request);
    const { authorization } = request.headers;
    const status = this.credentials.refusal(authorization);
    // A delay stands for a whole exchange, so only the request that opens one waits.
    if (this.delay > 0 && /(\/info\/refs|\/index\.yaml|\.tgz|^\/v2\/|\/)$/.test(request.url.pathname))
      await sleep(this.delay);
    if (status) return refused(protocol, status);
    const began = performance.now();
    const reply = await (protocol === 'git' || protocol === 'registry'
      ? this[protocol].answer(request)
      : (protocol === 'helm' ? answerHelm : answerBucket)(this.contents, request));
    this.slowest = Math.max(this.slowest, performance.now() - began);
    return reply;
  }

  async configure({ auth, down, delay, revoke }: Action & { type: 'setRemote' }): Promise<void> {
    this.credentials.auth = auth ?? this.credentials.auth;
    this.delay = delay ?? this.delay;
    if (revoke) this.credentials.revoke();
    if (down) this.port.shut();
    if (down === false) await this.port.listen();
  }
}
