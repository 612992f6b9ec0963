import type { JsonObject } from '../../../src/engine/json.js';
import type { ControllerDefinition } from '../../runtime/definition.js';
import type { ReconcileError } from '../common/calls.js';
import { hasCondition, marked, reconciling, withStatus } from '../common/conditions.js';
import type { FetchContext, ReportError } from '../common/fetch-stages.js';
import type { FilledMessage, InRelease } from '../common/messages.js';
import {
  acknowledgeRequest,
  type FinalizerStyle,
  type FluxController,
  fluxController,
} from '../common/reconcile-chart.js';
import {
  begun,
  failedAfterRewrite,
  failedBeforeRewrite,
  observedIfSettled,
  onlyReady,
  retried,
  succeeded,
} from '../source/summary.js';
import { has, type ImageContext } from './behaviours.js';

/** Both image controllers were rewritten in the same way, each in a release of its own. */
export const beforeImageRewrite = ({ settings: { behaviours } }: InRelease): boolean =>
  !('imageRewrite' in behaviours || 'automationRewrite' in behaviours);

export const imageFailed: ReportError = (context, error, retry) =>
  (beforeImageRewrite(context) ? failedBeforeRewrite : failedAfterRewrite)(context, error, retry);

/** `progress` is how far the reconcile had got. An `unreported` error is returned without a condition of its own. */
export type ReflectorError = ReconcileError & { readonly progress?: FilledMessage; readonly unreported?: boolean };

/**
 * An error that stalls, or is unreported, becomes Ready's only if Ready is not False already.
 * Source: fluxcd/pkg runtime/v0.110.1, reconcile/result.go.
 */
export const reflectorFailed: ReportError = (context, error: ReflectorError, retry) => {
  if (beforeImageRewrite(context)) return failedBeforeRewrite(context, error, retry);
  const object = error.progress ? reconciling(context.object, error.progress) : begun(context.object);
  const keepsReady = (retry === 'Stalling' || error.unreported) && hasCondition(object, 'Ready', 'False');
  return retried({ ...context, object: keepsReady ? object : marked(object, 'Ready', 'False', error) }, error, retry);
};

/** Ends a reconcile that went well, with what it found in the status. */
export function imageReady(context: ImageContext, status: JsonObject, text: FilledMessage, after?: number) {
  const object = withStatus(context.object, status);
  const ready = beforeImageRewrite(context) ? onlyReady(object, 'True', text) : succeeded(object, text);
  return { object: ready, result: after === undefined ? {} : { after }, found: undefined };
}

/** Reports the error in the status only. With no error returned and no timer, only an event brings another reconcile. */
export const unretried = (context: FetchContext) => ({
  object: imageFailed(context, context.error as ReconcileError, 'Generic').object,
  error: undefined,
});

function finalizer(settings: ImageContext['settings']): FinalizerStyle {
  if (!beforeImageRewrite({ settings })) return 'own-reconcile';
  return has({ settings }, 'imageFinalizers') ? 'patch' : 'none';
}

const conclude = (context: ImageContext): Partial<ImageContext> => ({
  object: acknowledgeRequest(beforeImageRewrite(context) ? context.object : observedIfSettled(context.object)),
});

export function imageController(options: Omit<FluxController<ImageContext>, 'finalizer'>): ControllerDefinition {
  return fluxController<ImageContext>({ finalizer, conclude, wholeStatus: beforeImageRewrite, ...options });
}
