import { conditionOf } from '../common/conditions.js';
import { goDuration } from '../common/process-settings.js';
import type { Context } from './context.js';
import { say } from './messages.js';
import { sourceAsWritten } from './resolve.js';

export const readyMessage = ({ object }: Context): string => conditionOf(object, 'Ready')?.message ?? '';
export const nextIn = ({ result }: Context) => ({ delay: goDuration(result.after ?? 0) });

export function waitingLog(context: Context, outcome: string): string {
  if (outcome === 'blocked') return say.awaitingDependencies(nextIn(context));
  return outcome === 'noSource'
    ? say.sourceNotFoundLog({ source: sourceAsWritten(context.object) })
    : readyMessage(context);
}
