import { parseKey } from '../../kubernetes/object.js';
import { matchRemote } from '../../remotes/address.js';
import { type Content, digestOf } from '../../remotes/content.js';
import type { Remote } from '../../remotes/remote.js';
import { type Identity, Session } from '../../remotes/session.js';
import { bucketError } from '../../remotes/wording.js';
import type { Client } from '../../runtime/client.js';
import type { World } from '../../runtime/definition.js';
import { stop, wrapping } from '../common/calls.js';
import { type FetchInput, met } from '../common/fetch-stages.js';
import { fluxGroupKind } from '../kinds.js';
import { newArtifact } from './artifact.js';
import { has } from './behaviours.js';
import { type AuthSpec, cloudIdentity, requireIdentityGate } from './credentials.js';
import { listed } from './ignore.js';
import { bucket, common } from './messages.js';
import { checkCertificates, checkProxy, lookUpSecret, type Reference, readSecret, type Secret } from './secret.js';
import { type Fetched, sourceChart, unlessStored } from './source-chart.js';
import { sourceController } from './source-controller.js';
import { remoteTimeout } from './summary.js';
import type { WorkingCopy } from './working-copy.js';

// Source: source-controller v0.21.2 and v1.9.1, bucket_controller.go.

export type BucketSpec = AuthSpec & { readonly [field in 'endpoint' | 'bucketName' | 'prefix' | 'ignore']?: string } & {
  readonly sts?: { readonly secretRef?: Reference };
};

const AZURE_KEYS = ['clientId', 'accountKey', 'sasKey', 'authorityHost'];

/** A bucket's remote is written as its endpoint and name, or as `s3://name`. */
export function bucketUrl({ scenario }: World, { endpoint, bucketName = '' }: BucketSpec): string {
  const full = `${endpoint}/${bucketName}`;
  return !matchRemote(scenario.remotes, full) && matchRemote(scenario.remotes, bucketName) ? bucketName : full;
}

export function bucketContent(remote: Remote | undefined, { prefix = '', ignore }: BucketSpec): Content {
  if (!remote) return { files: {}, assumed: true };
  return { files: listed(remote.head?.files ?? {}, prefix, ignore), charts: remote.charts };
}

function requireKeys(secret: Secret, keys: readonly string[]): void {
  if (secret.fitsAnyReader || keys.every((key) => secret.has(key))) return;
  stop(bucket.keysMissing({ name: secret.name, keys: keys.map((key) => `'${key}'`).join(' and ') }));
}

/** Source: source-controller v1.9.1, internal/bucket. */
function checkKeys(secret: Secret, provider: string | undefined): void {
  if (provider !== 'azure') requireKeys(secret, provider === 'gcp' ? ['serviceaccount'] : ['accesskey', 'secretkey']);
  else if (!secret.fitsAnyReader && !AZURE_KEYS.some((key) => secret.has(key))) stop(bucket.azureKeysMissing(secret));
}

function authenticate(client: Client, spec: BucketSpec): Identity {
  const { certSecretRef, provider, endpoint = '' } = spec;
  const { namespace } = parseKey(client.key);
  const read = (
    reference: Reference | undefined,
    say: typeof bucket.stsSecretUnreadable | typeof bucket.secretUnreadable,
  ) => reference && wrapping(client, say, { namespace, name: reference.name }, () => readSecret(client, reference));
  requireIdentityGate(client, spec);
  const secret = read(spec.secretRef, bucket.secretUnreadable);
  const forSts = read(spec.sts?.secretRef, bucket.stsSecretUnreadable);
  wrapping(client, bucket.proxyUnusable, {}, () => checkProxy(client, spec.proxySecretRef));
  if (certSecretRef) {
    wrapping(client, bucket.tlsUnusable, {}, () => checkCertificates(client, lookUpSecret(client, certSecretRef)));
  }
  if (secret) checkKeys(secret, provider);
  if (forSts) requireKeys(forSts, ['username', 'password']);
  if (provider !== 'gcp' && provider !== 'azure' && /\/./.test(endpoint)) stop(bucket.endpointInvalid({}, client));
  return (secret ?? forSts)?.identity ?? cloudIdentity(spec);
}

function fetch({ object, waited }: FetchInput, client: Client, copy: WorkingCopy): Fetched {
  const spec: BucketSpec = object.spec ?? {};
  const identity = authenticate(client, spec);
  const session = new Session(client, bucketUrl(client.world, spec), { timeout: remoteTimeout(spec), waited });
  const refusal = session.request('lists the bucket', identity);
  if (refusal) stop(bucket.listFailed({ bucket: spec.bucketName, error: bucketError(refusal, session.url) }));
  const content = bucketContent(session.remote, spec);
  const digest = digestOf(content);
  const revision = has(client, 'revisionNamesAlgorithm') ? `sha256:${digest}` : digest;
  const artifact = newArtifact(object, revision, `${digest}.tar.gz`, digest);
  copy.observe({ observedIgnore: spec.ignore });
  return unlessStored(object, { artifact, content, text: bucket.stored({ revision }, client) });
}

const work = sourceChart(fetch, {
  authenticating: {
    always: [
      {
        guard: met(bucket.secretUnreadable, bucket.stsSecretUnreadable, bucket.proxyUnusable, bucket.tlsUnusable),
        target: 'Generic',
      },
      { guard: met(bucket.keysMissing, bucket.azureKeysMissing, bucket.endpointInvalid), target: 'Generic' },
      { guard: met(common.identityGateOff), target: 'Stalling' },
      { target: 'listingObjects' },
    ],
  },
  listingObjects: { always: [{ guard: met(bucket.listFailed), target: 'Generic' }, { target: 'fetched' }] },
});

export const buckets = sourceController({ name: 'bucket', kind: fluxGroupKind('Bucket'), work });
