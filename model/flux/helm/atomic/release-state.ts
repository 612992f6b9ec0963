// Source: fluxcd/helm-controller v1.6.3 internal/reconcile/state.go, internal/action/{verify,reset}.go.
import type { KubeObject } from '../../../kubernetes/object.js';
import { asList } from '../../../kubernetes/plain-data.js';
import { withStatus } from '../../common/conditions.js';
import { REQUESTED_AT } from '../../common/reconcile.js';
import type { HelmContext } from '../context.js';
import { withoutFailures } from '../remediation.js';
import { field, shortReleaseName, storageNamespace, targetNamespace } from '../spec.js';
import { isPending, type Snapshot, snapshotOf, wasDeployed } from '../storage.js';
import { latestOf } from '../storage-calls.js';

export type ReleaseState = 'Absent' | 'Locked' | 'Unmanaged' | 'Failed' | 'OutOfSync' | 'Deployed' | 'Unknown';

/** Newest first. */
export const historyOf = (object: KubeObject): readonly Snapshot[] =>
  asList(object.status?.history) as readonly Snapshot[];

export const isSame = (a: Snapshot, b: Snapshot): boolean =>
  a.version === b.version && a.status === b.status && a.digest === b.digest;

/** `Deployed` is in sync unless it has drifted. The reason is as the log gives it. */
export function releaseState(context: HelmContext): { state: ReleaseState; reason?: string } {
  const stored = latestOf(context);
  const [known] = historyOf(context.object);
  if (!stored) return { state: 'Absent', reason: 'no release in storage for object' };
  if (isPending(stored)) return { state: 'Locked', reason: `release with status '${stored.status}'` };
  if (known && !isSame(known, stored)) {
    return { state: 'Unmanaged', reason: 'release not observed to be made for object' };
  }
  if (stored.status === 'uninstalled') return { state: 'Absent', reason: 'found uninstalled release in storage' };
  if (!known) return { state: 'Unmanaged', reason: 'found existing release in storage' };
  if (stored.status === 'failed') return { state: 'Failed' };
  if (stored.status !== 'deployed') {
    return { state: 'Unknown', reason: `unable to determine state for release with status '${stored.status}'` };
  }
  if (stored.chartName !== context.chart?.name || stored.chartVersion !== context.chart.version) {
    return { state: 'OutOfSync', reason: 'release chart changed' };
  }
  if (stored.configDigest !== context.values) return { state: 'OutOfSync', reason: 'release config values changed' };
  return { state: 'Deployed' };
}

export const rollbackTarget = (object: KubeObject): Snapshot | undefined =>
  historyOf(object).slice(1).find(wasDeployed);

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
export function takeRequest(object: KubeObject, kind: 'Reset' | 'Force'): { object: KubeObject; requested: boolean } {
  const { annotations } = object.metadata;
  const at = annotations?.[`reconcile.fluxcd.io/${kind.toLowerCase()}At`];
  if (at === undefined) return { object, requested: false };
  const handled = `lastHandled${kind}At`;
  const isNew = object.status?.[handled] !== at && object.status?.lastHandledReconcileAt !== at;
  return { object: withStatus(object, { [handled]: at }), requested: isNew && at === annotations?.[REQUESTED_AT] };
}

/** Records what is about to be attempted. Anything new in it earns a fresh set of retries. */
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
export function withAdoptedRelease(context: HelmContext): KubeObject {
  const { object } = context;
  const stored = latestOf(context);
  const adopts = stored && object.status?.lastReleaseRevision !== undefined && historyOf(object).length === 0;
  return withStatus(object, {
    ...(adopts && { history: [snapshotOf(stored)] }),
    lastReleaseRevision: undefined,
    lastAppliedRevision: undefined,
    lastAttemptedValuesChecksum: undefined,
  });
}
