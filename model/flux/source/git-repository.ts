import { posix } from 'node:path';
import { and, not } from 'xstate';
import { type Json, jsonEqual } from '../../../src/engine/json.js';
import { type KubeObject, type ObjectKey, objectKey } from '../../kubernetes/object.js';
import { type Content, digestOf, type Files } from '../../remotes/content.js';
import { type Identity, Session } from '../../remotes/session.js';
import type { Client } from '../../runtime/client.js';
import { rewording, stop } from '../common/calls.js';
import { hasCondition, isReady, withStatus } from '../common/conditions.js';
import { type FetchInput, inRelease, met } from '../common/fetch-stages.js';
import { fluxGroupKind } from '../kinds.js';
import { type Artifact, artifactOf, fileOf, newArtifact } from './artifact.js';
import { has } from './behaviours.js';
import { authenticate } from './git-auth.js';
import {
  assemble,
  type Checkout,
  cloneAs,
  type GitSpec,
  hasPath,
  type Include,
  isExact,
  workingTree,
} from './git-checkout.js';
import { common, git, verification } from './messages.js';
import { type Fetched, isStored, sourceChart } from './source-chart.js';
import { sourceController } from './source-controller.js';
import { remoteTimeout, VERIFIED } from './summary.js';
import { cleanPath } from './tree.js';
import { verifyCommit } from './verification.js';
import type { WorkingCopy } from './working-copy.js';

// Source: source-controller v0.20.1 and v1.9.1, gitrepository_controller.go.

const KIND = fluxGroupKind('GitRepository');

export const includedKey = (object: KubeObject, { repository }: Include): ObjectKey =>
  objectKey(KIND, object.metadata.namespace, repository?.name ?? '');

function includedArtifact(client: Client, object: KubeObject, include: Include): Artifact {
  const name = include.repository?.name;
  const key = includedKey(object, include);
  const rewritten = has(client, 'sourceRewrite');
  const found = client.getCached(key, (other) => ({ artifact: artifactOf(other), ready: rewritten || isReady(other) }));
  if (found?.artifact && found.ready) return found.artifact;
  const values = { namespace: object.metadata.namespace, name, error: `${KIND} "${name}" not found` };
  return stop((found ? git.includeHasNoArtifact : git.includeNotFound)(values, client));
}

/** An include is moved into place, so it can't be merged into a folder that `checkout` already has. */
function readInclude(client: Client, include: Include, artifact: Artifact, checkout: Files): Content {
  const { repository: { name } = {}, fromPath = '', toPath } = include;
  const refuse = (error: string): never =>
    stop(git.includeNotCopied({ name, from: fromPath, to: toPath || name, error }));
  const target = cleanPath(toPath || name);
  const paths = {
    from: posix.join('/tmp/flux-include/unpack', cleanPath(fromPath)),
    to: posix.join('/tmp/gitrepository', target),
  };
  const content = fileOf(client.tx, artifact)?.content ?? refuse(git.includeLost(artifact));
  if (isExact(content) && !hasPath(content, fromPath)) refuse(git.includePathMissing(paths));
  const isFolder = target === '' || Object.keys(checkout).some((path) => cleanPath(path).startsWith(`${target}/`));
  return isFolder ? refuse(git.includeTargetExists(paths)) : content;
}

function clone(session: Session, spec: GitSpec, identity: Identity, object: KubeObject): Checkout {
  const checkout = rewording(
    ({ message: error, reason }) => (reason ? git.repositoryEmpty({}) : git.checkoutFailed({ error }, session.client)),
    () => cloneAs(session, identity, spec, hasCondition(object, 'ArtifactInStorage', 'True')),
  );
  const folder = isExact(checkout.content) && spec.sparseCheckout?.find((each) => !hasPath(checkout.content, each));
  return folder ? stop(git.sparseFolderMissing({ folder })) : checkout;
}

function revisionOf(client: Client, { name, hash }: Checkout): string {
  if (!has(client, 'revisionNamesAlgorithm')) return `${name ?? 'HEAD'}/${hash}`;
  return name ? `${name}@sha1:${hash}` : `sha1:${hash}`;
}

function verify(client: Client, copy: WorkingCopy, spec: GitSpec, checkout: Checkout, isNew: boolean): void {
  if (!spec.verify) {
    copy.clear(VERIFIED);
    copy.observe({ sourceVerificationMode: undefined });
    return;
  }
  const verified = String(copy.object.status?.sourceVerificationMode).toLowerCase();
  const isCovered = verified === 'tagandhead' || verified === (spec.verify.mode ?? 'head').toLowerCase();
  if (isNew || !isCovered) verifyCommit(client, copy, spec.verify, checkout);
}

