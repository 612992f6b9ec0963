import type { Behaviour } from './process-settings.js';

// Changes that reached several controllers, not all in the same release.

export const retryDelayFlags = (from: string, source: string): Behaviour => ({
  from,
  source,
  about: 'Retries back off from 750ms to 15m, where they went from 5ms to 1000s.',
});

export const secretsFromInformer = (until: string, source: string): Behaviour => ({
  until,
  source,
  about: 'Secrets are read from an informer, not from the server.',
});

export const priorityQueue: Behaviour = {
  from: '2.8.0',
  source: 'controller-runtime v0.23.0 pkg/controller/controller.go',
  about: "A reconcile that an event brings forward replaces the object's timer.",
};

export const sharedSecretReaders: Behaviour = {
  from: '2.7.0',
  source: 'fluxcd/pkg runtime/v0.110.1 secrets/converter.go',
  about: 'The controllers share the code that reads Secrets, which refuses a certSecretRef without certificates.',
};

export const looseVersions: Behaviour = {
  from: '2.7.0',
  source: 'fluxcd/pkg version/v0.10.0 version.go',
  about: 'A version may have leading zeros, and one prerelease in a range lets all its terms match prereleases.',
};

export const quotedConstraint = (from: string): Behaviour => ({
  from,
  source: 'Masterminds/semver v3.5.0 constraints.go',
  about: 'The error for a range that does not parse has it in quotes.',
});

export const tagBeforeSemver: Behaviour = {
  from: '0.37.0',
  source: 'fluxcd/pkg git/v0.7.0 gogit/client.go',
  about: 'If a Git ref has both, tag wins over semver.',
};
