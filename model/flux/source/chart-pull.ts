import { requestThroughCache } from '../../remotes/auth-cache.js';
import type { Chart, Content } from '../../remotes/content.js';
import { type Identity, Session } from '../../remotes/session.js';
import { parseVersion } from '../../remotes/versions.js';
import { httpError, loginError, orasError, registryUrl } from '../../remotes/wording.js';
import { type Client, fail } from '../../runtime/client.js';
import { has } from './behaviours.js';
import { type ChartSpec, chartIn, versionInIndex, versionInRegistry } from './chart-build.js';
import { type HelmRepositorySpec, helmIdentity } from './helm-access.js';
import { type Problem, restating, stop } from './problem.js';
import { timeoutOf } from './summary.js';

// Source: source-controller v0.25.5 and v1.9.1, helmchart_controller.go and internal/helm/chart/builder_remote.go.

/** A chart's version is settled first, and it is downloaded only if that is not the one in storage. */
export type Build = { readonly name: string; readonly version: string; chart(): Chart };
export type Pull = { readonly spec: ChartSpec; readonly repository: HelmRepositorySpec; readonly waited?: boolean };

const NO_VERSION = 'failed to get chart version for remote reference';
const NO_DOWNLOAD = 'failed to download chart for remote reference';

function pullError(client: Client, message: string): Problem {
  if (!has(client, 'sourceRewrite')) return { reason: 'ChartPullFailed', message: `chart pull error: ${message}` };
  if (has(client, 'chartSkipsLogin') && message.includes('401')) {
    const refused = `failed to authenticate with the Helm repository: chart pull error: ${message}`;
    return { reason: 'AuthenticationFailed', message: refused };
  }
  return { reason: 'ChartPullError', message: `chart pull error: ${message}` };
}

export function referenceError(client: Client, message: string): Problem {
  if (!has(client, 'sourceRewrite')) return pullError(client, message);
  return { reason: 'InvalidChartReference', message: `invalid chart reference: ${message}`, retry: 'stall' };
}

function open(client: Client, { repository, waited }: Pull, url: string): { session: Session; identity: Identity } {
  const identity = helmIdentity(client, repository, repository.secretRef?.name ?? '');
  return { session: new Session(client, url, { timeout: timeoutOf(repository), waited }), identity };
}

export const chartUrl = ({ url = '' }: HelmRepositorySpec, { chart }: ChartSpec): string =>
  `${url.replace(/\/+$/, '')}/${chart}`;

export function fromIndex(client: Client, pull: Pull, index: Content): Build {
  const { chart: name = '' } = pull.spec;
  const { session, identity } = open(client, pull, pull.repository.url ?? '');
  const version = restating(
    ({ message }) => referenceError(client, `${NO_VERSION}: ${message}`),
    () => versionInIndex(index, pull.spec),
  );
  const chart = (): Chart => {
    const refusal = session.request(`GET ${name}-${version}.tgz`, identity);
    const found = refusal ? undefined : chartIn(session.remote, name, version);
    const error = httpError(
      refusal ?? { why: 'denied', status: 404 },
      `${chartUrl(pull.repository, pull.spec)}-${version}.tgz`,
    );
    return found ?? stop(pullError(client, `${NO_DOWNLOAD}: ${error}`));
  };
  return { name, version, chart };
}

function resolveTag(session: Session, spec: ChartSpec, identity: Identity): string {
  const { client, url, remote } = session;
  if (spec.version && parseVersion(spec.version) && has(client, 'exactVersionSkipsTags')) return spec.version;
  const refusal = has(client, 'sharedRegistryAuthCache')
    ? requestThroughCache(session, 'GET tags/list', identity)
    : session.request('GET tags/list', identity);
  if (refusal) fail({ message: orasError(refusal, registryUrl(url, 'tags/list')) });
  return versionInRegistry(remote, spec);
}

export function fromRegistry(client: Client, pull: Pull): Build {
  const { chart: name = '' } = pull.spec;
  const url = chartUrl(pull.repository, pull.spec);
  if (!url.startsWith('oci://')) {
    const message = `failed to construct Helm client: invalid OCI registry URL: ${pull.repository.url}`;
    stop({ reason: 'Failed', message, retry: 'stall' });
  }
  const { session, identity } = open(client, pull, url);
  const refused = identity.credential && !has(client, 'chartSkipsLogin') && session.request('login', identity);
  if (refused)
    stop({ reason: 'AuthenticationFailed', message: `failed to login to OCI registry: ${loginError(refused, url)}` });
  const restate = has(client, 'failedTagListStalls') ? referenceError : pullError;
  const version = restating(
    ({ message }) => restate(client, `${NO_VERSION}: ${message}`),
    () => resolveTag(session, pull.spec, identity),
  );
  const chart = (): Chart => {
    const refusal = session.request(`GET manifests/${version}`, identity);
    const found = refusal ? undefined : chartIn(session.remote, name, version);
    const error = refusal
      ? orasError(refusal, registryUrl(url, `manifests/${version}`))
      : `${url.slice('oci://'.length)}:${version}: not found`;
    return found ?? stop(pullError(client, `${NO_DOWNLOAD}: ${error}`));
  };
  return { name: name.slice(name.lastIndexOf('/') + 1), version, chart };
}
