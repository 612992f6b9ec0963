import { defineMessages } from '../common/messages.js';

const irc = (file: string): string => `image-reflector-controller v0.15.0, v0.29.1 and v1.2.0 ${file}`;
const OLD = 'ReconciliationFailed';
const INVALID = 'ImageURLInvalid';
const WAITING = 'DependencyNotReady';

export const repository = defineMessages(irc('imagerepository_controller.go'), {
  imageHasScheme: {
    policyChecksRepository: [INVALID, "image '{image}' should not include URL scheme; remove '{scheme}://'"],
    otherwise: [INVALID, ".spec.image value should not start with URL scheme; remove '{scheme}://'"],
  },
  imageHasTag: {
    policyChecksRepository: [INVALID, "image '{image}' should not include a tag; remove ':{tag}'"],
    otherwise: [INVALID, ".spec.image value should not contain a tag; remove ':{tag}'"],
  },
  imageMalformed: [INVALID, 'could not parse reference: {image}'],
  secretTypeUnknown: { 'not providerBeforeSecret': 'unknown secret type "{type}"' },
  noAuthForRegistry: { 'not providerBeforeSecret': 'auth for "{host}" not found in secret {path}' },
  exclusionInvalid: 'failed to compile regex {pattern}: {error}',
  scanning: { imageRewrite: ['Progressing', 'scanning: {why}'] },
  secretUnreadable: {
    imageRewrite: ['AuthenticationFailed', 'failed to configure authentication options: {error}'],
    otherwise: [OLD, '{error}'],
  },
  autoLoginOff: { cloudHostNeedsAutoLogin: [OLD, '{cloud} authentication failed: registry provider not configured'] },
  scanFailed: { imageRewrite: ['ReadOperationFailed', 'scan failed: {error}'], otherwise: [OLD, '{error}'] },
  scanned: {
    'not imageRewrite': ['ReconciliationSucceeded', 'successful scan, found {count} tags'],
    policyWakesOnlyForNewTags: ['Succeeded', 'successful scan: found {count} tags with checksum {checksum}'],
    otherwise: ['Succeeded', 'successful scan: found {count} tags'],
  },
});

const unavailable = <const Text extends string>(reason: string, text: Text) =>
  ({
    imageRewrite: [reason, `failed to get the referred ImageRepository: ${text}`],
    otherwise: [reason, text],
  }) as const;

const NO_TAGS = {
  emptyDatabaseIsPolled: [WAITING, 'retrying in {delay} error: no tags in database'],
  emptyDatabaseIsNotRetried: [WAITING, 'no tags in database'],
} as const;

export const policy = defineMessages(irc('imagepolicy_controller.go'), {
  crossNamespaceBlocked: unavailable(
    'AccessDenied',
    "cannot access 'ImageRepository/{namespace}/{name}', cross-namespace references have been blocked",
  ),
  repositoryNotFound: unavailable(WAITING, 'referenced ImageRepository does not exist: {error}'),
  accessDenied: unavailable('AccessDenied', 'access denied: {error}'),
  namespaceUnreadable: ['Failure', '{error}'],
  identityGateOff: {
    objectIdentityGate: [
      'FeatureGateDisabled',
      'to use spec.serviceAccountName in the ImageRepository for provider authentication please enable the ObjectLevelWorkloadIdentity feature gate in the controller',
    ],
  },
  digestUnavailable: { policyChecksRepository: ['Failed', 'failed fetching digest of {image}:{tag}: {error}'] },
  descriptorUnavailable: { policyChecksRepository: 'failed fetching descriptor for "{image}:{tag}": {error}' },
  policyInvalid: ['InvalidPolicy', '{error}'],
  neverScanned: { ...NO_TAGS, otherwise: [WAITING, 'referenced ImageRepository has not been scanned yet'] },
  databaseEmpty: {
    ...NO_TAGS,
    imageRewrite: [WAITING, 'no tags in database'],
    otherwise: [OLD, 'version list argument cannot be empty'],
  },
  noTagSelected: { imageRewrite: ['Failure', '{error}'], otherwise: [OLD, '{error}'] },
  resolved: {
    'not imageRewrite': ['ReconciliationSucceeded', "Latest image tag for '{image}' resolved to: {tag}"],
    policyChecksRepository: ['Succeeded', 'Latest image tag for {image} resolved to {tag}{digest}'],
    otherwise: ['Succeeded', "Latest image tag for '{image}' resolved to {tag}"],
  },
  withDigest: { policyChecksRepository: ' with digest {digest}' },
  updated: {
    'not imageRewrite': ['ReconciliationSucceeded', "Latest image tag for '{image}' resolved to: {tag}"],
    policyChecksRepository: [
      'Succeeded',
      'Latest image tag for {image} resolved to {tag}{digest} (previously {previous})',
    ],
    otherwise: ['Succeeded', "Latest image tag for '{image}' updated from {previousTag} to {tag}"],
  },
});
