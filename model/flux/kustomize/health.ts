// Source: fluxcd/pkg ssa/v0.76.1 ssa/manager_wait.go; kustomize-controller v1.9.4, checkHealth.

import { storedObject } from '../../kubernetes/cluster/stored-object.js';
import { groupKindOf, keyOf, type ObjectKey, objectKey, parseKey } from '../../kubernetes/object.js';
import { isClusterScopedBuiltin } from '../../kubernetes/type-lookup.js';
import { hasFailed, healthOf } from '../../kubernetes/workloads/health.js';
import type { Client } from '../../runtime/client.js';
import { call } from '../common/calls.js';
import { withStatuses } from '../common/installer.js';
import { shared } from '../common/messages.js';
import { featureGate } from '../common/process-settings.js';
import { artifactOf } from '../source/artifact.js';
import type { Context } from './context.js';
import { keyOfEntry } from './inventory.js';
import { sourceKeyOf, specOf } from './spec.js';

type Input = Pick<Context, 'object' | 'settings' | 'awaited' | 'artifact'>;

export type Health =
  | { readonly outcome: 'healthy' | 'superseded' }
  | { readonly outcome: 'failed' | 'progressing'; readonly message: string };

/** What `wait` or `healthChecks` asks to be healthy. A Kustomization never waits for itself. */
export function keysToCheck({ object, settings, handled = [] }: Context): ObjectKey[] {
  const { wait, healthChecks = [] } = specOf(object);
  const applied = handled.filter(({ skipped }) => !skipped || !settings.behaviours.skippedObjectsAreNotAwaited);
  const named = healthChecks.map(({ apiVersion = 'apps/v1', kind = '', namespace, name = '' }) => {
    const groupKind = groupKindOf({ apiVersion, kind });
    return objectKey(groupKind, isClusterScopedBuiltin(groupKind) ? '' : namespace, name);
  });
  return (wait ? applied.map(keyOfEntry) : named).filter((key) => key !== keyOf(object));
}

function poll(client: Client, { settings, awaited = [] }: Input): Health {
  const waitsForJobs = settings.behaviours.waitsForJobs === true;
  const statusOf = (key: ObjectKey): string => {
    const { groupKind, namespace } = parseKey(key);
    return namespace && isClusterScopedBuiltin(groupKind) ? 'Unknown' : healthOf(client, key, { waitsForJobs });
  };
  const unready = awaited.map((key) => ({ key, status: statusOf(key) })).filter(({ status }) => status !== 'Current');

  const failed = unready.filter(({ status }) => status === 'Failed');
  const failsFast = settings.behaviours.healthChecksFailFast && !featureGate(settings, 'DisableFailFastBehavior');
  if (failsFast && failed.length > 0) {
    return { outcome: 'failed', message: shared.waitFailedEarly(withStatuses(failed)) };
  }
  return unready.length > 0
    ? { outcome: 'progressing', message: shared.waitTimedOut(withStatuses(unready)) }
    : { outcome: 'healthy' };
}

function isSuperseded(client: Client, { object, settings, artifact }: Input): boolean {
  if (!settings.behaviours.cancelHealthCheckGate || !featureGate(settings, 'CancelHealthCheckOnNewRevision'))
    return false;
  const newest = artifactOf(storedObject(client.tx, sourceKeyOf(object)));
  return newest !== undefined && newest.revision !== artifact?.revision;
}

export const pollHealth = call((input: Input, client): Health => poll(client, input));

/** Polls without pause, where the controller polls every few seconds. */
export const awaitHealth = call((input: Input, client): Health => {
  if (isSuperseded(client, input)) return { outcome: 'superseded' };
  const { awaited = [], settings } = input;
  const waitsForJobs = settings.behaviours.waitsForJobs === true;
  const isCurrent = (key: ObjectKey): boolean => healthOf(client, key, { waitsForJobs }) === 'Current';
  client.waitUntil(awaited.every(isCurrent) || awaited.some((key) => hasFailed(client, key)));
  const health = poll(client, input);
  client.waitUntil(health.outcome !== 'progressing');
  return health;
});

export const awaitDeletion = call((keys: readonly ObjectKey[], client): void => {
  for (const object of keys) client.note({ kind: 'read', ...client.who, object });
  client.waitUntil(keys.every((key) => !storedObject(client.tx, key)));
});
