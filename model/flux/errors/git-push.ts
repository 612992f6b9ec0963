import { cause, defineSites } from './site.js';

/** The Git host, or go-git, does not take a commit or a request. */
export const GIT_PUSH = defineSites(
  'go-git v5.16.0 remote.go and plumbing/transport; golang.org/x/crypto ssh; fluxcd/pkg git/v0.52.0; libgit2 as built into Flux 0.17.2 to 0.37.0',
  {
    pushDenied: {
      says: [
        'marked as read only',
        'Write access to repository not granted',
        'not allowed to push code',
        'deploy key does not have write access',
        'failed to push to remote: authorization failed',
        'failed to push to remote: authentication required',
        'Permission to {repository} denied to',
      ],
      on: ['ImageUpdateAutomation'],
      role: 'opaque',
      means: 'The credentials of the GitRepository may not push.',
      retry: 'futile',
      fix: 'Give the key or token write access. With flux bootstrap, delete the Secret and pass --read-write-key.',
      needs: [],
    },
    pushDeclined: {
      says: [
        'pre-receive hook declined',
        'protected branch hook declined',
        'push declined due to',
        'TF402455',
        'Protected branch update failed',
      ],
      on: ['ImageUpdateAutomation'],
      means:
        'A rule on the Git host refuses the push: the branch is protected, or commits must be signed or have a certain author or message.',
      retry: 'futile',
      fix: 'Push to another branch with spec.git.push.branch, or let this account bypass the rule.',
    },
    pushBehind: {
      says: [
        'non-fast-forward update',
        'cannot push non-fastforwardable reference',
        'cannot lock ref',
        'failed to update ref',
      ],
      on: ['ImageUpdateAutomation'],
      means: 'The branch on the host has commits that the pushed one lacks.',
      retry: 'hopeful',
      causes: [
        cause('Another automation or a person pushed at the same moment.', 'Wait, or give each branch one automation.'),
        cause(
          'The push branch has diverged from the checkout branch.',
          'Delete the push branch, or leave the feature gate GitForcePushBranch on.',
        ),
      ],
    },
    emptyCommit: {
      says: ['cannot create empty commit', 'worktree contains unstaged changes'],
      on: ['ImageUpdateAutomation', 'GitRepository'],
      means: 'go-git finds the working tree changed, or unchanged, where Flux expects the opposite.',
      retry: 'futile',
      causes: [
        cause(
          'The repository has a submodule, a symlink, line endings or file modes that go-git takes for changes.',
          'Remove or normalise it, and upgrade Flux.',
        ),
      ],
    },
    hostRefuses: {
      says: ['unknown error: remote:', 'unknown error: ERROR:'],
      role: 'vague',
      on: ['GitRepository', 'ImageUpdateAutomation'],
      means:
        'The Git host took the SSH key and then refused the request. Flux shows only the first line of its answer.',
      retry: 'futile',
      causes: [
        cause(
          'The key has no access to this repository, or may not push to it.',
          'Add it to the repository, with write access for an automation.',
        ),
        cause(
          'The path in the URL is wrong.',
          'Write it as ssh://git@host/org/repo, with a slash after the host. Azure DevOps has /v3/ there.',
          { clue: /not in expected format/ },
        ),
        cause(
          'The host has retired this type of key or signature, as Azure DevOps has RSA with SHA-1.',
          'Set --ssh-hostkey-algos=rsa-sha2-512,rsa-sha2-256, and upgrade Flux.',
          { clue: /azure|ssh-rsa/i },
        ),
      ],
    },
  },
);
