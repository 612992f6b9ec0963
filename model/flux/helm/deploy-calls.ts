// Source: helm/helm v3.12.0 pkg/action/{install,upgrade,rollback,hooks}.go and pkg/kube/ready.go;
// helm-controller v1.6.3 internal/action/wait.go.

import { displayKey, type KubeObject, keyOf, type ObjectKey } from '../../kubernetes/object.js';
import { hasFailed, healthOf } from '../../kubernetes/workloads/health.js';
import type { Status } from '../../kubernetes/workloads/kstatus.js';
import { type Client, fail } from '../../runtime/client.js';
import type { Manifests } from '../../world/action.js';
import { call, failureIn } from '../common/calls.js';
import { withStatuses } from '../common/installer.js';
import { shared } from '../common/messages.js';
import { featureGate } from '../common/process-settings.js';
import type { HelmContext, HelmJob, Update, WithJob } from './context.js';
import { HelmClient } from './helm-client.js';
import { library } from './messages.js';
import { usesHelm4Defaults } from './prepare.js';
import { hookEvents } from './render.js';
import { ATOMIC_CONTROLLER, field, isOn, targetNamespace } from './spec.js';
import type { Revision } from './storage.js';
import { deleteObjects, type Method, updateObjects } from './update-objects.js';

/** The kinds that Helm 3 waits for and that can be unready here. */
const WORKLOADS = ['Deployment', 'StatefulSet', 'DaemonSet', 'Job', 'Pod', 'Service'];

export type Phase = 'pre' | 'post';
export type HookRun = WithJob & { readonly phase: Phase };
type Unready = { readonly key: ObjectKey; readonly status: Status };

const revisionOf = ({ job }: WithJob): Revision => job.revision as Revision;

function usesKstatus(context: HelmContext): boolean {
  const strategy = context.settings.behaviours.helm4Defaults && field(context.object, 'waitStrategy', 'name');
  return strategy ? strategy === 'poller' : usesHelm4Defaults(context);
}

function methodOf(context: WithJob): Method {
  const forces = isOn(context.object, context.job.verb, 'force');
  if (!revisionOf(context).serverSide) return forces ? 'replace' : 'patch';
  if (!forces || context.settings.behaviours.helmIgnoresForceWithApply) return 'apply';
  return fail({ message: library.forceConflicts({}) });
}

const applyObjects = call((context: WithJob, client): HelmJob => {
  const { object, job } = context;
  const helm = new HelmClient(client, context, job);
  const { manifests } = revisionOf(context);
  if (manifests.length === 0) helm.requireNamespace(targetNamespace(object));
  const { created, errors } = updateObjects(helm, methodOf(context), job.replaces ?? [], manifests);
  return {
    ...job,
    replaces: undefined,
    created: isOn(object, job.verb, 'cleanupOnFail') ? created : undefined,
    error: errors.length > 0 ? errors.join(' && ') : undefined,
  };
});

export function awaitedObjects(context: WithJob): Manifests {
  const { object, job } = context;
  const counts = ({ kind, spec }: KubeObject): boolean => {
    if (kind === 'Job') return !isOn(object, job.verb, 'disableWaitForJobs');
    if (kind === 'Deployment') return spec?.paused !== true;
    return WORKLOADS.includes(kind) || usesKstatus(context);
  };
  return revisionOf(context).manifests.filter(counts);
}

/** This is no request, since Helm polls again after one that fails. */
function unready(client: Client, manifests: Manifests, waitsForAddress = false): Unready[] {
  return manifests.map(keyOf).flatMap((key) => {
    const status = healthOf(client, key, { waitsForAddress });
    return status === 'Current' ? [] : [{ key, status }];
  });
}

const isCurrent = (client: Client, manifests: Manifests, waitsForAddress = false): boolean =>
  manifests.every((manifest) => healthOf(client, keyOf(manifest), { waitsForAddress }) === 'Current');

