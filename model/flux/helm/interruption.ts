// The feature gate CancelHealthCheckOnNewRevision.
// Source: fluxcd/helm-controller v1.6.1 internal/controller; fluxcd/pkg runtime/v0.110.1 controller/reconciler.go.

import { type KubeObject, type ObjectKey, parseKey } from '../../kubernetes/object.js';
import type { Client } from '../../runtime/client.js';
import type { Settings } from '../../runtime/definition.js';
import { call } from '../common/calls.js';
import { marked } from '../common/conditions.js';
import { featureGate } from '../common/process-settings.js';
import { generationOrRequestChanged } from '../common/reconcile.js';
import type { Update } from './context.js';
import { atomic } from './messages.js';
import { ATOMIC_CONTROLLER, sourceKey } from './spec.js';
import { configKeysOf, isAttempted } from './watches.js';

export const cancelsWaits = (settings: Settings<string>): boolean =>
  settings.behaviours.helm4Defaults === true && featureGate(settings, 'CancelHealthCheckOnNewRevision');

/** Whether the release has been queued again since this reconcile began. */
export const isInterrupted = (client: Client): boolean =>
  cancelsWaits(client.settings) &&
  client.tx.peek(`queue ${client.process.name} ${ATOMIC_CONTROLLER} ${client.key}`).value === 'dirty';

/** The queue does not keep who woke it, so this is the first candidate that has changed. */
function triggerOf(client: Client, release: KubeObject): ObjectKey {
  const changed = (cached: KubeObject): boolean => generationOrRequestChanged(release, cached, client.settings);
  if (client.getCached(client.key, changed) !== false) return client.key;
  const source = sourceKey(release) as ObjectKey;
  const [config] = configKeysOf(release).filter(Boolean);
  return config && client.getCached(source, (cached) => isAttempted(release, cached)) ? config : source;
}

/** Whatever error the release ended in gives way to a requeue. */
export const reportInterruption = call((release: KubeObject, client): Update => {
  if (!isInterrupted(client)) return {};
  const text = atomic.interrupted(parseKey(triggerOf(client, release)));
  return { object: marked(release, 'Ready', 'False', text), result: { requeue: true } };
});
