import { matchRemote } from '../../remotes/address.js';
import { type Content, digestOf } from '../../remotes/content.js';
import type { Remote } from '../../remotes/remote.js';
import { Session } from '../../remotes/session.js';
import { bucketError } from '../../remotes/wording.js';
import type { Client } from '../../runtime/client.js';
import type { World } from '../../runtime/definition.js';
import { fluxGroupKind } from '../kinds.js';
import { newArtifact } from './artifact.js';
import { has } from './behaviours.js';
import {
  type AuthSpec,
  cloudIdentity,
  requireIdentityGate,
  requireOtherSecrets,
  secretIdentity,
} from './credentials.js';
import { stop, wrapping } from './problem.js';
import { type Fetched, type FetchInput, sourceChart, unlessStored } from './source-chart.js';
import { sourceController } from './source-controller.js';
import { timeoutOf } from './summary.js';
import { filterFiles, withoutIgnored } from './tree.js';

// Source: source-controller v0.21.2 and v1.9.1, bucket_controller.go.

export type BucketSpec = AuthSpec & { readonly [field in 'endpoint' | 'bucketName' | 'prefix' | 'ignore']?: string };

/** A bucket's remote is written as its endpoint and name, or as `s3://name`. */
export function bucketUrl({ scenario }: World, { endpoint, bucketName = '' }: BucketSpec): string {
  const full = `${endpoint}/${bucketName}`;
  return !matchRemote(scenario.remotes, full) && matchRemote(scenario.remotes, bucketName) ? bucketName : full;
}

export function bucketContent(remote: Remote | undefined, { prefix = '', ignore }: BucketSpec): Content {
  if (!remote) return { files: {}, assumed: true };
  const listed = filterFiles(remote.head?.files ?? {}, (path) => path.startsWith(prefix));
  return { files: withoutIgnored(listed, ignore), charts: remote.charts };
}

function fetch({ object, waited }: FetchInput, client: Client): Fetched {
  const spec: BucketSpec = object.spec ?? {};
  const { secretRef, bucketName } = spec;
  const rewritten = has(client, 'sourceRewrite');
  const prefix = rewritten
    ? `failed to get secret '${object.metadata.namespace}/${secretRef?.name}'`
    : 'credentials secret error';
  const own = secretRef && wrapping('AuthenticationFailed', prefix, () => secretIdentity(client, secretRef));
  wrapping('AuthenticationFailed', 'failed to get TLS config', () => requireOtherSecrets(client, spec));
  if (!own) requireIdentityGate(client, spec);
  const session = new Session(client, bucketUrl(client.world, spec), { timeout: timeoutOf(spec), waited });
  const refusal = session.request('lists the bucket', own ?? cloudIdentity(spec));
  if (refusal) {
    const message = `failed to confirm existence of '${bucketName}' bucket: ${bucketError(refusal, session.url)}`;
    stop({ reason: 'BucketOperationFailed', message });
  }
  const content = bucketContent(session.remote, spec);
  const digest = digestOf(content);
  const revision = has(client, 'revisionNamesAlgorithm') ? `sha256:${digest}` : digest;
  return unlessStored(object, {
    artifact: newArtifact(object, revision, `${digest}.tar.gz`, digest),
    content,
    ...(rewritten
      ? { reason: 'Succeeded', message: `stored artifact: revision '${revision}'` }
      : { reason: 'BucketOperationSucceed', message: `Fetched revision: ${revision}` }),
  });
}

export const buckets = sourceController({
  name: 'bucket',
  kind: fluxGroupKind('Bucket'),
  work: sourceChart('bucket', fetch),
});
