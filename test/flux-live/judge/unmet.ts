import { conditionOf } from '../../../model/flux/common/conditions.js';
import { select } from '../../../model/kubernetes/cluster/json-path.js';
import { displayKey, type KubeObject } from '../../../model/kubernetes/object.js';
import type { Expectation } from '../../../model/world/action.js';
import { jsonEqual } from '../../../src/engine/json.js';
import type { History } from '../run/history.js';
import type { LogLine } from '../run/stage.js';

/** What the object shows instead, if it does not meet the expectation. */
export function unmetBy(expected: Expectation, object: KubeObject | undefined): string | undefined {
  if ('text' in expected) return undefined;
  const name = displayKey(expected.object);
  if (expected.about === 'exists')
    return expected.exists === !!object ? undefined : `${name} ${object ? 'exists' : 'does not exist'}`;
  if (!object) return `${name} does not exist`;
  if (expected.about === 'field') {
    const found = select(object, expected.field);
    const value = found.length === 1 ? found[0] : found;
    const isMet = expected.absent
      ? found.length === 0
      : jsonEqual(value, expected.equals) || value === String(expected.equals);
    return isMet
      ? undefined
      : `${name}: ${expected.field} is ${object.kind === 'Secret' ? 'hidden' : JSON.stringify(value)}`;
  }
  const found = conditionOf(object, expected.condition);
  if (!found) return expected.absent ? undefined : `${name} has no ${expected.condition} condition`;
  const { status = found.status, reason = '', message = '', absent } = expected;
  const isMet = !absent && status === found.status && found.reason.includes(reason) && found.message.includes(message);
  return isMet ? undefined : `${name}: ${found.type} is ${found.status}, ${found.reason}, "${found.message}"`;
}

/** How the real cluster falls short of an expectation at a time. The audit log is not kept, so it is not judged. */
export function unmet(
  expected: Expectation,
  history: History,
  log: readonly LogLine[],
  time: number,
): string | undefined {
  if (!('text' in expected)) return unmetBy(expected, history.objectAt(expected.object, time));
  const isLogged = log.some(
    ({ at, message, error }) =>
      at <= time && [' ', ': '].some((joint) => (message + joint + error).includes(expected.text)),
  );
  return isLogged || expected.about === 'audit' ? undefined : `no log line so far has "${expected.text}"`;
}
