import { expect, it } from 'vitest';
import { jsonDiff } from '../../model/flux/helm/json-diff.js';
import { withAssignments } from '../../model/flux/helm/strvals.js';

const set = (text: string, values = {}, asStrings = false) =>
  withAssignments(values, text, { asStrings, quote: JSON.stringify });

it.each([
  ['a=1,b=TRUE,c=null,d=007,e=-2,f=1.5', { a: 1, b: true, c: null, d: '007', e: -2, f: '1.5' }],
  ['a=', { a: '' }],
  ['a=x,', { a: 'x' }],
  ['a=x\\,y,b\\.c=k=v', { a: 'x,y', 'b.c': 'k=v' }],
  ['a={x,2},b=3', { a: ['x', 2], b: 3 }],
  ['a={"k":1}', { a: ['"k":1'] }],
  ['a.b[1].c=x', { a: { b: [null, { c: 'x' }] } }],
  ['a[0][1]=x', { a: [[null, 'x']] }],
  ['a[0]=', { a: [''] }],
  ['a=9223372036854775808', { a: '9223372036854775808' }],
])('--set %s', (text, values) => {
  expect(set(text)).toEqual(values);
});

it.each([
  ['a=x,y', 'key "y" has no value'],
  ['a=x,y,z', 'key "y" has no value (cannot end with ,)'],
  ['a={x', "list must terminate with '}'"],
  ['a[x]=1', 'error parsing index: strconv.Atoi: parsing "x": invalid syntax'],
  ['a[-1]=1', 'negative -1 index not allowed'],
  ['a[70000]=1', 'index of 70000 is greater than maximum supported index of 65536'],
  ['a[0]b=1', 'unexpected data at end of array index: "b"'],
  ['a.=1,b=2', 'key map "a" has no value'],
  ['a=x,a.b=1', 'interface {} is string, not map[string]interface {}'],
  [`${'a.'.repeat(31)}a=1`, 'maximum supported nested level of 30'],
])('--set %s is refused', (text, message) => {
  expect(() => set(text)).toThrow(message);
});

it('--set-string keeps what is there, and types nothing', () => {
  expect(set('a.b=1', { a: { c: 2 } }, true)).toEqual({ a: { b: '1', c: 2 } });
});

it('a diff replaces a whole map where that is shorter than its changes', () => {
  const paths = (from: object, to: object) => jsonDiff({ ...from }, { ...to }).map(({ op, path }) => `${op} ${path}`);
  const rest = { note: 'long enough that replacing everything costs more than any single change' };
  expect(paths({ ...rest, data: { a: 1, b: 2 } }, { ...rest, data: { a: 3, b: 4 } })).toEqual(['replace /data']);
  expect(paths({ ...rest, a: 1, b: 2 }, { ...rest, a: 3 })).toEqual(['replace /a', 'remove /b']);
});
