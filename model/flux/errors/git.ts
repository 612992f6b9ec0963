import { textAt } from '../kinds/references.js';
import { git, secret } from '../source/messages.js';
import { cause, defineSites, whether } from './site.js';

const REMOTE_REFS = 'git ls-remote URL';
const NO_SECRET = cause(
  'The repository is private, and the GitRepository has no secretRef.',
  'Add spec.secretRef, with a token or a deploy key.',
  {
    shown: whether('GitRepository', ({ spec }) => !spec?.secretRef && !spec?.provider),
  },
);

export const GIT = defineSites(
  'go-git v5.16.0 remote.go and plumbing/transport; golang.org/x/crypto ssh; fluxcd/pkg git/v0.52.0; libgit2 as built into Flux 0.17.2 to 0.37.0',
  {
    hostKeyChanged: {
      says: ['knownhosts: key mismatch', 'hostkey could not be verified', 'no common algorithm for host key'],
      means: 'The host presented an SSH key other than the one in known_hosts of the Secret.',
      retry: 'futile',
      causes: [
        cause(
          'The host has changed its key, or known_hosts has a key of another type than the one that was negotiated.',
          'Write the whole output of ssh-keyscan HOST to known_hosts, once you have checked its fingerprints.',
        ),
        cause(
          'The connection reaches another server, such as a proxy or one of several nodes.',
          'Check what the pod resolves the name to.',
        ),
      ],
      check: 'ssh-keyscan HOST',
    },
    hostKeyUnknown: {
      says: [
        'knownhosts: key is unknown',
        'knownhosts: illegal base64',
        'knownhosts: missing host pattern',
        'unable to find any valid known_hosts file',
      ],
      means: 'known_hosts in the Secret has no valid entry for this host and port.',
      retry: 'futile',
      fix: 'Write the output of ssh-keyscan -p PORT HOST to known_hosts. Another port than 22 is written as [host]:port.',
    },
    keyRefused: {
      says: [
        'ssh: unable to authenticate',
        'Permission denied (publickey',
        'Failed to authenticate SSH session',
        'callback returned unsupported credentials type',
      ],
      means: 'The Git host does not accept the SSH key.',
      retry: 'futile',
      causes: [
        cause(
          'The public key is not registered for the repository: it was never added, was removed, or expired with the token that made it.',
          'Add identity.pub as a deploy key, or delete the Secret and bootstrap again.',
          { as: 'refused' },
        ),
        cause(
          'The host does not take this type of key or signature, such as RSA with SHA-1, or ECDSA on Azure DevOps and CodeCommit.',
          'Make a key of another type with --ssh-key-algorithm, and upgrade Flux.',
          { clue: /azure|codecommit|rsa/i },
        ),
        cause(
          'The user in the URL is wrong or missing.',
          'Write ssh://git@host/…, or the user that the host asks for.',
        ),
      ],
      needs: ['refused'],
    },
    sha1Key: {
      says: [
        'using an RSA key with SHA-1',
        'ssh-rsa is about to be deprecated',
        'no common algorithm for',
        'Unable to exchange encryption keys',
      ],
      means: 'The Git host and Flux have no SSH algorithm in common that both still accept.',
      retry: 'futile',
      fix: 'Use an ECDSA or Ed25519 key, or set --ssh-hostkey-algos and --ssh-kex-algos. Upgrade an old Flux.',
    },
    keyUnreadable: {
      says: [
        'ssh: no key found',
        'private key is passphrase protected',
        'SSH identity key is encrypted',
        'decryption password incorrect',
        'bcrypt_pbkdf: empty password',
        'ssh: unhandled key type',
      ],
      means: 'The key identity in the Secret is not a private key that can be read.',
      retry: 'futile',
      fix: 'Store the whole private key, with its line breaks and encoded once. Put its passphrase under the key password.',
    },
    sshSecretIncomplete: {
      says: [secret.sshKeyMissing, 'error creating SSH agent', 'invalid auth method'],
      means:
        'The credentials do not fit the URL. ssh:// needs a Secret with identity and known_hosts, and https:// one with username and password.',
      retry: 'futile',
      fix: 'Make the Secret with flux create secret git for this URL, and name it in spec.secretRef.',
      needs: [],
    },
    gitCredentials: {
      says: [
        'authentication required',
        'authorization failed',
        'Invalid username or',
        'HTTP Basic: Access denied',
        'too many redirects or authentication replays',
      ],
      within: /^(?!.*(?:unauthorized: auth|\/v2\/|chart|scan failed|push|update source))/i,
      role: 'opaque',
      means: 'The Git host wants credentials, and got none that it accepts for this repository.',
      retry: 'futile',
      causes: [
        cause(
          'The token in the Secret has expired, was revoked, or lacks access to this repository.',
          'Put a valid token under password, with a username.',
          { as: 'refused' },
        ),
        NO_SECRET,
        cause(
          'The Secret has the wrong form for this host: an SSH key with an https:// URL, bearerToken in place of password, or a line break after the token.',
          'Make it again with flux create secret git.',
        ),
        cause(
          'The URL is wrong. Hosts answer alike for a repository that is private and one that does not exist.',
          'Correct spec.url.',
        ),
      ],
      check: REMOTE_REFS,
      needs: ['refused'],
    },
    repositoryNotFound: {
      says: [
        'repository not found',
        'project you were looking for could not be found',
        'does not appear to be a git repository',
      ],
      means: 'The Git host has no such repository, or hides it from these credentials.',
      retry: 'futile',
      causes: [
        cause(
          'The credentials have no access to this repository. A deploy key is good for one repository, and so not for its submodules.',
          'Grant access, or use a key or token of its own.',
        ),
        cause('The path in spec.url is wrong, or lacks the .git that this host needs.', 'Correct spec.url.'),
        NO_SECRET,
      ],
      check: REMOTE_REFS,
    },
    refNotFound: {
      says: [
        "couldn't find remote ref",
        'reference not found',
        git.nameUnresolved,
        "reference '{ref}' not found",
        'unable to find reference for tag',
      ],
      means: 'The repository was reached, but has no such branch or tag.',
      retry: 'futile',
      causes: [
        cause(
          'spec.ref names no branch, so Flux asks for master, which this repository does not have.',
          'Set spec.ref.branch.',
          { only: /master/, shown: whether('GitRepository', ({ spec }) => !textAt(spec, 'ref', 'branch')) },
        ),
        cause(
          'The name is misspelt, is a tag given as a branch, or was deleted or never pushed.',
          'Correct spec.ref, or push the branch.',
          { as: 'lacking' },
        ),
      ],
      check: REMOTE_REFS,
      needs: ['lacking'],
    },
    commitNotFound: {
      says: ['object not found'],
      within: /clone|commit|checkout|push|submodule/,
      means: 'A Git object that is needed is not in what was fetched.',
      retry: 'futile',
      causes: [
        cause(
          'spec.ref.commit is not a full hash, is not on spec.ref.branch, or was lost in a force push.',
          'Correct the commit and the branch.',
          { only: /resolve commit/ },
        ),
        cause(
          'The clone is shallow, and the operation needs earlier commits.',
          'Set the feature gate GitShallowClone=false, or delete the stale push branch.',
          { only: /push|source/ },
        ),
        cause('A submodule points to a commit that its repository does not have.', 'Update the submodule.'),
      ],
    },
    submoduleBroken: {
      says: ['submodule not found', 'submodule already initialized'],
      means: 'A submodule could not be checked out.',
      retry: 'futile',
      fix: 'Make .gitmodules agree with the tree, or turn off spec.recurseSubmodules and use spec.include.',
    },
    repositoryEmpty: {
      says: [git.noCommits, git.repositoryEmpty],
      means: 'The repository has no commits.',
      retry: 'futile',
      fix: 'Push a first commit to the branch.',
      needs: ['lacking'],
    },
    protocolUnsupported: {
      says: [
        'multi_ack',
        'empty git-upload-pack given',
        'TF401041',
        'Clients must support multi-ack',
        'pkt-line',
        'invalid pkt-len found',
        'malformed zero-id',
        'reference delta not found',
        'unexpected client error: unexpected requesting',
      ],
      role: 'vague',
      means: 'The host answered with something that the Git client of Flux does not understand.',
      retry: 'futile',
      causes: [
        cause(
          'Azure DevOps and CodeCommit need a part of the Git protocol that go-git lacked in this release.',
          'Upgrade Flux, or set spec.gitImplementation: libgit2.',
          { until: '0.37.0', clue: /azure|visualstudio|codecommit/i },
        ),
        cause('The URL is redirected, as after a rename or for a missing .git.', 'Use the address that it leads to.', {
          only: /status code: 30/,
          clue: /./,
        }),
        cause(
          'The answer is a web page: the URL is not the clone URL, or leads to a login or a proxy.',
          'Use the clone URL, with valid credentials.',
        ),
        cause(
          'The host has a fault or a format, such as SHA-256 objects, that go-git cannot handle.',
          'Try the other of SSH and HTTPS, and upgrade Flux.',
        ),
      ],
    },
    credentialsOverHttp: {
      says: [
        'basic auth cannot be sent over HTTP',
        'bearer token cannot be sent over HTTP',
        'URL cannot contain credentials when using HTTP',
      ],
      means: 'Flux does not send credentials to an http:// address.',
      retry: 'futile',
      fix: 'Use https:// or ssh://. For flux bootstrap git, there is --allow-insecure-http.',
    },
    signatureRefused: {
      says: [
        'signature verification of commit',
        'signature verification of tag',
        'unable to verify Git commit',
        'since it is not signed',
        'does not have a PGP signature',
      ],
      role: 'opaque',
      means: 'spec.verify is set, and the commit or tag is not signed by a key in its Secret.',
      retry: 'futile',
      fix: "Add the signer's public key, also that of the Git host for merge commits, or push a signed commit.",
    },
    includeFails: {
      says: ["failed to copy '{name}' include from", "sparse checkout dir '{folder}' does not exist"],
      role: 'opaque',
      means: 'A path in spec.include or spec.sparseCheckout does not exist, or its target exists already.',
      retry: 'futile',
      fix: 'Correct the path.',
      needs: [],
    },
  },
  ['GitRepository', 'ImageUpdateAutomation'],
);
