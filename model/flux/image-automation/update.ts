// The requests of one reconcile. Source: image-automation-controller v0.37.1 and v1.2.1, internal/controller and
// internal/source.
import { valueAt } from '../../../src/engine/json.js';
import { storedKeys, storedObject } from '../../kubernetes/cluster/stored-object.js';
import { type KubeObject, type ObjectKey, parseKey } from '../../kubernetes/object.js';
import { matchesLabels, requirementsOf } from '../../kubernetes/selectors.js';
import { hostOf, matchRemote, schemeOf } from '../../remotes/address.js';
import { type Content, digestOf } from '../../remotes/content.js';
import { remoteAddress } from '../../remotes/remote.js';
import { type Identity, Session } from '../../remotes/session.js';
import type { Client } from '../../runtime/client.js';
import { call, stop, wrapping } from '../common/calls.js';
import type { FetchInput } from '../common/fetch-stages.js';
import { shared } from '../common/messages.js';
import { crossesNamespaces } from '../common/process-settings.js';
import { IMAGE_POLICY, repositoryKey } from '../image/policy-index.js';
import { textAt } from '../kinds/references.js';
import { referencedBy } from '../kinds.js';
import { cloudIdentity } from '../source/credentials.js';
import { gitIdentity } from '../source/git-auth.js';
import { cloneAs, type GitSpec, hasPath, isExact } from '../source/git-checkout.js';
import { readSecret, type Secret } from '../source/secret.js';
import { remoteTimeout } from '../source/summary.js';
import { missingPathsIn, updatePathOf } from './markers.js';
import { say } from './messages.js';
import { applyPolicies, type Choice } from './setters.js';

export type Push = { readonly commit: string; readonly branch: string };

