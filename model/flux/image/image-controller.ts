import type { JsonObject } from '../../../src/engine/json.js';
import type { ControllerDefinition } from '../../runtime/definition.js';
import type { ReconcileError } from '../common/calls.js';
import { withStatus } from '../common/conditions.js';
import type { FetchContext, ReportError } from '../common/fetch-stages.js';
import type { FilledMessage, InRelease } from '../common/messages.js';
import { type FinalizerStyle, type FluxController, fluxController } from '../common/reconcile-chart.js';
import { failedAfterRewrite, failedBeforeRewrite, onlyReady, succeeded } from '../source/summary.js';
import { has, type ImageContext } from './behaviours.js';

/** Both image controllers were rewritten in the same way, each in a release of its own. */
export const beforeImageRewrite = ({ settings: { behaviours } }: InRelease): boolean =>
  !('imageRewrite' in behaviours || 'automationRewrite' in behaviours);

export const imageFailed: ReportError = (context, error, retry) =>
  (beforeImageRewrite(context) ? failedBeforeRewrite : failedAfterRewrite)(context, error, retry);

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

export function imageController(options: Omit<FluxController<ImageContext>, 'finalizer'>): ControllerDefinition {
  return fluxController<ImageContext>({ finalizer, wholeStatus: beforeImageRewrite, ...options });
}
