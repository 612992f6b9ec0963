import type { JsonObject } from '../../../src/engine/json.js';
import { type KubeObject, parseKey } from '../../kubernetes/object.js';
import { digestOf } from '../../remotes/content.js';
import { commitTagged } from '../../remotes/holdings.js';
import { canonicalName } from '../../remotes/image-name.js';
import { Session } from '../../remotes/session.js';
import { registryError } from '../../remotes/wording.js';
import type { Client } from '../../runtime/client.js';
import { rewording } from '../common/calls.js';
import type { FetchInput } from '../common/fetch-stages.js';
import type { FilledMessage, InRelease } from '../common/messages.js';
import { refuse } from '../source/secret.js';
import { remoteTimeout } from '../source/summary.js';
import { has } from './behaviours.js';
import type { ReflectorError } from './image-controller.js';
import { authenticate, type ImageSpec } from './image-scan.js';
import { policy as say } from './messages.js';
import { repositoryKey } from './policy-index.js';

// Source: image-reflector-controller v0.33.0 and v1.2.0, imagepolicy_controller.go.

export type ImageRef = { readonly name: string; readonly tag: string; readonly digest?: string };

const written = ({ name, tag, digest }: ImageRef): string => `${name}:${tag}${digest ? `@${digest}` : ''}`;

/** A reference from the status, in the form of either version of the kind. */
function refIn({ status }: KubeObject, field: string, olderField: string): ImageRef | undefined {
  const [, name, tag] = /^(.*):(.*)$/.exec(String(status?.[olderField] ?? '')) ?? [];
  return (status?.[field] as ImageRef | undefined) ?? (name && tag ? { name, tag } : undefined);
}

const latestOf = (policy: KubeObject): ImageRef | undefined => refIn(policy, 'latestRef', 'latestImage');

export const reflectsDigest = ({ spec }: KubeObject): boolean =>
  spec?.digestReflectionPolicy === 'Always' || spec?.digestReflectionPolicy === 'IfNotPresent';

/** Asks the registry, with the repository's credentials, unless the digest of that tag may be kept. */
export function withDigest(client: Client, { object, waited }: FetchInput, spec: ImageSpec, ref: ImageRef): ImageRef {
  const { name: image, tag } = ref;
  const last = latestOf(object);
  if (object.spec?.digestReflectionPolicy !== 'Always' && last?.digest && last.name === image && last.tag === tag) {
    return last;
  }
  const session = new Session(client, image, { timeout: remoteTimeout(spec), waited });
  rewording(
    ({ message: error }): ReflectorError => ({
      ...say.digestUnavailable({ image, tag, error }, client),
      unreported: true,
    }),
    () => {
      const identity = authenticate(session, spec, parseKey(repositoryKey(object)).namespace);
      const refusal = session.request(`HEAD manifests/${tag}`, identity);
      const error = refusal && registryError(refusal, canonicalName(image), `manifests/${tag}`, spec.insecure);
      if (error) refuse(say.descriptorUnavailable({ image, tag, error }, client));
    },
  );
  const pushed = session.remote && commitTagged(client.world, session.remote, tag);
  return { ...ref, digest: `sha256:${digestOf([image, tag, pushed?.id ?? ''])}` };
}

/** The model has one version of the kind, so it fills in the latest image in the fields of both. */
export function reported(
  at: InRelease,
  policy: KubeObject,
  ref: ImageRef,
): { status: JsonObject; text: FilledMessage } {
  const last = latestOf(policy);
  const isSame = last && written(last) === written(ref);
  const previous = isSame ? refIn(policy, 'observedPreviousRef', 'observedPreviousImage') : last;
  const keepsRefs = has(at, 'policyChecksRepository');
  const history = keepsRefs
    ? { observedPreviousRef: previous }
    : { observedPreviousImage: previous && written(previous) };
  const values = {
    image: ref.name,
    tag: ref.tag,
    digest: ref.digest ? say.withDigest({ digest: ref.digest }, at) : '',
  };
  return {
    status: { latestImage: `${ref.name}:${ref.tag}`, latestRef: ref, ...(has(at, 'imageRewrite') && history) },
    text:
      previous && (keepsRefs || previous.tag !== ref.tag)
        ? say.updated({ ...values, previous: written(previous), previousTag: previous.tag }, at)
        : say.resolved(values, at),
  };
}
