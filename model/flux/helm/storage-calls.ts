import { jsonEqual } from '../../../src/engine/json.js';
import { displayKey, type KubeObject } from '../../kubernetes/object.js';
import type { Client } from '../../runtime/client.js';
import { call, failureIn } from '../common/calls.js';
import type { HelmContext, HelmJob, Update } from './context.js';
import { driftIn } from './drift.js';
import { HelmClient } from './helm-client.js';
import { releaseName, shortReleaseName, storageNamespace, type Verb } from './spec.js';
import { fullName, isPending, type Revision } from './storage.js';

/** An action on the release that the spec names. */
export function jobFor({ object, settings }: HelmContext, verb: Verb): HelmJob {
  const name = settings.behaviours.helmAtomicRelease ? shortReleaseName(object) : releaseName(object);
  return { verb, name, storageNamespace: storageNamespace(object) };
}

const helmFor = (client: Client, context: HelmContext): HelmClient =>
  new HelmClient(client, context, jobFor(context, 'upgrade'));

export const latestOf = ({ revisions }: HelmContext): Revision | undefined => revisions?.[0];

export const readStorage = call((context: HelmContext, client) => ({ revisions: helmFor(client, context).history() }));

/** Source: fluxcd/helm-controller v0.37.0 internal/reconcile/unlock.go. */
export const unlock = call((context: HelmContext, client): readonly Revision[] => {
  const helm = helmFor(client, context);
  const [last] = helm.history();
  if (last && isPending(last)) {
    helm.amend(last.version, { status: 'failed' });
    client.tell('event', `unlocks the Helm release ${fullName(last)}, which was ${last.status}`);
  }
  return helm.stored();
});

export const detectDrift = call((context: HelmContext, client): Update => {
  const drift = driftIn(helmFor(client, context), context.object, latestOf(context) as Revision);
  if (context.settings.behaviours.helmAtomicRelease) return { drifted: drift.map(({ text }) => text) };
  const changed = drift.flatMap(({ key, write }) =>
    write ? [`${displayKey(key)} ${write.verb === 'create' ? 'created' : 'configured'}`] : [],
  );
  return { drifted: changed };
});

/** A correction that fails is only an event. Source: v0.37.0 internal/reconcile/correct_cluster_drift.go. */
export const correctDrift = call((context: HelmContext, client): void => {
  const helm = helmFor(client, context);
  for (const { key, write } of driftIn(helm, context.object, latestOf(context) as Revision)) {
    const failure = write && failureIn(() => helm.write(key, write));
    if (failure) client.cause(`The drift of ${displayKey(key)} can't be corrected: ${failure.message}.`);
  }
});

/**
 * The next reconcile would take a release that is missing from a stale history for someone else's.
 * Source: fluxcd/helm-controller v0.37.0 internal/controller/helmrelease_controller.go, waitForHistoryCacheSync.
 */
export const awaitCache = call((release: KubeObject, client): void => {
  const synced = client.getCached(client.key, (cached) => jsonEqual(cached.status?.history, release.status?.history));
  client.waitUntil(synced !== false);
});
