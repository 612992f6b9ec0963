import { STATUS_CODES } from 'node:http';
import { hostOf, pathOf, schemeOf } from './address.js';
import type { Refusal } from './session.js';

// What each client library makes of a refusal, as its errors appear in public reports on Flux.

const EXPIRED = 'Your authorization token has expired. Reauthenticate and try again.';
const statusLine = (status: number): string => `${status} ${STATUS_CODES[status] ?? ''}`.trim();

function network(refusal: Refusal, url: string): string {
  return refusal.why === 'timeout'
    ? 'context deadline exceeded'
    : `dial tcp ${hostOf(url)}: connect: connection refused`;
}

export const registryUrl = (url: string, resource: string): string =>
  `https://${hostOf(url)}/v2/${pathOf(url)}/${resource}`;

/** go-git. */
export function gitError(refusal: Refusal, url: string): string {
  if (!('status' in refusal)) return network(refusal, url);
  if (refusal.why === 'hostKey') return 'ssh: handshake failed: knownhosts: key mismatch';
  if (schemeOf(url) === 'ssh') {
    return 'ssh: handshake failed: ssh: unable to authenticate, attempted methods [none publickey], no supported methods remain';
  }
  return refusal.status === 403 ? 'authorization failed' : 'authentication required';
}

/** Helm's HTTP getter. */
export function httpError(refusal: Refusal, url: string): string {
  return 'status' in refusal
    ? `failed to fetch ${url} : ${statusLine(refusal.status)}`
    : `Get "${url}": ${network(refusal, url)}`;
}

/** oras-go, under Helm's registry client. */
export function orasError(refusal: Refusal, url: string): string {
  if (!('status' in refusal)) return `Get "${url}": ${network(refusal, url)}`;
  const detail = refusal.status === 401 ? 'unauthorized: authentication required' : `denied: ${EXPIRED}`;
  return `GET "${url}": unexpected status code ${refusal.status}: ${detail}`;
}

export function loginError(refusal: Refusal, url: string): string {
  const endpoint = `https://${hostOf(url)}/v2/`;
  return 'status' in refusal
    ? `login attempt to ${endpoint} failed with status: ${statusLine(refusal.status)}`
    : `Get "${endpoint}": ${network(refusal, url)}`;
}

/** go-containerregistry. */
export function registryError(refusal: Refusal, url: string): string {
  if (!('status' in refusal)) return `Get "https://${hostOf(url)}/v2/": ${network(refusal, url)}`;
  return `GET ${url}: unexpected status code ${statusLine(refusal.status)}${refusal.status === 401 ? '' : `: ${EXPIRED}`}`;
}

/** minio-go. */
export function bucketError(refusal: Refusal, url: string): string {
  if (!('status' in refusal)) return network(refusal, url);
  return refusal.why === 'expired' ? 'The provided token has expired.' : 'Access Denied.';
}
