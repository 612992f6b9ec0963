import { isJsonObject } from '../../../src/engine/json.js';
import type { View } from '../../../src/engine/system.js';
import { type KubeObject, keyOf, type ObjectKey, parseKey } from '../../kubernetes/object.js';
import type { Content } from '../../remotes/content.js';
import { type Client, fail } from '../../runtime/client.js';
import type { EventPredicate } from '../../runtime/definition.js';
import { settingsOf } from '../../runtime/settings.js';
import { download } from './messages.js';
import { type StoredFile, storedFile } from './storage.js';

export type Artifact = {
  readonly revision: string;
  readonly digest: string;
  readonly path: string;
  readonly url: string;
};

/** The revision of a source in `cluster.provides`, which no controller stores or loses. */
export const PROVIDED = 'provided';

export function artifactOf(source: KubeObject | null | undefined): Artifact | undefined {
  const artifact = source?.status?.artifact;
  return isJsonObject(artifact) && typeof artifact.path === 'string' ? (artifact as Artifact) : undefined;
}

/** The folder that holds an object's artifacts. */
export function artifactFolder(key: ObjectKey): string {
  const { kind, namespace, name } = parseKey(key);
  return `${kind.toLowerCase()}/${namespace}/${name}`;
}

const serverOf = (path: string): string =>
  path.startsWith('externalartifact/') ? 'source-watcher' : 'source-controller';

export function newArtifact(owner: KubeObject, revision: string, file: string, digest: string): Artifact {
  const path = `${artifactFolder(keyOf(owner))}/${file}`;
  return {
    revision,
    digest: `sha256:${digest}`,
    path,
    url: `http://${serverOf(path)}.flux-system.svc.cluster.local./${path}`,
  };
}

/** The artifact's file on the disk of the controller that serves it. */
export function fileOf(view: View, { revision, path, digest }: Artifact): StoredFile | undefined {
  if (revision !== PROVIDED) return storedFile(view, serverOf(path), path);
  const chart = { name: path.split('/')[2] ?? '', version: '1.0.0', manifests: [] };
  return { path, digest, content: { files: {}, chart, assumed: true } };
}

/** What the source's artifact holds, if its file exists. This is no request. */
export function contentOf(view: View, source: KubeObject | null): Content | undefined {
  const artifact = artifactOf(source);
  return artifact && fileOf(view, artifact)?.content;
}

/** Fetches an artifact from its controller. Fails with code 404 if the file is gone, and with no code otherwise. */
export function downloadArtifact(client: Client, artifact: Artifact): Content {
  const { url, path, digest } = artifact;
  const server = serverOf(path);
  if (!settingsOf(client.tx, server)) fail({ message: download.serverDown({ url }) });
  const file = fileOf(client.tx, artifact);
  client.tell('detail', `downloads the artifact: ${file ? 'ok' : 404}`, server);
  if (!file) {
    client.cause(`The source's status names an artifact that is no longer on the disk of ${server}.`);
    fail({ code: 404, message: download.notFound({ url }) });
  }
  if (file.digest !== digest) fail({ message: download.digestDiffers({ found: file.digest, digest }) });
  if (file.content.notTarball) fail({ message: download.notTarball({}) });
  return file.content;
}

/** An artifact first appears or has a new revision. Source: source-controller v1.0.1, source_predicate.go. */
export const revisionChanged: EventPredicate = (before, after) => {
  const revision = artifactOf(after)?.revision;
  return before !== null && revision !== undefined && revision !== artifactOf(before)?.revision;
};
