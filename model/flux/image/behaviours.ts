import type { InRelease } from '../common/messages.js';
import type { BehaviourTable } from '../common/process-settings.js';
import type { ReconcileContext } from '../common/reconcile.js';
import {
  looseVersions,
  priorityQueue,
  quotedConstraint,
  retryDelayFlags,
  secretsFromInformer,
  sharedSecretReaders,
} from '../common/shared-behaviours.js';

const irc = (version: string, file: string): string => `image-reflector-controller ${version} ${file}`;
const OLD_POLICY = 'controllers/imagepolicy_controller.go';
const OLD_REPOSITORY = 'controllers/imagerepository_controller.go';
const POLICY = 'internal/controller/imagepolicy_controller.go';

export const BEHAVIOURS = {
  imageFinalizers: {
    from: '0.31.2',
    source: irc('v0.19.2', OLD_REPOSITORY),
    about: 'ImageRepositories and ImagePolicies have a finalizer.',
  },
  imageRewrite: {
    from: '0.40.0',
    source: irc('v0.25.0', OLD_REPOSITORY),
    about: 'Invalid specs stall, a policy retries if it cannot read its repository, and spec.provider exists.',
  },
  retryDelayFlags: retryDelayFlags('0.32.0', irc('v0.20.0', 'main.go')),
  priorityQueue,
  cachesSecrets: secretsFromInformer('0.39.0', irc('v0.24.0', 'main.go')),
  policyWatchIgnoresNamespace: {
    until: '0.22.1',
    source: irc('v0.13.0', OLD_POLICY),
    about: 'An ImageRepository wakes only the policies in its own namespace.',
  },
  policyWatchNeedsNamespace: {
    from: '0.22.1',
    until: '0.23.0',
    source: irc('v0.13.1', OLD_POLICY),
    about: 'An ImageRepository wakes only the policies that spell out its namespace.',
  },
  policyWakesOnlyForNewTags: {
    from: '2.7.0',
    source: irc('v1.0.0', POLICY),
    about: 'A scan wakes the policies only if the checksum of the tags has changed.',
  },
  emptyDatabaseIsSkipped: {
    from: '0.32.0',
    until: '0.40.0',
    source: irc('v0.20.0', OLD_POLICY),
    about: 'A policy that finds no tags in the database keeps its status.',
  },
  emptyDatabaseIsNotRetried: {
    from: '2.6.1',
    until: '2.7.3',
    source: irc('v0.35.1', POLICY),
    about: 'A policy that finds no tags in the database fails, and waits to be woken.',
  },
  emptyDatabaseIsPolled: {
    from: '2.7.3',
    source: irc('v1.0.3', POLICY),
    about: 'A policy that finds no tags in the database looks again after --requeue-dependency.',
  },
  autoLoginFlags: {
    from: '0.19.0',
    until: '2.7.0',
    source: irc('v0.13.0', OLD_REPOSITORY),
    about: "Flags such as --aws-autologin-for-ecr log in with the pod's cloud identity.",
  },
  autoLoginFlagsRemoved: {
    from: '2.7.0',
    source: irc('v1.0.1', 'main.go'),
    about: 'The auto-login flags are unknown, so a controller that is given one exits at once.',
  },
  autoLoginFlagsIgnored: {
    from: '0.40.0',
    until: '0.41.0',
    source: irc('v0.25.0', OLD_REPOSITORY),
    about: 'The auto-login flags are accepted but have no effect.',
  },
  cloudHostNeedsAutoLogin: {
    from: '0.31.4',
    until: '0.31.5',
    source: irc('v0.19.3', OLD_REPOSITORY),
    about: "An image on a cloud's registry can't be scanned without a Secret or auto-login, even if it is public.",
  },
  objectIdentityGate: {
    from: '2.6.0',
    source: irc('v0.35.0', 'internal/controller/imagerepository_controller.go'),
    about: 'A cloud provider with a serviceAccountName stalls unless the gate ObjectLevelWorkloadIdentity is on.',
  },
  policyChecksRepository: {
    from: '2.6.0',
    source: irc('v0.35.0', POLICY),
    about:
      "A policy can fetch digests, and so stalls if its repository's image is invalid. It keeps its tag on a failure.",
  },
  providerBeforeSecret: {
    from: '2.7.0',
    source: irc('v1.0.1', 'internal/registry/options.go'),
    about: 'With a cloud provider, secretRef is not read. A Secret that is not for the registry is passed over.',
  },
  sharedSecretReaders,
  looseVersions,
  quotedConstraint: quotedConstraint('2.9.0'),
} as const satisfies BehaviourTable;

export type ImageBehaviour = keyof typeof BEHAVIOURS;
export type ImageContext = ReconcileContext<ImageBehaviour>;

/** The one way in which the image stages ask what their release does. */
export function has(holder: InRelease, name: ImageBehaviour): boolean {
  return name in holder.settings.behaviours;
}
