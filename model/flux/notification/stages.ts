// What the reconciles of the three kinds share. Source: notification-controller v0.16.0, v0.28.0 and v1.1.0.
import { type JsonObject, valueAt } from '../../../src/engine/json.js';
import { type KubeObject, keyOf, type ObjectKey, parseKey } from '../../kubernetes/object.js';
import { hasUnseenKeys } from '../../kubernetes/workloads/unseen-keys.js';
import { type Client, fail } from '../../runtime/client.js';
import type { ControllerDefinition } from '../../runtime/definition.js';
import { marked, observed, reconciling, stalled, withoutConditions, withStatus } from '../common/conditions.js';
import type { Conclusion, ReportError } from '../common/fetch-stages.js';
import type { FilledMessage, InRelease } from '../common/messages.js';
import { cachesSecrets } from '../common/process-settings.js';
import type { ReconcileContext } from '../common/reconcile.js';
import { type FluxController, fluxController } from '../common/reconcile-chart.js';
import type { NotificationBehaviour } from './behaviours.js';
import { say } from './messages.js';

export const has = ({ settings }: InRelease, behaviour: NotificationBehaviour): boolean =>
  behaviour in settings.behaviours;

export function succeeded(context: ReconcileContext, text: FilledMessage, after?: number, status: JsonObject = {}) {
  const object = withStatus(withoutConditions(context.object, 'Reconciling', 'Stalled'), status);
  const result = after !== undefined && has(context, 'notificationRewrite') ? { after } : {};
  return { object: observed(marked(object, 'Ready', 'True', text)), result, found: undefined };
}

export const failed: ReportError = (context, error, retry): Conclusion => {
  const object = marked(withStatus(context.object, error.status ?? {}), 'Ready', 'False', error);
  if (retry === 'Stalling') {
    // Only a Provider's stall leaves the generation unobserved.
    return { object: stalled(object.kind === 'Provider' ? object : observed(object), error), result: {} };
  }
  const result = retry === 'Requeue' ? { requeue: true } : { error: error.message };
  if (!has(context, 'notificationPatchHelper')) return { object, result };
  const progress = say.progressing({}, context);
  const reason = has(context, 'notificationRewrite') ? 'ProgressingWithRetry' : progress.reason;
  return { object: reconciling(object, { ...progress, reason }), result };
};

/** The watch on Secrets holds only their metadata, so it is no cache to read from. */
export function readSecret(client: Client, key: ObjectKey): KubeObject {
  if (cachesSecrets('Secret', client.settings)) return client.require(key);
  return (
    client.get(key) ?? fail({ code: 404, reason: 'NotFound', message: `secrets "${parseKey(key).name}" not found` })
  );
}

/** Whether the Secret has one of the keys, or may have. No value is read, so that none can reach a message. */
export function holdsKey(client: Client, secret: KubeObject, ...keys: readonly string[]): boolean {
  if (keys.some((key) => valueAt(secret.data, key) !== undefined)) return true;
  const isUnseen = hasUnseenKeys(client.world, secret);
  if (isUnseen)
    client.assume(`Their content is not seen, so they are taken to have the key ${keys[0]}.`, keyOf(secret));
  return isUnseen;
}

type Options = Omit<FluxController<ReconcileContext>, 'finalizer'>;

export const notificationController = (options: Options): ControllerDefinition =>
  fluxController<ReconcileContext>({
    finalizer: (settings) => (has({ settings }, 'notificationFinalizers') ? 'own-reconcile' : 'none'),
    wholeStatus: (context) => !has(context, 'notificationPatchHelper'),
    // Before the rewrite, the check for suspension comes first, even before that for deletion.
    handles: ({ spec }, settings) => spec?.suspend !== true || has({ settings }, 'notificationRewrite'),
    ...options,
  });
