import { parseKey } from '../../kubernetes/object.js';
import { parseError } from '../../remotes/address.js';
import { requestThroughCache } from '../../remotes/auth-cache.js';
import type { Chart, Content } from '../../remotes/content.js';
import { type Identity, NOT_FOUND, type Refusal, Session } from '../../remotes/session.js';
import { httpError, loginError, orasError, registryUrl } from '../../remotes/wording.js';
import { type Client, fail } from '../../runtime/client.js';
import { rewording, stop, wrapping } from '../common/calls.js';
import type { FetchInput } from '../common/fetch-stages.js';
import { has } from './behaviours.js';
import {
  type ChartSpec,
  chartIn,
  inIndex,
  inRegistry,
  skipsTags,
  versionInIndex,
  versionInRegistry,
} from './chart-build.js';
import { type HelmRepositorySpec, helmIdentity } from './helm-auth.js';
import { helmRepository, chart as say } from './messages.js';
import { remoteTimeout } from './summary.js';
import { requireVerifier } from './verification.js';

// Source: source-controller v0.25.5 and v1.9.1, helmchart_controller.go and internal/helm/chart/builder_remote.go.

/** A chart's version is settled first, and it is downloaded only if that is not the one in storage. */
export type ChartBuild = { readonly name: string; readonly version: string; chart(): Chart };
export type Pull = Omit<FetchInput, 'object'> & { readonly spec: ChartSpec; readonly repository: HelmRepositorySpec };

const SOUNDS_REFUSED = /401|unauthorized|authentication required|tls|unknown certificate authority/;
const CHART_NAME = /^[-a-z0-9]+((\/\.?|\.)[-a-z0-9]+)*\/?\.?$/;

/** A release that does not log in first takes any error with certain words in it for a bad credential. */
function pulling<Value>(client: Client, run: () => Value): Value {
  const isRefused = (message: string): boolean => has(client, 'chartSkipsLogin') && SOUNDS_REFUSED.test(message);
  return rewording(
    (error) => (isRefused(error.message) ? say.unauthorized({ error: error.message }, client) : error),
    run,
  );
}

const notDownloaded = (client: Client, error: string): never => stop(say.downloadFailed({ error }, client));

function open(client: Client, { repository, waited }: Pull, url: string): { session: Session; identity: Identity } {
  const error = parseError(repository.url ?? '');
  if (error) stop(helmRepository.urlInvalid({ error }));
  const identity = helmIdentity(client, repository);
  return { session: new Session(client, url, { timeout: remoteTimeout(repository), waited }), identity };
}

function checkName(client: Client, chart: string): void {
  if (!CHART_NAME.test(chart)) stop(say.referenceInvalid({ error: say.nameInvalid({ chart }) }, client));
}

export const chartUrl = ({ url = '' }: HelmRepositorySpec, { chart }: ChartSpec): string =>
  `${url.replace(/\/+$/, '')}/${chart}`;

export function fromIndex(client: Client, pull: Pull, index: Content): ChartBuild {
  const { chart: name = '' } = pull.spec;
  const { session, identity } = open(client, pull, pull.repository.url ?? '');
  checkName(client, name);
  const version = pulling(client, () =>
    wrapping(client, say.referenceInvalid, {}, () =>
      wrapping(client, say.noVersion, {}, () => versionInIndex(client, index, pull.spec)),
    ),
  );
  if (pull.spec.verify) stop(say.notVerifiable({}));
  const url = `${chartUrl(pull.repository, pull.spec)}-${version}.tgz`;
  const download = (): Chart => {
    const refusal = session.request(`GET ${name}-${version}.tgz`, identity);
    const found = !refusal && chartIn(inIndex(session.remote, name), name, version);
    return found || notDownloaded(client, httpError(refusal ?? NOT_FOUND, url));
  };
  return { name, version, chart: () => pulling(client, download) };
}

/** Helm moved to oras-go v2 in the same release as the controllers began to share their readers of Secrets. */
const refusedBy = ({ client, url }: Session, refusal: Refusal, resource: string): string =>
  orasError(refusal, registryUrl(url, resource), has(client, 'sharedSecretReaders'));

function resolveTag(session: Session, { spec, sharesAuthCache }: Pull, identity: Identity): string {
  const { client, url, remote } = session;
  if (!skipsTags(client, spec)) {
    const refused = sharesAuthCache
      ? requestThroughCache(session, 'GET tags/list', identity)
      : session.request('GET tags/list', identity);
    const refusal = refused ?? (inRegistry(remote, url) ? undefined : NOT_FOUND);
    const error = refusal && refusedBy(session, refusal, 'tags/list');
    if (error) fail({ message: say.tagsUnavailable({ chart: spec.chart, url, error }, client) });
  }
  return versionInRegistry(client, remote, url, spec);
}

export function fromRegistry(client: Client, pull: Pull): ChartBuild {
  const { chart: name = '', verify } = pull.spec;
  const url = chartUrl(pull.repository, pull.spec);
  const { session, identity } = open(client, pull, url);
  if (!url.startsWith('oci://'))
    stop(say.registryUrlInvalid({ url: `${pull.repository.url?.replace(/\/+$/, '')}/` }, client));
  if (verify) requireVerifier(client, verify, parseKey(client.key).name, true);
  const refused = identity.credential && !has(client, 'chartSkipsLogin') && session.request('login', identity);
  if (refused) stop(say.loginFailed({ error: loginError(refused, url) }, client));
  checkName(client, name);
  const version = pulling(client, () =>
    wrapping(client, say.tagListFailed, {}, () =>
      wrapping(client, say.noVersion, {}, () => resolveTag(session, pull, identity)),
    ),
  );
  const download = (): Chart => {
    const refusal = session.request(`GET manifests/${version}`, identity);
    const found = !refusal && chartIn(inRegistry(session.remote, url), name, version);
    const missing = `${url.slice('oci://'.length)}:${version}: not found`;
    const error = refusal ? refusedBy(session, refusal, `manifests/${version}`) : missing;
    return found || notDownloaded(client, say.notPulled({ url: `${url}:${version}`, error }, client));
  };
  return { name, version, chart: () => pulling(client, download) };
}
