import { defineMessages } from '../common/messages.js';

export const secret = defineMessages(
  'fluxcd/pkg runtime/v0.110.1 secrets and git/v0.52.0 options.go; source-controller v1.4.1 internal/tls and internal/helm',
  {
    notFound: "{kind} '{path}' not found",
    unreadable: "failed to get {kind} '{path}': {error}",
    pullSecretUnreadable: {
      sharedSecretReaders: "failed to get image pull secret for serviceaccount '{path}': {error}",
      otherwise: '{error}',
    },
    certificateType: {
      'not sharedSecretReaders': "cannot use secret '{name}' to construct TLS config: invalid secret type: '{type}'",
    },
    halfKeyPair: {
      sharedSecretReaders: "secret '{path}' contains '{present}' but missing '{missing}'",
      otherwise: "invalid '{name}' secret data: both certificate and private key need to be provided",
    },
    noCertificates: {
      sharedSecretReaders: "secret '{path}' must contain either 'ca.crt' or both 'tls.crt' and 'tls.key'",
    },
    noProxyAddress: {
      sharedSecretReaders: "secret '{path}': key 'address' not found",
      otherwise: "invalid proxy secret '{path}': key 'address' is missing",
    },
    emptyProxyAddress: { sharedSecretReaders: "secret '{path}': proxy address is empty" },
    halfBasicAuth: {
      sharedSecretReaders: "secret '{path}': malformed basic auth - has '{present}' but missing '{missing}'",
      otherwise: "invalid '{name}' secret data: required fields 'username' and 'password'",
    },
    sshKeyMissing: "invalid 'ssh' auth option: '{key}' is required",
    passwordWithoutUser: "invalid '{scheme}' auth option: 'password' requires 'username' to be set",
    dockerConfigUnreadable: "unable to load Docker config from Secret '{name}': {error}",
    noAuthConfig: "no auth config for '{host}' in the docker-registry Secret '{name}'",
  },
);

const VERIFIED = 'SourceVerified';

export const verification = defineMessages('source-controller v1.9.1 *_controller.go', {
  // SSH signatures came in the same release as the conversion of tags.
  keysUnreadable: {
    chartTagsConverted: ['VerificationError', 'public keys secret error: {error}', VERIFIED],
    otherwise: ['VerificationError', 'PGP public keys secret error: {error}', VERIFIED],
  },
  noTagToVerify: [
    'InvalidVerificationMode',
    "cannot verify tag object's signature if a tag reference is not specified",
    VERIFIED,
  ],
  noGitKeys: [
    'InvalidCommitSignature',
    "signature verification of commit '{hash}' failed: PGP signature detected but no PGP public keys found in secret (keys with .asc suffix)",
    VERIFIED,
  ],
  notVerified: ['VerificationError', "failed to verify the signature using provider '{provider}': {error}", VERIFIED],
  secretRequired: "verification secret cannot be empty: '{subject}'",
  noTrustPolicy: "'trustpolicy.json' not found in secret '{path}'",
  noCertificates: "no certificates found in secret '{path}'",
  noPublicKeys: "no public keys found in secret '{path}'",
  noSignatures: "no matching signatures were found for '{subject}'",
  commitVerified: ['Succeeded', "verified signature of\n\t- commit '{hash}'"],
  revisionVerified: ['Succeeded', 'verified signature of revision {revision}'],
  versionVerified: ['Succeeded', 'verified signature of version {version}'],
});
