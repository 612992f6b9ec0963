import { expect, it } from 'vitest';
import { structural } from '../../model/kubernetes/schema/structural.js';
import { schemaCauses } from '../../model/kubernetes/schema/validate-schema.js';

const text = { type: 'string' };
const properties = {
  min: { type: 'integer' },
  max: { type: 'integer' },
  name: text,
  namespace: text,
  'pull-policy': text,
  wait: { type: 'string', format: 'duration' },
  tags: { type: 'array', items: text, 'x-kubernetes-list-type': 'set' },
};

function refusals(rule, spec, old?) {
  const schema = structural({ properties: { spec: { properties, 'x-kubernetes-validations': [rule] } } });
  return schemaCauses(schema, { spec }, old ? { spec: old } : null, false).map(
    (each) => `${each.field}: ${each.message}`,
  );
}

const ORDERED = { rule: 'self.min + 1 <= self.max' };
const REVERSED = { min: 2, max: 1 };

it.each([
  [ORDERED, REVERSED, 'spec: Invalid value: "object": failed rule: self.min + 1 <= self.max'],
  [{ ...ORDERED, messageExpression: "'over ' + string(self.max)" }, REVERSED, 'spec: Invalid value: "object": over 1'],
  [
    { ...ORDERED, message: 'no', reason: 'FieldValueForbidden', fieldPath: '.min' },
    REVERSED,
    'spec.min: Forbidden: no',
  ],
  [{ ...ORDERED, message: 'no' }, { min: 1 }, 'spec: Invalid value: "object": no such key: max evaluating rule: no'],
  [
    { rule: '!has(self.pull__dash__policy)', message: 'no' },
    { 'pull-policy': 'a' },
    'spec: Invalid value: "object": no',
  ],
  [{ rule: "self.__namespace__ == 'a'", message: 'no' }, { namespace: 'b' }, 'spec: Invalid value: "object": no'],
])('refuses what breaks %j', (rule, spec, message) => {
  expect(refusals(rule, spec)).toEqual([message]);
});

it.each([
  [ORDERED, { min: 1, max: 2 }],
  [{ rule: 'isIP(self.name)' }, { name: 'a' }],
  [{ rule: "self.name.matches('^[[:alpha:]]+$')" }, { name: 'a' }],
  [{ rule: "self.wait == duration('1m')" }, { wait: '60s' }],
  [{ rule: "self.wait > duration('1s')" }, { wait: '60s' }],
  [{ rule: "self.tags == ['b', 'a']" }, { tags: ['b', 'a'] }],
  [{ rule: "self.tags[0] == 'b'" }, { tags: ['b', 'a'] }],
])('takes what satisfies %j, or what it cannot judge', (rule, spec) => {
  expect(refusals(rule, spec)).toEqual([]);
});

it('applies a rule on oldSelf to changes only, and spares a value that stays as it was', () => {
  const fixed = { rule: 'self.name == oldSelf.name && self.tags == oldSelf.tags', message: 'immutable' };
  const spec = { name: 'a', tags: ['x', 'y'] };
  expect(refusals(fixed, spec)).toEqual([]);
  expect(refusals(fixed, spec, { ...spec, tags: ['y', 'x'] })).toEqual([]);
  expect(refusals(fixed, spec, { ...spec, name: 'b' })).toEqual(['spec: Invalid value: "object": immutable']);
  expect(refusals(ORDERED, REVERSED, REVERSED)).toEqual([]);
});

it("reads a field's pattern as Go does", () => {
  const schema = structural({ properties: { name: { ...text, pattern: '^[[:alpha:]]+\\z' } } });
  expect(['web', 'a]z'].map((name) => schemaCauses(schema, { name }, null, false).length)).toEqual([0, 1]);
});
