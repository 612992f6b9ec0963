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
