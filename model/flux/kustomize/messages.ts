// Source: fluxcd/pkg ssa/v0.8.0 ssa/manager_diff.go, and ssa/v0.76.1 ssa/errors.
import { displayKey, type ObjectKey, parseKey } from '../../kubernetes/object.js';
import type { Failure } from '../../runtime/client.js';
import type { KustomizeSettings } from './context.js';

export function dryRunMessage(
  key: ObjectKey,
  { code, reason, message }: Failure,
  { behaviours }: KustomizeSettings,
): string {
  const subject = displayKey(key);
  const answer = `${behaviours.unlabelledDryRunErrors ? ':' : ', error:'} ${message}`;
  if (reason === 'NoKindMatch') return `${subject} dry-run failed${answer}`;
  if (code === 404) {
    const named = behaviours.typedDryRunErrors && parseKey(key).namespace !== '';
    return `${subject} ${named ? 'not found' : 'namespace not specified'}${answer}`;
  }
  const why = behaviours.typedDryRunErrors ? ` (${reason})` : `, reason: ${reason}`;
  return `${subject} dry-run failed${reason ? why : ''}${answer}`;
}
