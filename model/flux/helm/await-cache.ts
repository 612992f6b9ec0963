import { jsonEqual } from '../../../src/engine/json.js';
import type { KubeObject } from '../../kubernetes/object.js';
import { call } from '../common/reconcile.js';

/**
 * The next reconcile would take a release that is missing from a stale history for someone else's.
 * Source: fluxcd/helm-controller v0.37.0 internal/controller/helmrelease_controller.go, waitForHistoryCacheSync.
 */
export const awaitCache = call((release: KubeObject, client): void => {
  const synced = client.getCached(client.key, (cached) => jsonEqual(cached.status?.history, release.status?.history));
  client.waitUntil(synced !== false);
});
