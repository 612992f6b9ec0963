// Source: fluxcd/pkg ssa/v0.76.1 ssa/manager_wait.go; kustomize-controller v1.9.4, checkHealth.

import { serving } from '../../kubernetes/cluster/server.js';
import { storedObject } from '../../kubernetes/cluster/stored-object.js';
import { displayKey, groupKindOf, keyOf, type ObjectKey, objectKey, parseKey } from '../../kubernetes/object.js';
import { isClusterScopedBuiltin } from '../../kubernetes/type-lookup.js';
import { type Account, accessDenial } from '../../kubernetes/workloads/access.js';
import { hasFailed, healthOf } from '../../kubernetes/workloads/health.js';
import type { Client } from '../../runtime/client.js';
import { call } from '../common/calls.js';
import { customHealthOf, hasHealthCheckExprs } from '../common/expressions.js';
import { shared } from '../common/messages.js';
import { featureGate } from '../common/process-settings.js';
import { generationOrRequestChanged } from '../common/reconcile.js';
import { artifactOf } from '../source/artifact.js';
import { accountOf, type Context } from './context.js';
import { keyOfEntry } from './inventory.js';
import { ssa } from './messages.js';
import { livesInNamespaces } from './requests.js';
import { configKeysOf, sourceKeyOf, specOf } from './spec.js';

type Input = Pick<Context, 'object' | 'settings' | 'awaited' | 'artifact'>;
type Polled = { readonly key: ObjectKey; readonly status: string; readonly error?: string };

export type Health =
  | { readonly outcome: 'healthy' }
  | { readonly outcome: 'superseded'; readonly trigger: ObjectKey }
  | { readonly outcome: 'failed' | 'progressing'; readonly message: string };

/** What `wait` or `healthChecks` asks to be healthy, if anything. A Kustomization never waits for itself. */
export function keysToCheck({ object, settings, handled = [] }: Context): ObjectKey[] | undefined {
  const { wait, healthChecks = [] } = specOf(object);
  const applied = handled.filter(({ skipped }) => !skipped || !settings.behaviours.skippedObjectsAreNotAwaited);
  const named = healthChecks.map(({ apiVersion, kind = '', namespace, name = '' }) => {
    const groupKind = groupKindOf({ apiVersion: apiVersion || 'apps/v1', kind });
    return objectKey(groupKind, isClusterScopedBuiltin(groupKind) ? '' : namespace, name);
  });
  const keys = wait ? applied.map(keyOfEntry) : [...new Set(named)];
  return keys.length > 0 ? keys.filter((key) => key !== keyOf(object)) : undefined;
}

/** What kstatus lists besides a workload. Source: fluxcd/cli-utils v1.2.2 pkg/kstatus/polling/statusreaders. */
const LISTED: Readonly<Record<string, string>> = {
  'Deployment.apps': 'ReplicaSet.apps',
  'ReplicaSet.apps': 'Pod',
  'StatefulSet.apps': 'Pod',
};

function readDenial(client: Client, account: Account, key: ObjectKey): string | undefined {
  const { groupKind, namespace } = parseKey(key);
  const listed = LISTED[groupKind];
  const denial = accessDenial(client, account, 'get', key);
  if (denial || !listed) return denial;
  return accessDenial(client, account, 'list', objectKey(listed, namespace, ''))?.replace(' ""', '');
}

function pollOne(client: Client, input: Input, written: ObjectKey): Polled {
  const { groupKind, group, kind, namespace, name } = parseKey(written);
  if (namespace && isClusterScopedBuiltin(groupKind)) return { key: written, status: 'Unknown' };
  const key = namespace && livesInNamespaces(client, groupKind) === false ? objectKey(groupKind, '', name) : written;
  const status = healthOf(client, key, { waitsForJobs: input.settings.behaviours.waitsForJobs === true });
  if (status === 'NotFound' && !serving(client, groupKind).served) {
    return { key: written, status: 'Unknown', error: ssa.kindUnknown({ group, kind }) };
  }
  const account = accountOf(input);
  const error = account && readDenial(client, account, key);
  if (error) return { key: written, status: 'Unknown', error };
  return { key: written, status, ...customHealthOf(client, input.object, key) };
}

