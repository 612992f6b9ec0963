import { withPlainCounters } from '../../src/engine/counters.js';
import { type Json, jsonEqual } from '../../src/engine/json.js';
import type { Fact, View } from '../../src/engine/system.js';
import { conditionOf } from '../flux/common/conditions.js';
import { select } from '../kubernetes/cluster/json-path.js';
import { storedObject } from '../kubernetes/cluster/stored-object.js';
import { displayKey, type KubeObject } from '../kubernetes/object.js';
import { writeCell } from '../runtime/cell.js';
import type { Cluster } from '../runtime/definition.js';
import { isFact } from '../runtime/facts.js';
import type { Expectation } from './action.js';

type About<Kind> = Extract<Expectation, { readonly about: Kind }>;

const seenAddress = ({ about, text }: About<'log' | 'audit'>): string => `seen ${about} ${text}`;

/** Remembers that a line was logged or audited, if the timeline asks. */
export function watchForLines(fact: Fact, { tx, world }: Cluster): void {
  if (!isFact(fact, 'log') && !isFact(fact, 'audit')) return;
  for (const { action } of world.scenario.timeline) {
    if (!('expectation' in action) || !('text' in action.expectation) || action.expectation.about !== fact.kind)
      continue;
    const { text } = action.expectation;
    const lines =
      fact.kind === 'audit' ? [fact.text] : [' ', ': '].map((joint) => fact.message + joint + (fact.error ?? ''));
    if (lines.some((line) => withPlainCounters(line).includes(text)))
      writeCell(tx, seenAddress(action.expectation), true);
  }
}

/** How the cluster falls short of the expectation, if it does. */
export function shortfall(view: View, expectation: Expectation): string | undefined {
  if ('text' in expectation) {
    const source = expectation.about === 'log' ? 'log line' : 'audit event';
    return view.isAwake(seenAddress(expectation)) ? undefined : `no ${source} so far has "${expectation.text}"`;
  }
  const name = displayKey(expectation.object);
  const object = withPlainCounters(storedObject(view, expectation.object));
  if (expectation.about === 'exists') {
    return (object !== null) === expectation.exists ? undefined : `${name} ${object ? 'exists' : 'does not exist'}`;
  }
  if (!object) return `${name} does not exist`;
  const problem =
    expectation.about === 'field' ? fieldShortfall(object, expectation) : conditionShortfall(object, expectation);
  return problem && `${name}: ${problem}`;
}

function conditionShortfall(object: KubeObject, expected: About<'condition'>): string | undefined {
  const found = conditionOf(object, expected.condition);
  if (!found) return expected.absent ? undefined : `it has no ${expected.condition} condition`;
  const matches =
    (expected.status ?? found.status) === found.status &&
    (found.reason ?? '').includes(expected.reason ?? '') &&
    (found.message ?? '').includes(expected.message ?? '');
  if (matches && !expected.absent) return undefined;
  const wanted = expected.absent
    ? ['none']
    : [expected.status, expected.reason, expected.message && `"${expected.message}"`];
  return `${found.type} is ${found.status}, ${found.reason}, "${found.message}"; expected ${wanted.filter(Boolean).join(', ')}`;
}

function fieldShortfall(object: KubeObject, { field, equals, absent }: About<'field'>): string | undefined {
  const found = select(object, field);
  const show = (value: Json): string => (object.kind === 'Secret' ? 'a hidden value' : JSON.stringify(value));
  const value = found.length === 1 ? (found[0] as Json) : found;
  if (absent) return found.length === 0 ? undefined : `${field} is ${show(value)}; expected none`;
  if (found.length === 0) return `${field} is absent`;
  // YAML reads `equals: True` as a boolean and `equals: 1.0` as a number, where the object may have a text.
  const asText = typeof value === 'string' && typeof equals !== 'object' && typeof equals !== 'string';
  if (equals === undefined || jsonEqual(value, equals) || (asText && value.toLowerCase() === String(equals)))
    return undefined;
  return `${field} is ${show(value)}; expected ${show(equals)}`;
}
