// Source: helm/helm v3.16.1 and v4.2.2 pkg/action/{install,upgrade,rollback,validate}.go.

import { nextCounter, restartCounter } from '../../../src/engine/counters.js';
import { type KubeObject, keyOf, parseKey } from '../../kubernetes/object.js';
import { type Chart, digestOf, entryOf } from '../../remotes/content.js';
import { isInternal } from '../../remotes/prebuilt.js';
import { fail } from '../../runtime/client.js';
import type { Manifests } from '../../world/action.js';
import { attempt, call, failureIn, wrapping } from '../common/calls.js';
import type { HelmJob, WithJob } from './context.js';
import { HelmClient } from './helm-client.js';
import { library } from './messages.js';
import { postRender, postRenderersOf } from './post-render.js';
import { movedTo, originLabels, ownershipError, placeChart, requireKinds } from './render.js';
import { renderingFor } from './rendering.js';
import { field, isOn, MAX_NAME_LENGTH, targetNamespace } from './spec.js';
import { isPending, type Revision } from './storage.js';
import { applyObject } from './update-objects.js';
import { valuesDigest, withPreserved } from './values.js';
import { usesHelm4Defaults } from './wait.js';

const NAME = /^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$/;
const OPAQUE = 'A chart whose manifests are not given is taken to hold one healthy workload.';

/** With an error, Helm returns the revision but does not store it. */
type Plan = Pick<HelmJob, 'replaces' | 'original' | 'error'> & { readonly revision: Revision };

function appliesServerSide(context: WithJob, last: Revision | undefined): boolean {
  if (!context.settings.behaviours.helm4Defaults) return false;
  const asked = field(context.object, context.job.verb, 'serverSideApply') ?? 'auto';
  if (asked !== 'auto') return asked === true || asked === 'enabled';
  return context.job.verb === 'install' ? usesHelm4Defaults(context) : last?.serverSide === true;
}

function newRevision(
  helm: HelmClient,
  context: WithJob,
  chart: Manifests,
  last?: Revision,
  current?: Revision,
): Revision {
  const { object, job, config: composed = {} } = context;
  const { name: chartName, version: chartVersion } = context.chart as Chart;
  // An upgrade stays in the namespace of the release that it finds.
  const owner = { name: job.name, namespace: current?.namespace ?? targetNamespace(object) };
  const preserves = current && isOn(object, 'upgrade', 'preserveValues');
  const config = preserves ? withPreserved(composed, current.config) : composed;
  const configDigest = valuesDigest(config);
  return {
    ...owner,
    version: last ? nextCounter(last.version) : restartCounter(`helm ${job.storageNamespace}/${job.name}`),
    status: job.verb === 'install' ? 'pending-install' : 'pending-upgrade',
    chartName,
    chartVersion,
    config,
    configDigest,
    digest: `sha256:${digestOf([context.chart as Chart, configDigest, originLabels(object)])}`,
    serverSide: appliesServerSide(context, last),
    postRenderers: postRenderersOf(object),
    ...placeChart(helm.client, chart, targetNamespace(object), owner),
  };
}

/** A scenario's charts have no templates, so values change nothing in them. A repository's were rendered by helm. */
function render({ client, isRemote }: HelmClient, context: WithJob): Manifests {
  const rendering = renderingFor(client, client.key);
  if (rendering?.error !== undefined) fail({ message: rendering.error });
  const manifests = rendering?.manifests ?? (context.chart as Chart).manifests.filter((one) => !isInternal(one));
  return postRender(context, isRemote ? [] : manifests);
}

/** A scenario's chart has no folders, so a definition in it counts as one of its `crds/`, which go in first. */
function requireKindsOf({ client }: HelmClient, { manifests, floating }: Revision): void {
  requireKinds(client, manifests, floating, renderingFor(client, client.key) ? [] : manifests);
}

/** The new objects that exist already. Helm takes their manifests for those of the last revision. */
function adopted(
  helm: HelmClient,
  { object, settings, job }: WithJob,
  revision: Revision,
  known: Manifests,
): Manifests {
  const adopts = settings.behaviours.helmTakesOwnership && !isOn(object, job.verb, 'disableTakeOwnership');
  const keys = known.map(keyOf);
  return wrapping(helm.client, library.cannotContinue, { verb: job.verb === 'install' ? 'install' : 'update' }, () =>
    revision.manifests.filter((wanted) => {
      const key = keyOf(wanted);
      if (keys.includes(key)) return false;
      const live = wrapping(helm.client, library.ownerUnreadable, parseKey(key), () => helm.get(key));
      const message = live && !adopts ? ownershipError(live, wanted) : undefined;
      if (message) fail({ message });
      return live !== null;
    }),
  );
}

function createIfAbsent(helm: HelmClient, manifest: KubeObject): void {
  const failure = failureIn(() => helm.write(keyOf(manifest), { verb: 'create', body: manifest }));
  if (failure && failure.reason !== 'AlreadyExists') fail(failure);
}

function requireFreeName({ object, job, settings }: WithJob, last: Revision | undefined): void {
  if (!NAME.test(job.name) || job.name.length > MAX_NAME_LENGTH) {
    fail({ message: library.nameInvalid({ name: job.name, pattern: NAME.source, length: MAX_NAME_LENGTH }) });
  }
  const reusable = isOn(object, 'install', 'replace') && (last?.status === 'uninstalled' || last?.status === 'failed');
  if (last && !reusable) fail({ message: library.nameInUse({}, { settings }) });
}

