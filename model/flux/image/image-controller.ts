import type { ControllerDefinition, WorkResult } from '../../runtime/definition.js';
import type { Outcome, Report } from '../common/fetch-stages.js';
import type { Message } from '../common/messages.js';
import { type FinalizerStyle, type FluxController, fluxController } from '../common/reconcile-chart.js';
import { failedBeforeRewrite, notReady, onlyReady, succeeded } from '../source/summary.js';
import { has, type ImageContext } from './behaviours.js';

export const beforeRewrite = (context: Parameters<typeof has>[0]): boolean => !has(context, 'imageRewrite');

export const imageFailed: Report = (context, error, retry) =>
  (beforeRewrite(context) ? failedBeforeRewrite : notReady)(context, error, retry);

export function imageReady(context: ImageContext, text: Message, result: WorkResult): Outcome {
  const { object } = context;
  return { object: beforeRewrite(context) ? onlyReady(object, 'True', text) : succeeded(object, text), result };
}

function finalizer(settings: ImageContext['settings']): FinalizerStyle {
  if (has({ settings }, 'imageRewrite')) return 'own-reconcile';
  return has({ settings }, 'imageFinalizers') ? 'patch' : 'none';
}

export function imageController(options: Omit<FluxController<ImageContext>, 'finalizer'>): ControllerDefinition {
  return fluxController<ImageContext>({ finalizer, wholeStatus: beforeRewrite, ...options });
}
