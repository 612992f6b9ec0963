import { hostOf, pathOf, schemeOf } from './address.js';
import type { Refusal } from './session.js';

// What each client library makes of a refusal, as its errors appear in public reports on Flux.

const EXPIRED = 'Your authorization token has expired. Reauthenticate and try again.';
const ORAS_DETAILS: Readonly<Record<number, string>> = {
  401: 'unauthorized: authentication required',
  404: 'name unknown: repository name not known to registry',
};
/** Node's HTTP module is slow to load, and most runs meet no refusal. */
const statusText = (status: number): string | undefined => process.getBuiltinModule('node:http').STATUS_CODES[status];
const statusLine = (status: number): string => `${status} ${statusText(status) ?? ''}`.trim();

function network(refusal: Refusal, url: string): string {
  return refusal.why === 'timeout'
    ? 'context deadline exceeded'
    : `dial tcp ${hostOf(url)}: connect: connection refused`;
}

export const registryUrl = (url: string, resource: string): string =>
  `https://${hostOf(url)}/v2/${pathOf(url)}/${resource}`;

/** go-git, which from v5.13 on quotes the body of the answer. */
export function gitError(refusal: Refusal, url: string, quotesBody: boolean): string {
  if (!('status' in refusal)) {
    const request =
      schemeOf(url) === 'ssh' ? '' : `Get "${url.replace(/\/+$/, '')}/info/refs?service=git-upload-pack": `;
    return request + network(refusal, url);
  }
  if (refusal.why === 'hostKey') return 'ssh: handshake failed: knownhosts: key mismatch';
  if (schemeOf(url) === 'ssh') {
    return 'ssh: handshake failed: ssh: unable to authenticate, attempted methods [none publickey], no supported methods remain';
  }
  const error = refusal.status === 403 ? 'authorization failed' : 'authentication required';
  return quotesBody ? `${error}: ${statusText(refusal.status)}` : error;
}

/** Helm's HTTP getter. */
export function httpError(refusal: Refusal, url: string): string {
  return 'status' in refusal
    ? `failed to fetch ${url} : ${statusLine(refusal.status)}`
    : `Get "${url}": ${network(refusal, url)}`;
}

/** oras-go, under Helm's registry client, which moved to v2 in Helm 3.18. */
export function orasError(refusal: Refusal, url: string, isV2: boolean): string {
  if (!('status' in refusal)) return `Get "${url}": ${network(refusal, url)}`;
  const detail = ORAS_DETAILS[refusal.status] ?? `denied: ${EXPIRED}`;
  return `GET "${url}": ${isV2 ? 'response' : 'unexpected'} status code ${refusal.status}: ${detail}`;
}

export function loginError(refusal: Refusal, url: string): string {
  const endpoint = `https://${hostOf(url)}/v2/`;
  return 'status' in refusal
    ? `login attempt to ${endpoint} failed with status: ${statusLine(refusal.status)}`
    : `Get "${endpoint}": ${network(refusal, url)}`;
}

export const TAG_LIST = 'tags/list?n=1000';

/** go-containerregistry. It tries plain HTTP too if it may, which for a local or private address it always does. */
export function registryError(refusal: Refusal, repository: string, resource: string, insecure = false): string {
  const host = hostOf(repository);
  if (!('status' in refusal)) {
    const isLocal = /^(localhost:|127\.0\.0\.1|10\.\d|192\.168\.|172\.(1[6-9]|2\d|3[01])\.)|\.localhost(:|$)/.test(
      host,
    );
    const schemes = insecure || isLocal ? ['https', 'http'] : ['https'];
    return schemes.map((scheme) => `Get "${scheme}://${host}/v2/": ${network(refusal, repository)}`).join('; ');
  }
  const request = `GET ${registryUrl(repository, resource)}`;
  // Most registries answer with an error in JSON, and ECR with plain text.
  if (refusal.why === 'denied' && !host.includes('.dkr.ecr.'))
    return `${request}: UNAUTHORIZED: authentication required`;
  return `${request}: unexpected status code ${statusLine(refusal.status)}${refusal.status === 401 ? '' : `: ${EXPIRED}`}`;
}

/** minio-go. */
export function bucketError(refusal: Refusal, url: string): string {
  if (!('status' in refusal)) return network(refusal, url);
  return refusal.why === 'expired' ? 'The provided token has expired.' : 'Access Denied.';
}