const REMOVED_FIELDS = [
  { field: '.Updated', pattern: /\{\{[^}]*(?<![\w.])\.Updated\b/, instead: "'.Changed'" },
  {
    field: '.Changed.ImageResult',
    pattern: /\{\{[^}]*\.Changed\.ImageResult\b/,
    instead: "'.Changed.FileChanges' or '.Changed.Objects'",
  },
];

export const gitRepositoryKey = (automation: KubeObject): ObjectKey => referencedBy(automation, 'source')[0] ?? '';

/** Only the source's spec is used, so its conditions and its artifact play no part. */
function readSource(client: Client, automation: KubeObject): GitSpec {
  const key = gitRepositoryKey(automation);
  const source = parseKey(key);
  if (source.kind !== 'GitRepository') stop(say.sourceKindUnsupported(source, client));
  if (!automation.spec?.git) stop(say.gitSpecMissing({}, client));
  if (crossesNamespaces(client.settings, automation, key)) stop(shared.crossNamespaceBlocked(source));
  return client.getCached(key, ({ spec }): GitSpec => spec ?? {}) ?? stop(say.sourceNotFound(source, client));
}

function authenticate(client: Client, automation: KubeObject, source: GitSpec): Identity {
  const read = (namespace: string | undefined, name: string, complaint: typeof say.secretUnreadable): Secret =>
    wrapping(client, complaint, { namespace, name }, () => readSecret(client, { name }, namespace));
  const secret =
    source.secretRef &&
    read(parseKey(gitRepositoryKey(automation)).namespace, source.secretRef.name, say.secretUnreadable);
  const own = wrapping(client, say.secretUnusable, {}, () => gitIdentity(source.url ?? '', secret));
  const signingKey = textAt(automation.spec, 'git', 'commit', 'signingKey', 'secretRef', 'name');
  if (signingKey) read(automation.metadata.namespace, signingKey, say.signingKeyUnreadable);
  const cloud = cloudIdentity(source);
  return cloud.credential ? cloud : source.provider === 'github' && secret ? secret.identity : own;
}

/** The tags that the policies have chosen. For a registry that is not described none is read, which keeps slices small. */
function choicesFor(client: Client, { metadata, spec }: KubeObject): Choice[] {
  const selector = requirementsOf(client.settings.behaviours.automationRewrite && spec?.policySelector);
  const keys = storedKeys(client.tx, IMAGE_POLICY).filter((key) => parseKey(key).namespace === metadata.namespace);
  return keys.flatMap((key): Choice[] => {
    const policy = storedObject(client.tx, key) as KubeObject;
    const image = textAt(storedObject(client.tx, repositoryKey(policy))?.spec, 'image');
    if (!image || !matchesLabels(selector, policy.metadata.labels)) return [];
    const choice = { policy: `${metadata.namespace}:${policy.metadata.name}`, spec: policy.spec ?? {}, image };
    if (!matchRemote(client.world.scenario.remotes, image)) return [choice];
    const tag = client.getCached(key, ({ status }) => textAt(status, 'latestRef', 'tag') ?? '');
    return tag ? [{ ...choice, tag }] : [];
  });
}

/** Assumption: no host takes a push without credentials. A host under `.invalid` stands in for one that is not known. */
function requireWriteAccess(session: Session, identity: Identity): void {
  const { client, url, remote } = session;
  const refuse = (why: string, error: string): never => {
    client.cause(why);
    return stop(say.pushFailed({ error }, client));
  };
  if (!identity.credential && !hostOf(url).endsWith('.invalid')) {
    refuse('Its GitRepository has no credentials. That is enough to clone, but not to push.', say.anonymous({}));
  }
  const readOnly = schemeOf(url) === 'ssh' ? say.readOnlyKey : say.readOnly;
  if (remote?.spec.readOnly) refuse('Its credentials can read the repository, but not write to it.', readOnly({}));
  client.assume('The credentials are taken to allow a push.');
}

/** Fails even if there is nothing to update. Source: v0.37.1 and v1.2.1, update/filereader.go. */
function requirePath(client: Client, content: Content, path: string): void {
  const { files = {} } = content;
  if (path !== '' && Object.keys(files).length === 0) {
    client.assume('update.path is taken to exist.');
  } else if (isExact(content) ? !hasPath(content, path) : missingPathsIn(files).includes(path)) {
    stop(say.pathNotFound({ path }, client));
  }
}

/** Clones, applies the policies and pushes. Returns nothing if there is nothing to commit. */
export const update = call(({ object, waited }: FetchInput, client): Push | undefined => {
  const source = readSource(client, object);
  const { url = '' } = source;
  const ref = (valueAt(object.spec, 'git', 'checkout', 'ref') as GitSpec['ref']) ?? source.ref;
  const branch = textAt(object.spec, 'git', 'push', 'branch') ?? ref?.branch ?? stop(say.noPushBranch({}, client));
  const identity = authenticate(client, object, source);
  const session = new Session(client, url, { timeout: remoteTimeout(source), waited });
  const { content } = wrapping(client, say.checkoutFailed, {}, () => cloneAs(session, identity, { url, ref }));
  const path = updatePathOf(object);
  requirePath(client, content, path);
  const { files, unseen } = applyPolicies(content, path, choicesFor(client, object));
  if (Object.keys(files).length + unseen.length === 0) return undefined;
  const text =
    unseen.length > 0
      ? 'each marked policy is taken to choose a new tag some day, which is pushed but changes no manifest'
      : "a field that names a policy's image is taken to have that policy's marker";
  client.assume(`${text}.`);
  const template = textAt(object.spec, 'git', 'commit', 'messageTemplate') ?? '';
  const removed =
    client.settings.behaviours.removedTemplateFieldStalls &&
    REMOVED_FIELDS.find(({ pattern }) => pattern.test(template));
  if (removed) stop(say.templateFieldRemoved(removed, client));
  // A remote has one line of commits. A commit for another branch is remembered, and reaches no source.
  const isCheckedOut = branch === (ref?.branch ?? (ref ? undefined : 'master'));
  const target = isCheckedOut && Object.keys(files).length > 0 ? session.remote : undefined;
  const commit = digestOf([branch, files], 'sha1');
  if (!target && object.status?.lastPushCommit === commit) return undefined;
  requireWriteAccess(session, identity);
  client.tell('event', `pushes a commit to the branch ${branch}`, session.remote?.name);
  if (target) client.tx.send(remoteAddress(target.name), { type: 'commit', files });
  else if (session.remote?.spec.refs) client.tx.send(remoteAddress(session.remote.name), { type: 'branch', branch });
  return { commit, branch };
});
