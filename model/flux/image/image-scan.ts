import { hostOf } from '../../remotes/address.js';
import { tagNames } from '../../remotes/holdings.js';
import type { Remote } from '../../remotes/remote.js';
import type { Identity, Session } from '../../remotes/session.js';
import { registryError, registryUrl } from '../../remotes/wording.js';
import type { Client } from '../../runtime/client.js';
import type { Settings } from '../../runtime/definition.js';
import { stop, wrapping } from '../common/calls.js';
import { flagValue } from '../common/process-settings.js';
import { type AuthSpec, cloudIdentity, registryIdentity } from '../source/credentials.js';
import { has } from './behaviours.js';
import { beforeImageRewrite } from './image-controller.js';
import { repository as say } from './messages.js';
import { goRegExp } from './select-tag.js';
import { canonicalName, type Tags } from './tag-database.js';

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

export function checkImageName(image: string): void {
  const scheme = /^(.*?):\/\//.exec(image)?.[1];
  const tag = /:([^/]*)$/.exec(image)?.[1];
  if (scheme) stop(say.imageHasScheme({ scheme }));
  if (tag) stop(say.imageHasTag({ tag }));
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

/** A Secret comes before any cloud login, which is why a leftover secretRef hurts. */
export function authenticate({ client, remote, url }: Session, spec: ImageSpec): Identity {
  const own = wrapping(client, say.secretUnreadable, {}, () => registryIdentity(client, spec, remote?.name));
  const cloud = beforeImageRewrite(client) ? {} : cloudIdentity(spec);
  return own ?? (cloud.credential ? cloud : autoLogin(client, url));
}

export function tagsAt(remote: Remote | undefined, { exclusionList }: ImageSpec): Tags {
  const excluded = (exclusionList?.length ? exclusionList : ['^.*\\.sig$']).map((pattern) => goRegExp(String(pattern)));
  const isKept = (tag: string): boolean => !excluded.some((pattern) => pattern?.test(tag));
  return remote ? tagNames(remote).filter(isKept).sort() : 'assumed';
}

export function listTags(session: Session, spec: ImageSpec, identity: Identity): Tags {
  const refusal = session.request('GET tags/list', identity);
  if (!refusal) return tagsAt(session.remote, spec);
  const error = registryError(refusal, registryUrl(canonicalName(session.url), 'tags/list'));
  return stop(say.scanFailed({ error }, session.client));
}
