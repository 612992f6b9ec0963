import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { generate } from 'selfsigned';
import { onTestFinished } from 'vitest';
import type { RemoteSpec } from '../../model/world/scenario.js';
import { Contents } from '../flux-live/remotes/contents.js';
import { Credentials } from '../flux-live/remotes/credentials.js';
import { Port, type Request } from '../flux-live/remotes/port.js';
import { Remote } from '../flux-live/remotes/remote.js';

/** A Git host and Helm repository on loopback, for the rest of the test. */
export async function openRemote(spec: Pick<RemoteSpec, 'auth' | 'charts'>) {
  const folder = mkdtempSync(join(tmpdir(), 'stuckcheck-remote-'));
  const contents = new Contents(spec as RemoteSpec, { branches: [], tags: [], commits: [], chartFolders: [] }, []);
  const requests: Request[] = [];
  const { private: key, cert } = await generate([], { keyType: 'ec', algorithm: 'sha256' });
  const port = await Port.open({ key, cert }, (request) => {
    requests.push(request);
    return remote.answer(request);
  });
  const remote: Remote = new Remote(port, contents, new Credentials(spec.auth, false), folder);
  onTestFinished(() => {
    port.shut();
    rmSync(folder, { recursive: true, force: true });
  });
  return { url: `http://${port.address}`, contents, requests };
}
