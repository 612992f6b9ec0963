import { nextCounter, restartCounter } from '../../../src/engine/counters.js';
import { isServed } from '../../kubernetes/cluster/server.js';
import { groupKindOf, type KubeObject, keyOf, kindDefinedBy, parseKey } from '../../kubernetes/object.js';
import { type Chart, digestOf, entryOf } from '../../remotes/content.js';
import { fail } from '../../runtime/client.js';
import type { Manifests } from '../../world/action.js';
import { call, failureIn, wrapping } from '../common/calls.js';
import { featureGate } from '../common/process-settings.js';
import type { HelmContext, HelmJob, WithJob } from './context.js';
import { HelmClient } from './helm-client.js';
import { library } from './messages.js';
import { isDefinition, originLabels, ownershipError, renderChart } from './render.js';
import { field, isOn, MAX_NAME_LENGTH, targetNamespace } from './spec.js';
import { isPending, type Revision } from './storage.js';

const NAME = /^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$/;
const OPAQUE = 'A chart whose manifests are not given is taken to hold one healthy workload.';

type Plan = { readonly revision: Revision; readonly replaces: Manifests };

export const usesHelm4Defaults = ({ settings }: HelmContext): boolean =>
  settings.behaviours.helm4Defaults === true && !featureGate(settings, 'UseHelm3Defaults');

function appliesServerSide(context: WithJob, last: Revision | undefined): boolean {
  if (!context.settings.behaviours.helm4Defaults) return false;
  const asked = field(context.object, context.job.verb, 'serverSideApply') ?? 'auto';
  if (asked !== 'auto') return asked === true || asked === 'enabled';
  return context.job.verb === 'install' ? usesHelm4Defaults(context) : last?.serverSide === true;
}

function newRevision(helm: HelmClient, context: WithJob, namespace: string, last: Revision | undefined): Revision {
  const { object, job, values = '' } = context;
  const chart = context.chart as Chart;
  const rendered = renderChart(helm.client, object, helm.isRemote ? [] : chart.manifests, {
    name: job.name,
    namespace,
  });
  return {
    name: job.name,
    namespace,
    version: last ? nextCounter(last.version) : restartCounter(`helm ${job.storageNamespace}/${job.name}`),
    status: job.verb === 'install' ? 'pending-install' : 'pending-upgrade',
    chartName: chart.name,
    chartVersion: chart.version,
    configDigest: values,
    digest: `sha256:${digestOf([chart, values, originLabels(object)])}`,
    serverSide: appliesServerSide(context, last),
    ...rendered,
  };
}

/** A definition in the same chart counts as one of its `crds/`, which go in first. */
function requireKinds(helm: HelmClient, manifests: Manifests): void {
  const defined = manifests.filter(isDefinition).map(kindDefinedBy);
  for (const manifest of manifests) {
    if (defined.includes(groupKindOf(manifest)) || isServed(helm.client, manifest)) continue;
    fail({ message: library.kindUnknown({ ...parseKey(keyOf(manifest)), apiVersion: manifest.apiVersion }) });
  }
}

function requireOwnership(helm: HelmClient, { object, settings, job }: WithJob, { revision, replaces }: Plan): void {
  const adopts = settings.behaviours.helmTakesOwnership && !isOn(object, job.verb, 'disableTakeOwnership');
  const known = replaces.map(keyOf);
  wrapping(helm.client, library.cannotContinue, { verb: job.verb === 'install' ? 'install' : 'update' }, () => {
    for (const wanted of revision.manifests.filter((manifest) => !known.includes(keyOf(manifest)))) {
      const live = wrapping(helm.client, library.objectUnreadable, {}, () => helm.get(keyOf(wanted)));
      const message = live && !adopts ? ownershipError(live, wanted) : undefined;
      if (message) fail({ message });
    }
  });
}

function createIfAbsent(helm: HelmClient, manifest: KubeObject): void {
  const failure = failureIn(() => helm.write(keyOf(manifest), { verb: 'create', body: manifest }));
  if (failure && failure.reason !== 'AlreadyExists') fail(failure);
}

function planInstall(helm: HelmClient, context: WithJob, [last]: readonly Revision[]): Plan {
  const { object, job } = context;
  if (!NAME.test(job.name) || job.name.length > MAX_NAME_LENGTH) {
    fail({ message: library.nameInvalid({ name: job.name, pattern: NAME.source, length: MAX_NAME_LENGTH }) });
  }
  const reusable = isOn(object, 'install', 'replace') && (last?.status === 'uninstalled' || last?.status === 'failed');
  if (last && !reusable) fail({ message: library.nameInUse({}) });
  const name = targetNamespace(object);
  const plan = { revision: newRevision(helm, context, name, last), replaces: [] };
  wrapping(helm.client, library.manifestsInvalid, {}, () => requireKinds(helm, plan.revision.manifests));
  requireOwnership(helm, context, plan);
  if (!helm.isRemote && field(object, 'targetNamespace') && isOn(object, 'install', 'createNamespace')) {
    createIfAbsent(helm, { apiVersion: 'v1', kind: 'Namespace', metadata: { name, labels: { name } } });
  }
  return plan;
}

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
  // An upgrade stays in the namespace of the release that it finds.
  const plan = { revision: newRevision(helm, context, current.namespace, last), replaces: current.manifests };
  requireKinds(helm, plan.revision.manifests);
  requireOwnership(helm, context, plan);
  return plan;
}

function planRollback(context: WithJob, history: readonly Revision[]): Plan {
  const { to } = context.job;
  const [last] = history;
  const target = to === undefined ? history[1] : history.find(({ version }) => version === to);
  if (!last || !target) fail({ message: library.releaseNotFound({}) });
  const serverSide = appliesServerSide(context, target);
  const revision: Revision = { ...target, version: nextCounter(last.version), status: 'pending-rollback', serverSide };
  return { revision, replaces: last.manifests };
}

function installDefinitions(helm: HelmClient, { object, job }: WithJob): void {
  const skips = job.verb !== 'install' || isOn(object, 'install', 'skipCRDs');
  if (helm.isRemote || (field(object, job.verb, 'crds') ?? (skips ? 'Skip' : 'Create')) === 'Skip') return;
  for (const crd of entryOf(helm.client.world.scenario.chartCrds, helm.client.key) ?? []) {
    wrapping(helm.client, library.definitionsFailed, {}, () => createIfAbsent(helm, crd));
  }
}

/** Helm's checks before it applies the chart. They end by storing a pending revision, which is Helm's lock. */
export const prepare = call((context: WithJob, client): HelmJob => {
  const { job } = context;
  const helm = new HelmClient(client, context, job);
  const history = helm.history();
  installDefinitions(helm, context);
  const planner = job.verb === 'install' ? planInstall : planUpgrade;
  const { revision, replaces } =
    job.verb === 'rollback' ? planRollback(context, history) : planner(helm, context, history);
  const failure = failureIn(() => helm.create(revision));
  if (failure) return { ...job, revision: job.verb === 'install' ? revision : undefined, error: failure.message };
  const opaque = revision.manifests.length + revision.hooks.length === 0;
  if (opaque) client.assume(OPAQUE);
  const rollsOut = opaque && history[0]?.digest !== revision.digest;
  return { ...job, revision, replaces, stored: true, rollout: rollsOut ? client.world.scenario.cluster.rollout : 0 };
});
