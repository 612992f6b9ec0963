import type { KubeObject } from '../../../kubernetes/object.js';
import { asList } from '../../../kubernetes/plain-data.js';
import { conditionOf, withStatus } from '../../common/conditions.js';
import { REQUESTED_AT } from '../../common/reconcile.js';
import type { HelmContext, Update } from '../context.js';
import { atomic } from '../messages.js';
import { postRenderDigests } from '../post-render.js';
import { activeRemediation, remediationOf, withoutFailures } from '../remediation.js';
import { field, isOn, shortReleaseName, storageNamespace, targetNamespace } from '../spec.js';
import { failedTest, historyEntry, isPending, type Snapshot, wasDeployed } from '../storage.js';
import { latestOf } from '../storage-calls.js';

export type ReleaseState =
  'Absent' | 'Locked' | 'Unmanaged' | 'Failed' | 'OutOfSync' | 'Untested' | 'Deployed' | 'Unknown';

/** Newest first. */
export const historyOf = (object: KubeObject): readonly Snapshot[] =>
  asList(object.status?.history) as readonly Snapshot[];

const isSame = (a: Snapshot, b: Snapshot): boolean =>
  a.version === b.version && a.status === b.status && a.digest === b.digest;

/** `Deployed` is in sync unless it has drifted. `text` is the line for the log. */
export function releaseState(context: HelmContext): { state: ReleaseState; text?: string } {
  const stored = latestOf(context);
  const [known] = historyOf(context.object);
  if (!stored) return { state: 'Absent', text: atomic.notInStorage({}) };
  if (isPending(stored)) return { state: 'Locked', text: atomic.locked(stored) };
  if (known && !isSame(known, stored)) return { state: 'Unmanaged', text: atomic.notObserved({}) };
  if (stored.status === 'uninstalled') return { state: 'Absent', text: atomic.uninstalledInStorage({}) };
  if (!known) return { state: 'Unmanaged', text: atomic.foundInStorage({}) };
  if (stored.status === 'failed') return { state: 'Failed', text: atomic.inFailedState({}) };
  if (stored.status !== 'deployed') return { state: 'Unknown', text: atomic.statusUnknown(stored) };
  if (stored.chartName !== context.chart?.name || stored.chartVersion !== context.chart.version) {
    return { state: 'OutOfSync', text: atomic.chartChanged({}) };
  }
  if (stored.configDigest !== context.values) return { state: 'OutOfSync', text: atomic.valuesChanged({}) };
  const text = postRenderChange(context);
  if (text) return { state: 'OutOfSync', text };
  if (!isOn(context.object, 'test', 'enable')) return { state: 'Deployed' };
  if (!known.testHooks) return { state: 'Untested', text: atomic.untested({}) };
  const counts = activeRemediation(context.object)?.ignoresTests === false;
  return counts && failedTest(known) ? { state: 'Failed', text: atomic.testInFailedPhase({}) } : { state: 'Deployed' };
}

/** Looked for only in a new generation, which up to Flux 2.7 any write of Ready uses up. */
function postRenderChange({ object, settings: { behaviours } }: HelmContext): string | undefined {
  const { status, metadata } = object;
  const seen = behaviours.helmKeepsPostRenderChange ? status : conditionOf(object, 'Ready');
  if (!behaviours.helmTracksPostRenderers || !seen || seen.observedGeneration === metadata.generation) return undefined;
  const [changed] = Object.entries(postRenderDigests(object)).find(([name, digest]) => status?.[name] !== digest) ?? [];
  if (!changed) return undefined;
  return changed === 'observedPostRenderersDigest' ? atomic.postRenderersChanged({}) : atomic.commonMetadataChanged({});
}

export const rollbackTarget = (object: KubeObject): Snapshot | undefined =>
  historyOf(object)
    .slice(1)
    .find((entry) => wasDeployed(entry) && (remediationOf(object, 'upgrade').ignoresTests || !failedTest(entry)));

export function rollbackTargetIsStored({ object, revisions = [] }: HelmContext): boolean {
  const target = rollbackTarget(object);
  return revisions.some((revision) => target && isSame(revision, target));
}

/** What has changed that an upgrade can't follow. */
export function changedTarget({ object, chart }: HelmContext): string | undefined {
  const [known] = historyOf(object);
  const storedIn = object.status?.storageNamespace;
  if (!storedIn || !known) return undefined;
  if (storedIn !== storageNamespace(object)) return 'storage namespace';
  if (known.namespace !== targetNamespace(object)) return 'release namespace';
  if (known.name !== shortReleaseName(object)) return 'release name';
  const inPlace = field(object, 'upgrade', 'chartNameChangeStrategy') === 'InPlaceUpdate';
  return known.chartName === chart?.name || inPlace ? undefined : 'chart name';
}

/** `resetAt` and `forceAt` count once, and only along with an equal `requestedAt`. */
function takeRequest(object: KubeObject, kind: 'Reset' | 'Force'): { object: KubeObject; requested: boolean } {
  const { annotations } = object.metadata;
  const at = annotations?.[`reconcile.fluxcd.io/${kind.toLowerCase()}At`];
  if (at === undefined) return { object, requested: false };
  const handled = `lastHandled${kind}At`;
  const isNew = object.status?.[handled] !== at && object.status?.lastHandledReconcileAt !== at;
  return { object: withStatus(object, { [handled]: at }), requested: isNew && at === annotations?.[REQUESTED_AT] };
}

/** Records what is about to be attempted. A new generation, chart version or set of values resets the failure counts. */
export function withAttempt(context: HelmContext): KubeObject {
  const { object, requested } = takeRequest(context.object, 'Reset');
  const attempt = {
    lastAttemptedGeneration: object.metadata.generation,
    lastAttemptedRevision: context.chart?.version,
    lastAttemptedConfigDigest: context.values,
  };
  const isNew = requested || Object.entries(attempt).some(([name, value]) => object.status?.[name] !== value);
  return withStatus(isNew ? withoutFailures(object) : object, {
    ...attempt,
    storageNamespace: storageNamespace(object),
  });
}

/** Takes over a release that was made before the rewrite. Source: v0.37.0 internal/controller, adoptLegacyRelease. */
function withAdoptedRelease(context: HelmContext): KubeObject {
  const { object } = context;
  const stored = latestOf(context);
  const adopts = stored && object.status?.lastReleaseRevision !== undefined && historyOf(object).length === 0;
  return withStatus(object, {
    ...(adopts && { history: [historyEntry(stored)] }),
    ...(adopts && context.settings.behaviours.helmTracksPostRenderers && postRenderDigests(object)),
    lastReleaseRevision: undefined,
    lastAppliedRevision: undefined,
    lastAttemptedValuesChecksum: undefined,
  });
}

/** Begins a round of the loop, once Helm's storage has been read. */
export function observeStorage(context: HelmContext): Update {
  const { object, requested } = takeRequest(withAdoptedRelease(context), 'Force');
  return { object, forced: requested, drifted: undefined, job: undefined, next: undefined };
}
