// Source: helm/helm v3.16.1 pkg/kube/{wait,ready}.go; helm-controller v1.6.1 internal/action/wait.go.

import { resourceOfKey } from '../../kubernetes/cluster/server.js';
import { displayKey, type KubeObject, keyOf, type ObjectKey, parseKey } from '../../kubernetes/object.js';
import { hasFailed, healthOf } from '../../kubernetes/workloads/health.js';
import type { Status } from '../../kubernetes/workloads/kstatus.js';
import { type Client, fail } from '../../runtime/client.js';
import type { Manifests } from '../../world/action.js';
import { call } from '../common/calls.js';
import { customHealthOf, hasHealthCheckExprs } from '../common/expressions.js';
import { withStatuses } from '../common/installer.js';
import { shared } from '../common/messages.js';
import { featureGate } from '../common/process-settings.js';
import type { HelmContext, HelmJob, WithJob } from './context.js';
import { isInterrupted } from './interruption.js';
import { library, ssa } from './messages.js';
import { field, isOn } from './spec.js';

/** The kinds that Helm 3 waits for, but for Jobs and load balancers. */
const AWAITED_KINDS = ['Deployment', 'StatefulSet', 'DaemonSet', 'Pod', 'PersistentVolumeClaim'];

type Unready = { readonly key: ObjectKey; readonly status: Status | 'Unknown' };

export const usesHelm4Defaults = ({ settings }: HelmContext): boolean =>
  settings.behaviours.helm4Defaults === true && !featureGate(settings, 'UseHelm3Defaults');

export function usesKstatus(context: HelmContext): boolean {
  const strategy = context.settings.behaviours.helm4Defaults && field(context.object, 'waitStrategy', 'name');
  return strategy ? strategy === 'poller' : usesHelm4Defaults(context);
}

const waitsForJobs = ({ object, job }: WithJob): boolean => !isOn(object, job.verb, 'disableWaitForJobs');

export function awaitedObjects(context: WithJob): Manifests {
  const counts = ({ kind, spec }: KubeObject): boolean => {
    if (kind === 'Deployment') return spec?.paused !== true;
    if (usesKstatus(context)) return true;
    if (kind === 'Service') return spec?.type === 'LoadBalancer' && !spec.externalIPs;
    return kind === 'Job' ? waitsForJobs(context) : AWAITED_KINDS.includes(kind);
  };
  return context.job.revision?.manifests.filter(counts) ?? [];
}

/** This is no request, since Helm polls again after one that fails. */
function statusOf(client: Client, context: WithJob, manifest: KubeObject): Unready['status'] {
  const options = { waitsForJobs: waitsForJobs(context), waitsForAddress: !usesKstatus(context) };
  const plain = healthOf(client, keyOf(manifest), options);
  const custom = usesKstatus(context) ? customHealthOf(client, context.object, keyOf(manifest)) : undefined;
  const status = custom?.status ?? plain;
  const mayBeCollected = usesKstatus(context) && manifest.spec?.ttlSecondsAfterFinished !== undefined;
  return status === 'NotFound' && mayBeCollected ? 'Current' : status;
}

const unready = (client: Client, context: WithJob, manifests: Manifests): Unready[] =>
  manifests.flatMap((manifest) => {
    const status = statusOf(client, context, manifest);
    return status === 'Current' ? [] : [{ key: keyOf(manifest), status }];
  });

/** Once the release has been queued again, every poll of this reconcile ends at once. */
function stopIfInterrupted(context: HelmContext, client: Client): void {
  if (!usesKstatus(context) || !isInterrupted(client)) return;
  client.cause('The wait was cancelled because the release was queued again, and that counts as a failed attempt.');
  fail({ message: library.cancelled({}) });
}

const awaitObjects = call((context: WithJob, client): void => {
  stopIfInterrupted(context, client);
  const awaited = awaitedObjects(context);
  const first = awaited.find((manifest) => statusOf(client, context, manifest) !== 'Current');
  if (!first) return;
  if (usesKstatus(context)) {
    const failed = awaited.filter((manifest) =>
      hasHealthCheckExprs(context.object)
        ? statusOf(client, context, manifest) === 'Failed'
        : hasFailed(client, keyOf(manifest)),
    );
    if (failed.length > 0) fail({ message: shared.waitFailedEarly(withStatuses(unready(client, context, failed))) });
  } else {
    // Helm 3 looks no further than the first object that is not ready.
    const [key, status] = [keyOf(first), statusOf(client, context, first)];
    const subject = { ...parseKey(key), resource: resourceOfKey(client, key) };
    if (status === 'NotFound') fail({ message: library.awaitedIsGone(subject) });
    if (status === 'Failed' && first.kind === 'Job') fail({ message: library.awaitedJobFailed(subject) });
  }
  client.waitUntil(false);
});

const awaitInterruption = call((context: WithJob, client): void => {
  stopIfInterrupted(context, client);
  client.waitUntil(false);
});

const describeTimeout = call((context: WithJob, client): HelmJob => {
  const waiting = unready(client, context, awaitedObjects(context));
  const names = waiting.map(({ key }) => displayKey(key)).join(', ') || "the chart's workload";
  client.tell('error', `gives up waiting for ${names}`);
  client.cause(`The ${context.job.verb} timed out waiting for ${names}.`);
  const detailed = usesKstatus(context) && waiting.length > 0;
  const error = detailed ? shared.waitTimedOut(withStatuses(waiting)) : library.timedOut({}, context);
  return { ...context.job, error };
});

/** The error of a wait for a deleted object that stays. */
export const notGone = (context: HelmContext, key: ObjectKey): string =>
  usesKstatus(context) ? ssa.notTerminated({ object: displayKey(key) }) : library.timedOut({}, context);

export const waitCalls = { awaitObjects, awaitInterruption, describeTimeout };
