import { posix } from 'node:path';
import { pathOf, schemeOf } from '../../remotes/address.js';
import { type Content, digestOf } from '../../remotes/content.js';
import { chartAt, chartTagged, commitTagged, tagNames } from '../../remotes/holdings.js';
import type { Remote } from '../../remotes/remote.js';
import { type Identity, Session } from '../../remotes/session.js';
import { highestMatching, isRange, parseVersion, someVersionIn } from '../../remotes/versions.js';
import { registryError, registryUrl } from '../../remotes/wording.js';
import { type Client, fail } from '../../runtime/client.js';
import type { World } from '../../runtime/definition.js';
import { stop, wrapping } from '../common/calls.js';
import { type FetchInput, met } from '../common/fetch-stages.js';
import { goRegExp } from '../image/select-tag.js';
import { fluxGroupKind } from '../kinds.js';
import { newArtifact } from './artifact.js';
import { has } from './behaviours.js';
import { type AuthSpec, cloudIdentity, registryIdentity, requireIdentityGate } from './credentials.js';
import { common, oci } from './messages.js';
import { type Fetched, sourceChart, unlessStored } from './source-chart.js';
import { sourceController } from './source-controller.js';
import { remoteTimeout } from './summary.js';
import { withoutIgnored } from './tree.js';

// Source: source-controller v1.9.1, ocirepository_controller.go.

export type OciSpec = AuthSpec & {
  readonly url?: string;
  readonly ref?: { readonly [field in 'tag' | 'semver' | 'semverFilter' | 'digest']?: string };
  readonly ignore?: string;
};

function tagsAt(remote: Remote, url: string): string[] {
  const versions = chartAt(remote.charts, pathOf(url));
  return versions ? Object.keys(versions) : tagNames(remote);
}

export function resolveTag(remote: Remote | undefined, { ref = {}, url = '' }: OciSpec): string {
  const { semver, semverFilter = '' } = ref;
  if (!semver) return ref.tag ?? 'latest';
  if (!isRange(semver)) fail({ message: oci.rangeInvalid({ range: semver }) });
  const admitted = remote && tagsAt(remote, url).filter((tag) => goRegExp(semverFilter)?.test(tag));
  const tag = admitted ? highestMatching(admitted, semver) : someVersionIn(semver);
  return tag ?? fail({ message: common.noTagInRange({ range: semver }) });
}

/** What a tag holds. Digests are not known ahead of time, so a pinned one stands for what was pushed first. */
export function pull(
  world: World,
  remote: Remote | undefined,
  spec: OciSpec,
  tag: string,
): { id: string; content: Content } {
  const { url = '', ref, ignore } = spec;
  if (!remote) {
    const chart = { name: posix.basename(url), version: parseVersion(tag) ? tag : '1.0.0', manifests: [] };
    return { id: digestOf([url, tag]), content: { files: {}, chart, assumed: true } };
  }
  const versions = chartAt(remote.spec.charts, pathOf(url));
  const chart = chartTagged(remote, url, (ref?.digest && Object.keys(versions ?? {})[0]) || tag);
  if (chart) return { id: digestOf(chart), content: { files: {}, chart } };
  const first = { id: '', files: remote.spec.files ?? {} };
  const isChartsOnly = Object.keys(remote.charts).length > 0 && !remote.spec.files;
  const commit = isChartsOnly ? undefined : ref?.digest ? first : commitTagged(world, remote, tag);
  if (!commit) fail({ message: oci.tagNotFound({ url: registryUrl(url, `manifests/${tag}`) }) });
  return { id: digestOf([commit.id, tag]), content: { files: withoutIgnored(commit.files, ignore) } };
}

function authenticate({ client, remote }: Session, spec: OciSpec): Identity {
  const own = wrapping(client, oci.secretUnreadable, {}, () => registryIdentity(client, spec, remote?.name));
  if (!own) requireIdentityGate(client, spec);
  return own ?? cloudIdentity(spec);
}

function urlError(url: string): string | undefined {
  if (schemeOf(url) !== 'oci' || pathOf(url) === '') return "URL must be in format 'oci://<domain>/<org>/<repo>'";
  const tag = pathOf(url).split(':')[1];
  return tag && `URL must not contain a tag; remove ':${tag}'`;
}

function fetch({ object, waited }: FetchInput, client: Client): Fetched {
  const spec: OciSpec = object.spec ?? {};
  const { url = '', ref = {} } = spec;
  const session = new Session(client, url, { timeout: remoteTimeout(spec), waited });
  const identity = authenticate(session, spec);
  const invalid = urlError(url);
  if (invalid) stop(oci.urlInvalid({ url, error: invalid }));
  const get = (resource: string): void => {
    const refusal = session.request(`GET ${resource}`, identity);
    if (refusal) fail({ message: registryError(refusal, registryUrl(url, resource)) });
  };
  const tag = wrapping(client, oci.tagUnresolved, { url }, () => {
    if (ref.digest) return ref.digest;
    if (ref.semver) get('tags/list');
    return resolveTag(session.remote, spec);
  });
  const { id, content } = wrapping(client, oci.pullFailed, {}, () => {
    get(`manifests/${tag}`);
    return pull(client.world, session.remote, spec, tag);
  });
  const revision = ref.digest ?? (has(client, 'revisionNamesAlgorithm') ? `${tag}@sha256:${id}` : `${tag}/${id}`);
  const artifact = newArtifact(object, revision, `sha256:${id}.tar.gz`, digestOf([id, spec.ignore ?? '']));
  return unlessStored(object, { artifact, content, text: oci.stored({ revision }) });
}

const work = sourceChart(fetch, {
  authenticating: {
    always: [
      { guard: met(oci.secretUnreadable), target: 'Generic' },
      { guard: met(common.identityGateOff), target: 'Stalling' },
      { target: 'resolvingTag' },
    ],
  },
  resolvingTag: {
    always: [
      { guard: met(oci.urlInvalid), target: 'Stalling' },
      { guard: met(oci.tagUnresolved), target: 'Generic' },
      { target: 'pulling' },
    ],
  },
  pulling: { always: [{ guard: met(oci.pullFailed), target: 'Generic' }, { target: 'fetched' }] },
});

export const ociRepositories = sourceController({ name: 'ocirepository', kind: fluxGroupKind('OCIRepository'), work });
