import { hostOf } from '../../remotes/address.js';
import { hostIn } from '../../remotes/docker-config.js';
import { compilePattern } from '../../remotes/go-regexp.js';
import { tagNames } from '../../remotes/holdings.js';
import { canonicalName, parseReference } from '../../remotes/image-name.js';
import type { Remote } from '../../remotes/remote.js';
import type { Identity, Session } from '../../remotes/session.js';
import { registryError, TAG_LIST } from '../../remotes/wording.js';
import type { Client } from '../../runtime/client.js';
import type { Settings } from '../../runtime/definition.js';
import { rewording, stop, wrapping } from '../common/calls.js';
import { flagValue } from '../common/process-settings.js';
import { type AuthSpec, cloudIdentity } from '../source/credentials.js';
import { accountSecrets, keychainIdentity } from '../source/pull-secrets.js';
import { checkCertificates, checkProxy, DOCKER_CONFIG, readSecret, refuse, type Secret } from '../source/secret.js';
import { has } from './behaviours.js';
import { beforeImageRewrite } from './image-controller.js';
import { repository as say } from './messages.js';
import type { Tags } from './tag-database.js';

// Source: image-reflector-controller v0.19.3 and v1.2.0, imagerepository_controller.go and internal/registry.

export type ImageSpec = AuthSpec & { readonly image?: string; readonly exclusionList?: readonly string[] };

const CLOUD_REGISTRIES = [
  { provider: 'aws', name: 'ECR', flag: 'aws-autologin-for-ecr', host: /\.dkr\.ecr\./ },
  { provider: 'gcp', name: 'GCR', flag: 'gcp-autologin-for-gcr', host: /(^|\.)gcr\.io$|-docker\.pkg\.dev$/ },
  { provider: 'azure', name: 'ACR', flag: 'azure-autologin-for-acr', host: /\.azurecr\.(io|cn|de|us)$/ },
];

/** A flag that keeps the controller from starting. */
export const removedFlag = (settings: Settings): string | undefined =>
  has({ settings }, 'autoLoginFlagsRemoved')
    ? CLOUD_REGISTRIES.find(({ flag }) => flag in settings.flags)?.flag
    : undefined;

export function checkImageName(client: Client, image: string): void {
  const scheme = /^(.*?):\/\//.exec(image)?.[1];
  if (scheme !== undefined) stop(say.imageHasScheme({ image, scheme }, client));
  const { tag } = parseReference(image) ?? stop(say.imageMalformed({ image }));
  if (tag) stop(say.imageHasTag({ image, tag }, client));
}

function autoLogin(client: Client, image: string): Identity {
  const cloud = CLOUD_REGISTRIES.find(({ host }) => host.test(hostOf(image)));
  if (!cloud) return {};
  if (flagValue(client.settings, cloud.flag) === 'true') {
    if (has(client, 'autoLoginFlags') && !has(client, 'autoLoginFlagsIgnored')) return cloudIdentity(cloud);
    client.cause(`This release does not act on --${cloud.flag}; it needs spec.provider: ${cloud.provider}.`);
  } else if (has(client, 'cloudHostNeedsAutoLogin')) {
    stop(say.autoLoginOff({ cloud: cloud.name }, client));
  }
  return {};
}

/** Source: image-reflector-controller v0.33.0, internal/secret/secret.go. */
function ownIdentity({ client, url }: Session, secret: Secret): Identity {
  if (secret.fitsAnyReader) return secret.identity;
  const { type, docker } = secret.outline;
  const host = hostIn(canonicalName(url));
  if (type !== DOCKER_CONFIG) refuse(say.secretTypeUnknown({ type }, client));
  if (docker && 'error' in docker) return refuse(docker.error);
  const isListed = docker?.registries.map(hostIn).includes(host) ?? true;
  return isListed ? secret.identity : refuse(say.noAuthForRegistry({ host, path: secret.path }, client));
}

/** Until Flux 2.7 a Secret comes before any cloud login, which is why a leftover secretRef hurts. */
function identityFor(session: Session, spec: ImageSpec, namespace?: string): Identity {
  const { client, url } = session;
  const { secretRef, certSecretRef, serviceAccountName } = spec;
  const cloud = beforeImageRewrite(client) ? {} : cloudIdentity(spec);
  const usesKeychain = has(client, 'providerBeforeSecret');
  checkProxy(client, spec.proxySecretRef, namespace);
  if (certSecretRef) checkCertificates(client, readSecret(client, certSecretRef, namespace));
  if (cloud.credential && usesKeychain) return cloud;
  const named = secretRef ? [readSecret(client, secretRef, namespace)] : [];
  const own = named[0] && !usesKeychain ? ownIdentity(session, named[0]) : undefined;
  const pulling = keychainIdentity(session, [...named, ...accountSecrets(client, serviceAccountName, namespace)]);
  return own ?? (cloud.credential ? cloud : (pulling ?? autoLogin(client, url)));
}

export const authenticate = (session: Session, spec: ImageSpec, namespace?: string): Identity =>
  rewording(
    (error) => ('name' in error ? error : say.secretUnreadable({ error: error.message }, session.client)),
    () => identityFor(session, spec, namespace),
  );

const SIGNATURES = '^.*\\.sig$';

export const exclusionsOf = ({ exclusionList }: ImageSpec): readonly string[] =>
  exclusionList?.length ? exclusionList : [SIGNATURES];

function excludedBy(pattern: string): (tag: string) => boolean {
  // Nearly every repository has only the default, which is not worth loading the library for.
  if (pattern === SIGNATURES) return (tag) => tag.endsWith('.sig');
  const compiled = compilePattern(pattern);
  if ('error' in compiled) return refuse(say.exclusionInvalid({ pattern, error: compiled.error }));
  return (tag) => compiled.matcher(tag).find();
}

export function tagsAt(remote: Remote | undefined, spec: ImageSpec): Tags {
  const exclusions = exclusionsOf(spec).map((pattern) => excludedBy(String(pattern)));
  const isKept = (tag: string): boolean => !exclusions.some((excludes) => excludes(tag));
  return remote ? tagNames(remote).filter(isKept).sort() : 'assumed';
}

export function listTags(session: Session, spec: ImageSpec, identity: Identity): Tags {
  return wrapping(session.client, say.scanFailed, {}, () => {
    const refusal = session.request('GET tags/list', identity);
    if (refusal) refuse(registryError(refusal, canonicalName(session.url), TAG_LIST, spec.insecure));
    session.assumeSameRepository();
    return tagsAt(session.remote, spec);
  });
}
