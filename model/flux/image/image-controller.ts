import type { ControllerDefinition, PassResult } from '../../runtime/definition.js';
import { type FinalizerStyle, type FluxController, fluxController } from '../common/reconcile-chart.js';
import type { Problem } from '../source/problem.js';
import { failedBeforeRewrite, marked, onlyReady, retried, succeeded } from '../source/summary.js';
import { has, type ImageContext } from './behaviours.js';

type Outcome = Pick<ImageContext, 'object' | 'result'>;

export const beforeRewrite = (context: Parameters<typeof has>[0]): boolean => !has(context, 'imageRewrite');

export function imageFailed(context: ImageContext, problem: Problem): Outcome {
  const { object, settings } = context;
  if (beforeRewrite(context)) return failedBeforeRewrite(object, problem, settings);
  return retried(marked(object, 'Ready', 'False', problem), problem, settings);
}

export function imageReady(context: ImageContext, message: string, result: PassResult): Outcome {
  const object = beforeRewrite(context)
    ? onlyReady(context.object, 'True', { reason: 'ReconciliationSucceeded', message })
    : succeeded(context.object, { reason: 'Succeeded', message });
  return { object, result };
}

function finalizer(settings: ImageContext['settings']): FinalizerStyle {
  if (has({ settings }, 'imageRewrite')) return 'own-pass';
  return has({ settings }, 'imageFinalizers') ? 'patch' : 'none';
}

export function imageController(options: Omit<FluxController<ImageContext>, 'finalizer'>): ControllerDefinition {
  return fluxController<ImageContext>({ finalizer, wholeStatus: beforeRewrite, ...options });
}
