// Source: helm/helm v3.16.1 and v4.2.2 pkg/action/{hooks,release_testing}.go and pkg/kube; helm-controller v1.6.1
// internal/action/wait.go.

import { storedObject } from '../../kubernetes/cluster/stored-object.js';
import { displayKey, type KubeObject, keyOf, parseKey } from '../../kubernetes/object.js';
import { compareText } from '../../kubernetes/plain-data.js';
import { healthOf } from '../../kubernetes/workloads/health.js';
import { type Client, fail } from '../../runtime/client.js';
import type { Manifests } from '../../world/action.js';
import { call, failureIn, wrapping } from '../common/calls.js';
import { withStatuses } from '../common/installer.js';
import { shared } from '../common/messages.js';
import type { HelmJob, Update, WithJob } from './context.js';
import { HelmClient } from './helm-client.js';
import { library } from './messages.js';
import { hookEvents, isDefinition, listedIn, requireKinds } from './render.js';
import { entries, isOn } from './spec.js';
import type { Revision, TestHooks } from './storage.js';
import { createObjects, deleteObjects, errorList } from './update-objects.js';
import { notGone, usesKstatus } from './wait.js';

export type Phase = 'pre' | 'post' | 'test';
export type HookRun = WithJob & { readonly phase: Phase };
type Policy = 'before-hook-creation' | 'hook-succeeded' | 'hook-failed';

const revisionOf = ({ job }: WithJob): Revision => job.revision as Revision;
const isHelm4 = ({ settings }: WithJob): boolean => settings.behaviours.helm4Defaults === true;

const eventOf = ({ job, phase }: HookRun): string =>
  phase === 'test' ? phase : `${phase}-${job.verb === 'uninstall' ? 'delete' : job.verb}`;

const weightOf = ({ metadata }: KubeObject): number =>
  Number(/^[-+]?\d+$/.exec(String(metadata.annotations?.['helm.sh/hook-weight']))?.[0] ?? 0);

function passesFilters({ object }: HookRun, { metadata }: KubeObject): boolean {
  const filters = entries(object, 'test', 'filters');
  const included = filters.filter(({ exclude }) => exclude !== true);
  if (filters.some(({ name, exclude }) => exclude === true && name === metadata.name)) return false;
  return included.length === 0 || included.some(({ name }) => name === metadata.name);
}

const hooksFor = (run: HookRun): Manifests =>
  revisionOf(run).hooks.filter((hook) => hookEvents(hook).includes(eventOf(run)));

/** In the order in which they run, one at a time. */
export function hooksOf(run: HookRun): Manifests {
  if (isOn(run.object, run.job.verb, 'disableHooks')) return [];
  return hooksFor(run)
    .filter((hook) => run.phase !== 'test' || passesFilters(run, hook))
    .sort((a, b) => weightOf(a) - weightOf(b) || compareText(a.metadata.name, b.metadata.name));
}

const currentHook = (run: HookRun): KubeObject => hooksOf(run)[run.job.hook ?? 0] as KubeObject;

/** A scenario's charts have no file names, so a hook's file is named after the hook. */
const pathOf = (run: HookRun, hook: KubeObject): string =>
  `${revisionOf(run).chartName}/templates/${hook.metadata.name}.yaml`;

function failed(run: HookRun, error: string): HelmJob {
  const { job } = run;
  const wording = { install: library.installHookFailed, upgrade: library.upgradeHookFailed }[job.verb as string];
  return { ...job, error: wording?.({ event: eventOf(run), error }) ?? error, failedIn: 'hooks', lingers: undefined };
}

/** Whether the policy applies to the hook. */
function deleteByPolicy(helm: HelmClient, run: HookRun, hook: KubeObject, policy: Policy): boolean {
  const policies = listedIn(hook, 'helm.sh/hook-delete-policy') ?? ['before-hook-creation'];
  if (isDefinition(hook) || !policies.includes(policy)) return false;
  wrapping(helm.client, library.hookInvalid, { path: pathOf(run, hook) }, () => requireKinds(helm.client, [hook]));
  const [message] = deleteObjects(helm, [keyOf(hook)]);
  if (message) fail({ message });
  return true;
}

function createHook(helm: HelmClient, run: HookRun, hook: KubeObject): void {
  const serverSide = run.job.verb === 'uninstall' ? isHelm4(run) : revisionOf(run).serverSide;
  const error = createObjects(helm, serverSide, [hook]);
  if (error) fail({ message: library.hookNotCreated({ event: eventOf(run), path: pathOf(run, hook), error }) });
}

