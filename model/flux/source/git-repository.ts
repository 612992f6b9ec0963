import { jsonEqual } from '../../../src/engine/json.js';
import { type KubeObject, type ObjectKey, objectKey } from '../../kubernetes/object.js';
import { parseError, schemeOf } from '../../remotes/address.js';
import { type Content, digestOf } from '../../remotes/content.js';
import { type Identity, Session } from '../../remotes/session.js';
import { gitError } from '../../remotes/wording.js';
import { type Client, fail } from '../../runtime/client.js';
import { isReady } from '../common/conditions.js';
import { fluxGroupKind } from '../kinds.js';
import { type Artifact, artifactOf, fileOf, newArtifact } from './artifact.js';
import { has } from './behaviours.js';
import { cloudIdentity, requireIdentityGate, requireOtherSecrets, secretIdentity } from './credentials.js';
import { assemble, type Checkout, checkOut, type GitSpec, hasPath, type Include, isExact } from './git-checkout.js';
import { type Problem, restating, stop, wrapping } from './problem.js';
import { type Fetched, type FetchInput, sourceChart } from './source-chart.js';
import { sourceController } from './source-controller.js';
import { timeoutOf } from './summary.js';

// Source: source-controller v0.20.1 and v1.9.1, gitrepository_controller.go.

const KIND = fluxGroupKind('GitRepository');

export const includedKey = (object: KubeObject, { repository }: Include): ObjectKey =>
  objectKey(KIND, object.metadata.namespace, repository?.name ?? '');

function authenticate(client: Client, { metadata }: KubeObject, spec: GitSpec): Identity {
  const { secretRef, provider, url = '' } = spec;
  const invalid = /^(https?|ssh)$/.test(schemeOf(url)) ? parseError(url) : 'not an http, https or ssh URL';
  if (invalid) stop({ reason: 'URLInvalid', message: `failed to parse url '${url}': ${invalid}`, retry: 'stall' });
  wrapping('AuthenticationFailed', 'failed to configure authentication options', () =>
    requireOtherSecrets(client, spec),
  );
  if (provider === 'github' && !secretRef) {
    const message = 'secretRef with github app data must be specified when provider is set to github';
    stop({ reason: 'InvalidProviderConfiguration', message, retry: 'stall' });
  }
  const prefix = has(client, 'sourceRewrite')
    ? `failed to get secret '${metadata.namespace}/${secretRef?.name}'`
    : 'auth secret error';
  const own = secretRef && wrapping('AuthenticationFailed', prefix, () => secretIdentity(client, secretRef));
  requireIdentityGate(client, spec);
  const cloud = cloudIdentity(spec);
  return cloud.credential ? cloud : (own ?? {});
}

function includedArtifact(client: Client, object: KubeObject, include: Include): Artifact {
  const name = include.repository?.name;
  const key = includedKey(object, include);
  const rewritten = has(client, 'sourceRewrite');
  const found = client.getCached(key, (other) => ({ artifact: artifactOf(other), ready: rewritten || isReady(other) }));
  if (found?.artifact && found.ready) return found.artifact;
  const notFound = `${KIND} "${name}" not found`;
  if (!rewritten) {
    const dependency = `${object.metadata.namespace}/${name}`;
    const message = found
      ? `dependency '${dependency}' is not ready`
      : `unable to get '${dependency}' dependency: ${notFound}`;
    stop({ reason: 'DependencyNotReady', message, retry: 'wait' });
  }
  const retry = has(client, 'missingIncludeWaits') ? 'wait' : 'backoff';
  const problem: Problem = found
    ? { reason: 'NoArtifact', message: `no artifact available for include '${name}'` }
    : { reason: 'NotFound', message: `could not get resource for include '${name}': ${notFound}` };
  const stalls = found && has(client, 'missingIncludeStalls');
  return stop({ ...problem, condition: 'IncludeUnavailable', retry: stalls ? 'stall' : retry });
}

function readInclude(client: Client, { repository, fromPath = '', toPath }: Include, artifact: Artifact): Content {
  const content = fileOf(client.tx, artifact)?.content;
  if (content && (!isExact(content) || hasPath(content, fromPath))) return content;
  const missing = content ? fromPath : `/data/${artifact.path}`;
  const message = `failed to copy '${repository?.name}' include from ${fromPath} to ${toPath || repository?.name}: stat ${missing}: no such file or directory`;
  return stop({ reason: 'CopyFailure', message, condition: 'StorageOperationFailed' });
}

function clone(session: Session, spec: GitSpec, identity: Identity): Checkout {
  const { client, url, remote } = session;
  const prefix = has(client, 'sourceRewrite') ? 'failed to checkout and determine revision: ' : '';
  const checkout = restating(
    ({ reason, message }) =>
      reason ? { reason, message } : { reason: 'GitOperationFailed', message: prefix + message },
    () => {
      const refusal = session.request('git clone', identity);
      if (refusal) fail({ message: `unable to clone '${url}': ${gitError(refusal, url)}` });
      return checkOut(client.world, remote, spec);
    },
  );
  const missing =
    isExact(checkout.content) && spec.sparseCheckout?.find((folder) => !hasPath(checkout.content, folder));
  if (!missing) return checkout;
  const message = `failed to sparse checkout directories : sparse checkout dir '${missing}' does not exist in repository`;
  return stop({
    reason: 'GitOperationFailed',
    message,
    retry: has(client, 'missingSparseFolderStalls') ? 'stall' : 'backoff',
  });
}

function revisionOf(client: Client, { name, hash }: Checkout): string {
  if (!has(client, 'revisionNamesAlgorithm')) return `${name ?? 'HEAD'}/${hash}`;
  return name ? `${name}@sha1:${hash}` : `sha1:${hash}`;
}

function fetch({ object, waited }: FetchInput, client: Client): Fetched {
  const spec: GitSpec = object.spec ?? {};
  const includes = spec.include ?? [];
  const identity = authenticate(client, object, spec);
  const included = includes.map((include) => includedArtifact(client, object, include));
  const checkout = clone(new Session(client, spec.url ?? '', { timeout: timeoutOf(spec), waited }), spec, identity);
  const revision = revisionOf(client, checkout);
  const digest = digestOf([checkout.hash, spec.ignore ?? '', spec.sparseCheckout ?? [], includes, included]);
  const includedArtifacts = included.length > 0 ? included : undefined;
  const found: Fetched = {
    artifact: newArtifact(object, revision, `${checkout.hash}.tar.gz`, digest),
    status: { includedArtifacts },
    ...(has(client, 'sourceRewrite')
      ? { reason: 'Succeeded', message: `stored artifact for revision '${revision}'` }
      : { reason: 'GitOperationSucceed', message: `Fetched revision: ${revision}` }),
  };
  const stored = artifactOf(object);
  if (stored?.revision === revision && stored.digest === found.artifact.digest) {
    return { ...found, log: `no changes since last reconcilation: observed revision '${revision}'` };
  }
  const sameInputs = stored?.revision === revision && jsonEqual(object.status?.includedArtifacts, includedArtifacts);
  if (sameInputs && has(client, 'ignoreChangeMissed')) {
    client.cause('The revision is the same, so this release keeps the artifact that it built from the earlier spec.');
    return { ...found, artifact: stored };
  }
  const contents = includes.map((include, index) => readInclude(client, include, included[index] as Artifact));
  return { ...found, content: assemble(spec, checkout.content, contents) };
}

export const gitRepositories = sourceController({
  name: 'gitrepository',
  kind: KIND,
  work: sourceChart('gitRepository', fetch),
});
