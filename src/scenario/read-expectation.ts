import { isJsonPath } from '../../model/kubernetes/cluster/json-path.js';
import type { Expectation } from '../../model/world/action.js';
import { compact, type Field } from './field.js';
import type { Names } from './names.js';

const SUBJECTS = ['exists', 'condition', 'field', 'log', 'audit'] as const;

export function readExpectation(field: Field, names: Names): Expectation {
  const all = field.shape(...SUBJECTS, 'object', 'status', 'reason', 'message', 'absent', 'equals');
  const [about, second] = SUBJECTS.filter((subject) => all[subject].present);
  if (!about || second) field.fail(`needs exactly one of ${SUBJECTS.join(', ')}`);
  const allow = (...keys: readonly string[]): void => {
    const stray = field.entries().find(([key, value]) => value.present && key !== about && !keys.includes(key));
    stray?.[1].fail(`cannot be used with "${about}"`);
  };
  if (about === 'log' || about === 'audit') {
    allow();
    return { about, text: all[about].text() };
  }
  const object = names.object(all.object);
  const absent = all.absent.optional?.boolean();
  if (about === 'exists') {
    allow('object');
    return { about, object, exists: all.exists.boolean() };
  }
  if (about === 'field') {
    allow('object', 'equals', 'absent');
    const equals = all.equals.value === undefined ? undefined : all.equals.json();
    if (equals === undefined && absent === undefined) field.fail('needs "equals" or "absent"');
    if (equals !== undefined && absent) all.absent.fail('cannot be used with "equals"');
    return compact({ about, object, field: readJsonPath(all.field), equals, absent });
  }
  allow('object', 'status', 'reason', 'message', 'absent');
  const [reason, message] = [all.reason.optional?.text(), all.message.optional?.text()];
  const status = all.status.ifPresent(readStatus);
  if (absent && (status ?? reason ?? message)) all.absent.fail('cannot be used with "status", "reason" or "message"');
  return compact({ about, object, condition: all.condition.text(), status, reason, message, absent });
}

export function readJsonPath(field: Field): string {
  return isJsonPath(field.text()) ? field.text() : field.expected('a JSONPath, such as .spec.secretRef.name');
}

function readStatus(field: Field): string {
  if (field.isBoolean) return field.boolean() ? 'True' : 'False';
  return field.oneOf('status', ['True', 'False', 'Unknown']);
}
