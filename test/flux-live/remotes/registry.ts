import { posix } from 'node:path';
import { valid } from 'semver';
import { archive, chartArchive, sha256 } from './archives.js';
import type { Commit, Contents } from './contents.js';
import type { Reply, Request } from './port.js';

const MANIFEST = 'application/vnd.oci.image.manifest.v1+json';
const HELM = 'application/vnd.cncf.helm';
const FLUX = 'application/vnd.cncf.flux';

const json = (status: number, body: object): Reply => ({
  status,
  headers: { 'content-type': 'application/json' },
  body: JSON.stringify(body),
});
export const registryError = (status: number, code: string, message: string): Reply =>
  json(status, { errors: [{ code, message }] });

/** A version stays where it was pushed, while a tag such as `latest` moves with each push. */
export function commitTagged({ tags, head, assumedTags }: Contents, tag: string): Commit | undefined {
  if (!tags.has(tag)) return tag === 'latest' && tags.size === 0 ? head : assumedTags.includes(tag) ? head : undefined;
  return (valid(tag) ? tags.get(tag) : head) ?? { number: 0, files: {}, tree: {} };
}

/** The reading part of the OCI distribution protocol: charts, Flux's artifacts and images' tags. */
export class Registry {
  private readonly blobs = new Map<string, Buffer | string>();

  constructor(private readonly contents: Contents) {}

  async answer({ url }: Request): Promise<Reply> {
    const [, name, what, reference = ''] = /^\/v2\/(.+)\/(manifests|blobs|tags)\/(.+)$/.exec(url.pathname) ?? [];
    if (name === undefined) return json(200, {});
    if (what === 'tags') return this.tagsOf(name);
    const digest = reference.startsWith('sha256:') ? reference : await this.manifestOf(name, reference);
    const body = this.blobs.get(digest);
    if (body === undefined) return registryError(404, 'MANIFEST_UNKNOWN', 'manifest unknown');
    const type = what === 'manifests' ? MANIFEST : 'application/octet-stream';
    return { headers: { 'content-type': type, 'docker-content-digest': digest }, body };
  }

  private tagsOf(name: string): Reply {
    const versions = Object.keys(this.contents.versionsOf(name) ?? {}).map((version) => version.replaceAll('+', '_'));
    return json(200, { name, tags: [...versions, ...this.contents.tags.keys()].sort() });
  }

  private async manifestOf(path: string, tag: string): Promise<string> {
    const [name, version] = [posix.basename(path), tag.replaceAll('_', '+')];
    const versions = this.contents.versionsOf(path);
    const manifests = versions?.[version];
    if (manifests) {
      const config = this.stored(`${HELM}.config.v1+json`, JSON.stringify({ apiVersion: 'v2', name, version }));
      return this.image(config, `${HELM}.chart.content.v1.tar+gzip`, await chartArchive(name, version, manifests));
    }
    const commit = versions ? undefined : commitTagged(this.contents, tag);
    if (!commit) return '';
    const config = this.stored(`${FLUX}.config.v1+json`, JSON.stringify({ push: commit.number }));
    return this.image(config, this.contents.asked.layer ?? `${FLUX}.content.v1.tar+gzip`, await archive(commit.tree));
  }

  private image(config: object, usualType: string, content: Buffer): string {
    const layers = (this.contents.spec.layers ?? [{ mediaType: usualType }]).map(({ mediaType, tarball }) =>
      this.stored(mediaType, tarball === false ? 'This layer is plain text.\n' : content),
    );
    return this.stored(MANIFEST, JSON.stringify({ schemaVersion: 2, mediaType: MANIFEST, config, layers })).digest;
  }

  private stored(mediaType: string, body: Buffer | string): { mediaType: string; digest: string; size: number } {
    const digest = `sha256:${sha256(body)}`;
    this.blobs.set(digest, body);
    return { mediaType, digest, size: Buffer.byteLength(body) };
  }
}
