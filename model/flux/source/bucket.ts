import { matchRemote } from '../../remotes/address.js';
import { type Content, digestOf } from '../../remotes/content.js';
import type { Remote } from '../../remotes/remote.js';
import { Session } from '../../remotes/session.js';
import { bucketError } from '../../remotes/wording.js';
import type { Client } from '../../runtime/client.js';
import type { World } from '../../runtime/definition.js';
import { stop, wrapping } from '../common/calls.js';
import { type FetchInput, met } from '../common/fetch-stages.js';
import { fluxGroupKind } from '../kinds.js';
import { newArtifact } from './artifact.js';
import { has } from './behaviours.js';
import { type AuthSpec, cloudIdentity, ownIdentity, requireIdentityGate, requireOtherSecrets } from './credentials.js';
import { bucket, common } from './messages.js';
import { type Fetched, sourceChart, unlessStored } from './source-chart.js';
import { sourceController } from './source-controller.js';
import { remoteTimeout } from './summary.js';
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
  const own = ownIdentity(client, spec, bucket.secretUnreadable);
  wrapping(client, bucket.tlsSecretUnreadable, {}, () => requireOtherSecrets(client, spec));
  if (!own) requireIdentityGate(client, spec);
  const session = new Session(client, bucketUrl(client.world, spec), { timeout: remoteTimeout(spec), waited });
  const refusal = session.request('lists the bucket', own ?? cloudIdentity(spec));
  if (refusal) stop(bucket.listFailed({ bucket: spec.bucketName, error: bucketError(refusal, session.url) }));
  const content = bucketContent(session.remote, spec);
  const digest = digestOf(content);
  const revision = has(client, 'revisionNamesAlgorithm') ? `sha256:${digest}` : digest;
  const artifact = newArtifact(object, revision, `${digest}.tar.gz`, digest);
  return unlessStored(object, { artifact, content, text: bucket.stored({ revision }, client) });
}

const work = sourceChart(fetch, {
  authenticating: {
    always: [
      { guard: met(bucket.secretUnreadable, bucket.tlsSecretUnreadable), target: 'Generic' },
      { guard: met(common.identityGateOff), target: 'Stalling' },
      { target: 'listingObjects' },
    ],
  },
  listingObjects: { always: [{ guard: met(bucket.listFailed), target: 'Generic' }, { target: 'fetched' }] },
});

export const buckets = sourceController({ name: 'bucket', kind: fluxGroupKind('Bucket'), work });