/** Source: helm-controller v1.5.0 internal/action/wait.go; fluxcd/pkg runtime/controller, GetInterruptContext. */
function stopIfInterrupted(context: HelmContext, client: Client): void {
  if (!usesKstatus(context) || !featureGate(context.settings, 'CancelHealthCheckOnNewRevision')) return;
  if (client.tx.peek(`queue ${client.process.name} ${ATOMIC_CONTROLLER} ${client.key}`).value !== 'dirty') return;
  client.cause('The wait was cancelled because the release was queued again, and that counts as a failed attempt.');
  fail({ message: library.cancelled({}) });
}

const awaitObjects = call((context: WithJob, client): void => {
  const awaited = awaitedObjects(context);
  if (isCurrent(client, awaited, !usesKstatus(context))) return;
  const failed = usesKstatus(context) ? awaited.filter((manifest) => hasFailed(client, keyOf(manifest))) : [];
  if (failed.length > 0) fail({ message: shared.waitFailedEarly(withStatuses(unready(client, failed))) });
  stopIfInterrupted(context, client);
  client.waitUntil(false);
});

const awaitInterruption = call((context: WithJob, client): void => {
  stopIfInterrupted(context, client);
  client.waitUntil(false);
});

const describeTimeout = call((context: WithJob, client): HelmJob => {
  const waiting = unready(client, awaitedObjects(context), !usesKstatus(context));
  const names = waiting.map(({ key }) => displayKey(key)).join(', ') || "the chart's workload";
  client.tell('error', `gives up waiting for ${names}`);
  client.cause(`The ${context.job.verb} timed out waiting for ${names}.`);
  const detailed = usesKstatus(context) && waiting.length > 0;
  const error = detailed ? shared.waitTimedOut(withStatuses(waiting)) : library.timedOut({}, context);
  return { ...context.job, error };
});

const hookEvent = ({ job, phase }: HookRun): string => `${phase}-${job.verb === 'uninstall' ? 'delete' : job.verb}`;

export function hooksOf(run: HookRun): Manifests {
  if (isOn(run.object, run.job.verb, 'disableHooks')) return [];
  return revisionOf(run).hooks.filter((hook) => hookEvents(hook).includes(hookEvent(run)));
}

export function hookError(run: HookRun, error: string): string {
  const values = { event: hookEvent(run), error };
  if (run.job.verb === 'install') return library.installHookFailed(values);
  return run.job.verb === 'upgrade' ? library.upgradeHookFailed(values) : error;
}

/** Each hook replaces its last run, as the default policy `before-hook-creation` has it. */
const createHooks = call((run: HookRun, client): void => {
  const helm = new HelmClient(client, run, run.job);
  for (const hook of hooksOf(run)) {
    const [message] = deleteObjects(helm, [keyOf(hook)]);
    if (message) fail({ message });
    helm.write(keyOf(hook), { verb: 'create', body: hook });
  }
});

const awaitHooks = call((run: HookRun, client): void => {
  const running = hooksOf(run).filter(({ kind }) => kind === 'Job' || kind === 'Pod');
  const waiting = unready(client, running);
  if (waiting.some(({ status }) => status === 'Failed')) fail({ message: library.hookJobFailed({}) });
  client.waitUntil(waiting.length === 0);
});

/** Marks the revision deployed or failed. If this write fails it stays pending, and an install reports no error. */
const recordOutcome = call((context: WithJob, client): Update => {
  const { job } = context;
  const helm = new HelmClient(client, context, job);
  const status = job.error === undefined ? 'deployed' : 'failed';
  const failure = failureIn(() => helm.setStatus(revisionOf(context).version, status));
  if (job.error !== undefined) deleteObjects(helm, job.created ?? []);
  const error = job.error ?? (job.verb === 'install' ? undefined : failure?.message);
  const revision: Revision = failure ? revisionOf(context) : { ...revisionOf(context), status };
  return { job: { ...job, revision, error, created: undefined, replaces: undefined }, revisions: helm.stored() };
});

export const hookCalls = { createHooks, awaitHooks };
export const deployCalls = { applyObjects, awaitObjects, awaitInterruption, describeTimeout, recordOutcome };
