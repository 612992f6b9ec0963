import { requestThroughCache } from '../../remotes/auth-cache.js';
import type { Chart, Content } from '../../remotes/content.js';
import { type Identity, Session } from '../../remotes/session.js';
import { parseVersion } from '../../remotes/versions.js';
import { httpError, loginError, orasError, registryUrl } from '../../remotes/wording.js';
import { type Client, fail } from '../../runtime/client.js';
import { type ReconcileError, rewording, stop, wrapping } from '../common/calls.js';
import type { FetchInput } from '../common/fetch-stages.js';
import { has } from './behaviours.js';
import { type ChartSpec, chartIn, versionInIndex, versionInRegistry } from './chart-build.js';
import { type HelmRepositorySpec, helmIdentity } from './helm-repository.js';
import { chart as say } from './messages.js';
import { remoteTimeout } from './summary.js';

// Source: source-controller v0.25.5 and v1.9.1, helmchart_controller.go and internal/helm/chart/builder_remote.go.

/** A chart's version is settled first, and it is downloaded only if that is not the one in storage. */
export type ChartBuild = { readonly name: string; readonly version: string; chart(): Chart };
export type Pull = Omit<FetchInput, 'object'> & { readonly spec: ChartSpec; readonly repository: HelmRepositorySpec };

/** A release that does not log in first learns of a bad credential from the pull's error. */
function pullError(client: Client, error: ReconcileError): ReconcileError {
  const isRefused =
    has(client, 'chartSkipsLogin') && error.reason === 'ChartPullError' && error.message.includes('401');
  return isRefused ? say.unauthorized({ error: error.message }, client) : error;
}

const notDownloaded = (client: Client, error: string): never =>
  stop(pullError(client, say.downloadFailed({ error }, client)));

function open(client: Client, { repository, waited }: Pull, url: string): { session: Session; identity: Identity } {
  const identity = helmIdentity(client, repository, repository.secretRef?.name ?? '');
  return { session: new Session(client, url, { timeout: remoteTimeout(repository), waited }), identity };
}

export const chartUrl = ({ url = '' }: HelmRepositorySpec, { chart }: ChartSpec): string =>
  `${url.replace(/\/+$/, '')}/${chart}`;

export function fromIndex(client: Client, pull: Pull, index: Content): ChartBuild {
  const { chart: name = '' } = pull.spec;
  const { session, identity } = open(client, pull, pull.repository.url ?? '');
  const version = wrapping(client, say.referenceInvalid, {}, () =>
    wrapping(client, say.noVersion, {}, () => versionInIndex(index, pull.spec)),
  );
  const url = `${chartUrl(pull.repository, pull.spec)}-${version}.tgz`;
  const chart = (): Chart => {
    const refusal = session.request(`GET ${name}-${version}.tgz`, identity);
    const found = !refusal && chartIn(session.remote, name, version);
    return found || notDownloaded(client, httpError(refusal ?? { why: 'denied', status: 404 }, url));
  };
  return { name, version, chart };
}

function resolveTag(session: Session, { spec, sharesAuthCache }: Pull, identity: Identity): string {
  const { client, url, remote } = session;
  if (spec.version && parseVersion(spec.version) && has(client, 'exactVersionSkipsTags')) return spec.version;
  const refusal = sharesAuthCache
    ? requestThroughCache(session, 'GET tags/list', identity)
    : session.request('GET tags/list', identity);
  if (refusal) fail({ message: orasError(refusal, registryUrl(url, 'tags/list')) });
  return versionInRegistry(remote, spec);
}

export function fromRegistry(client: Client, pull: Pull): ChartBuild {
  const { chart: name = '' } = pull.spec;
  const url = chartUrl(pull.repository, pull.spec);
  if (!url.startsWith('oci://')) stop(say.registryUrlInvalid({ url: pull.repository.url }, client));
  const { session, identity } = open(client, pull, url);
  const refused = identity.credential && !has(client, 'chartSkipsLogin') && session.request('login', identity);
  if (refused) stop(say.loginFailed({ error: loginError(refused, url) }, client));
  const version = rewording(
    ({ message }) => pullError(client, say.tagListFailed({ error: say.noVersion({ error: message }) }, client)),
    () => resolveTag(session, pull, identity),
  );
  const chart = (): Chart => {
    const refusal = session.request(`GET manifests/${version}`, identity);
    if (refusal) notDownloaded(client, orasError(refusal, registryUrl(url, `manifests/${version}`)));
    const missing = `${url.slice('oci://'.length)}:${version}: not found`;
    return chartIn(session.remote, name, version) ?? notDownloaded(client, missing);
  };
  return { name: name.slice(name.lastIndexOf('/') + 1), version, chart };
}