const listed = (objects: readonly Polled[]) => ({
  objects: objects
    .map(({ key, status, error }) => `${displayKey(key)} status: '${status}'${error ? `: ${error}` : ''}`)
    .join(', '),
});

const failsFast = ({ settings }: Input): boolean =>
  settings.behaviours.healthChecksFailFast === true && !featureGate(settings, 'DisableFailFastBehavior');

function poll(client: Client, input: Input, endsAtFailure: boolean): Health {
  const { awaited = [], settings } = input;
  const homeless = awaited.map(parseKey).find((one) => !one.namespace && livesInNamespaces(client, one.groupKind));
  if (homeless) return { outcome: 'failed', message: ssa.namespaceNotSet(homeless) };
  const unready = awaited.map((key) => pollOne(client, input, key)).filter(({ status }) => status !== 'Current');
  if (unready.length === 0) return { outcome: 'healthy' };
  const failed = unready.filter(({ status }) => status === 'Failed');
  const isOver = settings.behaviours.finishedChecksEndWait && failed.length === unready.length;
  if (!isOver && !(endsAtFailure && failed.length > 0)) {
    return { outcome: 'progressing', message: shared.waitTimedOut(listed(unready)) };
  }
  const named = settings.behaviours.typedDryRunErrors ? failed : unready;
  return { outcome: 'failed', message: shared.waitFailedEarly(listed(named)) };
}

/** Polls without pause, where the controller polls every few seconds. */
function waitFor(client: Client, input: Input, endsAtFailure: boolean): Health {
  const { awaited = [] } = input;
  const isCurrent = (key: ObjectKey): boolean => pollOne(client, input, key).status === 'Current';
  const mayHaveFailed = (key: ObjectKey): boolean => hasHealthCheckExprs(input.object) || hasFailed(client, key);
  client.waitUntil(awaited.every(isCurrent) || awaited.some(mayHaveFailed));
  const health = poll(client, input, endsAtFailure);
  client.waitUntil(health.outcome !== 'progressing');
  return health;
}

/** How CancelHealthCheckOnNewRevision ends the wait, if it does now. */
function interruption(client: Client, { object, settings, artifact }: Input): Health | undefined {
  const { cancelHealthCheckGate, anyRequeueCancelsHealthCheck } = settings.behaviours;
  if (!cancelHealthCheckGate || !featureGate(settings, 'CancelHealthCheckOnNewRevision')) return undefined;
  const source = sourceKeyOf(object);
  const hasNewRevision = (): boolean =>
    (artifactOf(storedObject(client.tx, source)) ?? artifact)?.revision !== artifact?.revision;
  if (!anyRequeueCancelsHealthCheck) {
    return hasNewRevision() ? { outcome: 'failed', message: ssa.waitCancelled({}, client) } : undefined;
  }
  if (client.tx.peek(`queue ${client.process.name} ${client.controller?.name} ${client.key}`).value !== 'dirty') {
    return undefined;
  }
  if (generationOrRequestChanged(object, storedObject(client.tx, client.key), settings)) {
    return { outcome: 'superseded', trigger: client.key };
  }
  return { outcome: 'superseded', trigger: hasNewRevision() ? source : (configKeysOf(object)[0] ?? source) };
}

export const pollDefinitions = call((input: Input, client): Health => poll(client, input, false));
export const awaitDefinitions = call((input: Input, client): Health => waitFor(client, input, false));
export const pollHealth = call((input: Input, client): Health => poll(client, input, failsFast(input)));
export const awaitHealth = call(
  (input: Input, client): Health => interruption(client, input) ?? waitFor(client, input, failsFast(input)),
);

export const awaitDeletion = call((keys: readonly ObjectKey[], client): void => {
  for (const object of keys) client.note({ kind: 'read', ...client.who, object });
  client.waitUntil(keys.every((key) => !storedObject(client.tx, key)));
});