function planInstall(helm: HelmClient, context: WithJob, [last]: readonly Revision[]): Plan {
  const { object } = context;
  wrapping(context, library.nameRefused, {}, () => requireFreeName(context, last));
  const rendered = attempt(() => render(helm, context));
  if (rendered.failure) return { revision: newRevision(helm, context, []), error: rendered.failure.message };
  const revision = newRevision(helm, context, rendered.value, last);
  wrapping(context, library.manifestsInvalid, {}, () => requireKindsOf(helm, revision));
  const replaces = adopted(helm, context, revision, []);
  if (!helm.isRemote && field(object, 'targetNamespace') && isOn(object, 'install', 'createNamespace')) {
    const name = targetNamespace(object);
    const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: { name, labels: { name } } };
    if (revision.serverSide) applyObject(helm, namespace, false);
    else createIfAbsent(helm, namespace);
  }
  if (last?.status === 'uninstalled') helm.amend(last.version, { status: 'superseded' });
  return { revision, replaces };
}

function unbuildable(helm: HelmClient, { manifests, floating }: Revision, which: string): string | undefined {
  const failure = failureIn(() => requireKinds(helm.client, manifests, floating));
  return failure && library.revisionInvalid({ which, error: failure.message });
}

const originalOf = ({ version, serverSide }: Revision): HelmJob['original'] => ({ version, serverSide });

function planUpgrade(helm: HelmClient, context: WithJob, history: readonly Revision[]): Plan {
  const [last] = history;
  if (last && isPending(last)) {
    helm.client.cause(
      `Helm's storage has the release as ${last.status}, from an action that has not finished. Helm takes that as a lock, and this helm-controller never clears one.`,
    );
    fail({ message: library.locked({}) });
  }
  const fallback = last?.status === 'failed' || last?.status === 'superseded' ? last : undefined;
  const current = history.find(({ status }) => status === 'deployed') ?? fallback;
  if (!current) {
    if (last) helm.client.cause(`Helm's storage still has the release, as ${last.status}, which can't be upgraded.`);
    fail({ message: library.nothingDeployed(context.job) });
  }
  const revision = newRevision(helm, context, render(helm, context), last, current);
  requireKindsOf(helm, revision);
  const from = movedTo(current, targetNamespace(context.object));
  const error = unbuildable(helm, from, 'current');
  if (error) return { revision, error };
  const replaces = [...from.manifests, ...adopted(helm, context, revision, from.manifests)];
  return { revision, replaces, original: originalOf(current) };
}

function planRollback(_helm: HelmClient, context: WithJob, history: readonly Revision[]): Plan {
  const { to } = context.job;
  const [last] = history;
  const target = to === undefined ? history[1] : history.find(({ version }) => version === to);
  if (!last || !target) fail({ message: library.releaseNotFound({}) });
  const home = targetNamespace(context.object);
  const revision: Revision = {
    ...movedTo(target, home),
    version: nextCounter(last.version),
    status: 'pending-rollback',
    serverSide: appliesServerSide(context, target),
    testHooks: undefined,
  };
  return { revision, replaces: movedTo(last, home).manifests, original: originalOf(last) };
}

/** The rewrite reads no `skipCRDs`, and creates definitions in an upgrade too. Source: v0.37.0 internal/action/crds.go. */
function installDefinitions(helm: HelmClient, context: WithJob, [last]: readonly Revision[]): void {
  const { object, job, settings } = context;
  const skipped = job.verb === 'upgrade' || isOn(object, 'install', 'skipCRDs');
  const policy =
    field(object, job.verb, 'crds') ?? (skipped && !settings.behaviours.helmAtomicRelease ? 'Skip' : 'Create');
  if (helm.isRemote || job.verb === 'rollback' || policy === 'Skip') return;
  for (const crd of entryOf(helm.client.world.scenario.chartCrds, helm.client.key) ?? []) {
    wrapping(helm.client, library.definitionsFailed, {}, () => createIfAbsent(helm, crd));
  }
  // A server-side apply does not fail on what exists, so it replaces under any policy. Source: v1.6.1.
  const replaces = policy === 'CreateReplace' || appliesServerSide(context, last);
  for (const crd of renderingFor(helm.client, helm.client.key)?.crds ?? []) {
    const install = (): void => (replaces ? applyObject(helm, crd, true) : createIfAbsent(helm, crd));
    wrapping(helm.client, library.definitionsFailed, {}, install);
  }
}

const PLANNERS = { install: planInstall, upgrade: planUpgrade, rollback: planRollback };

/** Helm's checks before it applies the chart. They end by storing a pending revision, which is Helm's lock. */
export const prepare = call((context: WithJob, client): HelmJob => {
  const { job } = context;
  const helm = new HelmClient(client, context, job);
  const history = helm.history();
  installDefinitions(helm, context, history);
  const plan = PLANNERS[job.verb as keyof typeof PLANNERS](helm, context, history);
  const { revision } = plan;
  if (plan.error !== undefined) return { ...job, ...plan };
  const failure = failureIn(() => helm.create(revision));
  if (failure) return { ...job, revision: job.verb === 'install' ? revision : undefined, error: failure.message };
  const opaque = revision.manifests.length + revision.hooks.length === 0;
  if (opaque) client.assume(OPAQUE);
  const rollsOut = opaque && history[0]?.digest !== revision.digest;
  // A rollback reads the manifests only now, and leaves its revision pending if it can't.
  const [last] = job.verb === 'rollback' ? history : [];
  const error = last && (unbuildable(helm, last, 'current') ?? unbuildable(helm, revision, 'new'));
  return { ...job, ...plan, error, stored: true, rollout: rollsOut ? client.world.scenario.cluster.rollout : 0 };
});
