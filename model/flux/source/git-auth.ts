import { parseKey } from '../../kubernetes/object.js';
import { parseError, schemeOf } from '../../remotes/address.js';
import type { Identity } from '../../remotes/session.js';
import type { Client } from '../../runtime/client.js';
import { stop, wrapping } from '../common/calls.js';
import { has } from './behaviours.js';
import { cloudIdentity, identityIn, requireIdentityGate } from './credentials.js';
import type { GitSpec } from './git-checkout.js';
import { git, secret as say } from './messages.js';
import { checkProxy, readSecret, refuse, type Secret } from './secret.js';

// Source: source-controller v1.4.1 and v1.9.1, gitrepository_controller.go.

/** What a Git client sends. Source: fluxcd/pkg git/v0.52.0, options.go. */
export function gitIdentity(url: string, secret: Secret | undefined): Identity {
  if (secret?.fitsAnyReader) return secret.identity;
  const scheme = schemeOf(url);
  if (scheme === 'ssh') {
    const key = ['identity', 'known_hosts'].find((each) => !secret?.holds(each));
    return key || !secret ? refuse(say.sshKeyMissing({ key })) : secret.identity;
  }
  if (!secret) return identityIn(url) ?? {};
  if (secret.holds('bearerToken')) return secret.identity;
  if (!secret.holds('password')) return identityIn(url) ?? secret.anonymous('username and password, or bearerToken');
  const hasUser = secret.holds('username') || /^[^/]*\/\/[^/@]+@/.test(url);
  return hasUser ? secret.identity : refuse(say.passwordWithoutUser({ scheme }));
}

function gitHubApp(secret: Secret | undefined): Identity {
  if (!secret) return stop(git.githubAppWithoutSecret({}));
  const hasInstallation = secret.has('githubAppInstallationID') !== secret.has('githubAppInstallationOwner');
  const isApp = secret.has('githubAppID') && secret.has('githubAppPrivateKey') && hasInstallation;
  return isApp || secret.fitsAnyReader ? secret.identity : stop(git.githubAppIncomplete({}));
}

export function authenticate(client: Client, spec: GitSpec): Identity {
  const { secretRef, provider, url = '' } = spec;
  wrapping(client, git.proxyUnusable, {}, () => checkProxy(client, spec.proxySecretRef));
  const invalid = /^(https?|ssh)$/.test(schemeOf(url)) ? parseError(url) : 'not an http, https or ssh URL';
  if (invalid) stop(git.urlInvalid({ url, error: invalid }));
  const names = { namespace: parseKey(client.key).namespace, name: secretRef?.name };
  const secret = secretRef && wrapping(client, git.secretUnreadable, names, () => readSecret(client, secretRef));
  const own = wrapping(client, git.secretUnusable, {}, () => gitIdentity(url, secret));
  if (provider === 'github') return gitHubApp(secret);
  requireIdentityGate(client, spec);
  const cloud = cloudIdentity(spec);
  if (cloud.credential) return cloud;
  const isMisplaced = secret?.holds('githubAppID') && has(client, 'githubAppNeedsProvider');
  return isMisplaced ? stop(git.githubAppWithoutProvider(names, client)) : own;
}