const waitsForOldHook = (run: HookRun): boolean =>
  run.settings.behaviours.helmAtomicRelease === true &&
  !(isHelm4(run) && isOn(run.object, run.job.verb, 'disableWait'));

/** Runs hooks up to the next that takes time. After the last, `job.hook` is unset. */
const startHooks = call((run: HookRun, client): HelmJob => {
  const helm = new HelmClient(client, run, run.job);
  const hooks = hooksOf(run);
  let job: HelmJob = { ...run.job, lingers: undefined };
  const failure = failureIn(() => {
    for (let index = job.hook ?? 0; index < hooks.length; index++) {
      const hook = hooks[index] as KubeObject;
      job = { ...job, hook: index };
      const deleted = deleteByPolicy(helm, run, hook, 'before-hook-creation');
      if (deleted && waitsForOldHook(run) && storedObject(client.tx, keyOf(hook))) {
        job = { ...job, lingers: true };
        return;
      }
      // Helm stores the release before each hook, and an uninstall has changed its status by then.
      if (job.verb === 'uninstall' && !job.stored) job = helm.markUninstalling(job);
      createHook(helm, run, hook);
      if (hook.kind === 'Job' || hook.kind === 'Pod') return;
    }
    for (const hook of hooks) deleteByPolicy(helm, run, hook, 'hook-succeeded');
    job = { ...job, hook: undefined };
  });
  return failure ? failed({ ...run, job }, failure.message) : job;
});

/** From Helm 4 a test is always polled, and so are the hooks of an action that does not wait. */
const isPolled = (run: HookRun): boolean =>
  usesKstatus(run) || (isHelm4(run) && (run.phase === 'test' || isOn(run.object, run.job.verb, 'disableWait')));

function giveUp(run: HookRun, client: Client, error: string): HelmJob {
  const helm = new HelmClient(client, run, run.job);
  const earlier = isHelm4(run) ? hooksOf(run).slice(0, run.job.hook) : [];
  failureIn(() => deleteByPolicy(helm, run, currentHook(run), 'hook-failed'));
  for (const hook of earlier) failureIn(() => deleteByPolicy(helm, run, hook, 'hook-succeeded'));
  return failed(run, errorList(client, [error]));
}

const awaitHook = call((run: HookRun, client): HelmJob => {
  const { job } = run;
  const hook = currentHook(run);
  const key = keyOf(hook);
  if (job.lingers) {
    client.waitUntil(storedObject(client.tx, key) === null);
    return job;
  }
  const status = healthOf(client, key);
  if (status === 'Failed') {
    const watched = (hook.kind === 'Job' ? library.hookJobFailed : library.hookPodFailed)(parseKey(key));
    return giveUp(run, client, isPolled(run) ? shared.waitFailedEarly(withStatuses([{ key, status }])) : watched);
  }
  const mayGo = !isPolled(run) || hook.spec?.ttlSecondsAfterFinished !== undefined;
  client.waitUntil(status === 'Current' || (status === 'NotFound' && mayGo));
  return { ...job, hook: (job.hook ?? 0) + 1 };
});

const abandonHook = call((run: HookRun, client): HelmJob => {
  const key = keyOf(currentHook(run));
  client.cause(`The ${run.job.verb} timed out waiting for its hook ${displayKey(key)}.`);
  if (run.job.lingers) return failed(run, notGone(run, key));
  const polled = shared.waitTimedOut(withStatuses([{ key, status: healthOf(client, key) }]));
  return giveUp(run, client, isPolled(run) ? polled : library.hookTimedOut({}));
});

/** Stores how each test ended. One that did not run has no phase. */
const recordTests = call((context: WithJob, client): Update => {
  const run: HookRun = { ...context, phase: 'test' };
  const { job, settings } = context;
  const helm = new HelmClient(client, context, job);
  const chosen = hooksOf(run);
  const last = job.error === undefined ? chosen.length : (job.hook ?? chosen.length);
  const phaseOf = (hook: KubeObject): TestHooks[string] => {
    const index = chosen.indexOf(hook);
    return index < 0 || index > last ? {} : { phase: index === last ? 'Failed' : 'Succeeded' };
  };
  const listed = settings.behaviours.helmListsChosenTests ? chosen : hooksFor(run);
  const testHooks = Object.fromEntries(listed.map((hook) => [hook.metadata.name, phaseOf(hook)]));
  const { manifests, hooks, version } = revisionOf(context);
  if (manifests.length + hooks.length === 0) client.assume('The tests of a chart that is not given are taken to pass.');
  helm.amend(version, { testHooks });
  return { job: { ...job, stored: true }, revisions: helm.stored() };
});

export const hookCalls = { startHooks, awaitHook, abandonHook, recordTests };