function fetch({ object, waited }: FetchInput, client: Client, copy: WorkingCopy): Fetched {
  const spec: GitSpec = object.spec ?? {};
  const includes = spec.include ?? [];
  const identity = authenticate(client, spec);
  const included = includes.map((include) => includedArtifact(client, object, include));
  const includedArtifacts = included.length > 0 ? included : undefined;
  const revisionsOf = (artifacts: Json = []) => (artifacts as Artifact[]).map(({ revision }) => revision).sort();
  if (!jsonEqual(revisionsOf(included), revisionsOf(object.status?.includedArtifacts)))
    copy.progress(git.includesDiffer({}));
  copy.clear('IncludeUnavailable', 'ArtifactOutdated');
  const session = new Session(client, spec.url ?? '', { timeout: remoteTimeout(spec), waited });
  const checkout = clone(session, spec, identity, object);
  copy.clear('FetchFailed');
  const revision = revisionOf(client, checkout);
  const digest = digestOf([checkout.hash, spec.ignore ?? '', spec.sparseCheckout ?? [], includes, included]);
  const found: Fetched = {
    artifact: newArtifact(object, revision, `${checkout.hash}.tar.gz`, digest),
    text: git.stored({ revision }, client),
  };
  const isNew = !isStored(object, found.artifact);
  verify(client, copy, spec, checkout, isNew);
  if (!isNew) return { ...found, log: git.unchanged({ revision }, client) };
  const stored = artifactOf(object);
  if (stored?.revision !== revision) copy.building(common.newRevision({ revision }));
  const sameInputs = stored?.revision === revision && jsonEqual(object.status?.includedArtifacts, includedArtifacts);
  if (sameInputs && has(client, 'ignoreChangeMissed')) {
    client.cause('The revision is the same, so this release keeps the artifact that it built from the earlier spec.');
    return { ...found, artifact: stored };
  }
  const contents: Content[] = [];
  for (const [index, include] of includes.entries()) {
    contents.push(
      readInclude(client, include, included[index] as Artifact, workingTree(spec, checkout.content, contents)),
    );
  }
  copy.object = withStatus(copy.object, { includedArtifacts });
  copy.observe({
    observedIgnore: spec.ignore,
    observedInclude: spec.include,
    observedSparseCheckout: spec.sparseCheckout,
  });
  return { ...found, content: assemble(spec, checkout.content, contents) };
}

const work = sourceChart(fetch, {
  authenticating: {
    always: [
      { guard: met(git.urlInvalid, git.githubAppWithoutSecret, common.identityGateOff), target: 'Stalling' },
      { guard: met(git.proxyUnusable, git.secretUnreadable, git.secretUnusable), target: 'Generic' },
      { guard: met(git.githubAppIncomplete, git.githubAppWithoutProvider), target: 'Generic' },
      { target: 'fetchingIncludes' },
    ],
  },
  fetchingIncludes: {
    always: [
      { guard: met(git.includeNotFound, git.includeHasNoArtifact), target: 'includeUnavailable' },
      { target: 'checkingOut' },
    ],
  },
  includeUnavailable: {
    always: [
      { guard: not(inRelease('sourceRewrite')), target: 'Waiting' },
      { guard: and([met(git.includeHasNoArtifact), inRelease('missingIncludeStalls')]), target: 'Stalling' },
      { guard: inRelease('missingIncludeWaits'), target: 'Waiting' },
      { target: 'Generic' },
    ],
  },
  checkingOut: {
    always: [
      { guard: and([met(git.sparseFolderMissing), inRelease('missingSparseFolderStalls')]), target: 'Stalling' },
      { guard: met(git.checkoutFailed, git.repositoryEmpty, git.sparseFolderMissing), target: 'Generic' },
      { target: 'verifying' },
    ],
  },
  verifying: {
    always: [
      { guard: met(verification.noTagToVerify), target: 'Stalling' },
      { guard: met(verification.keysUnreadable, verification.noGitKeys), target: 'Generic' },
      { target: 'copyingIncludes' },
    ],
  },
  copyingIncludes: { always: [{ guard: met(git.includeNotCopied), target: 'Generic' }, { target: 'fetched' }] },
});

export const gitRepositories = sourceController({ name: 'gitrepository', kind: KIND, work });
