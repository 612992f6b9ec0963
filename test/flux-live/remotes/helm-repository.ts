import { stringify } from 'yaml';
import { chartArchive, sha256 } from './archives.js';
import type { Contents } from './contents.js';
import type { Reply, Request } from './port.js';

/** An index, and the archives that it names. */
export async function answerHelm({ charts }: Contents, { url }: Request): Promise<Reply> {
  const entries: Record<string, object[]> = {};
  for (const [name, versions] of Object.entries(charts)) {
    entries[name] = [];
    for (const [version, manifests] of Object.entries(versions)) {
      const [file, body] = [`${name}-${version}.tgz`, await chartArchive(name, version, manifests)];
      if (decodeURIComponent(url.pathname).endsWith(`/${file}`)) return { body };
      entries[name].push({ apiVersion: 'v2', name, version, urls: [file], digest: sha256(body) });
    }
  }
  return url.pathname.endsWith('/index.yaml') ? { body: stringify({ apiVersion: 'v1', entries }) } : { status: 404 };
}
