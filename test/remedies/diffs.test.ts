import { applyPatch } from 'diff';
import { describe, expect, it } from 'vitest';
import { nearNames } from '../../src/analysis/findings/near-names.js';
import { fileDiff } from '../../src/analysis/remedies/edits/diff.js';
import { withSplice } from '../../src/analysis/remedies/edits/splice.js';

describe('a splice changes one place', () => {
  it.for([
    ['a scalar with its comment', 'a:  old   # why\nb: 1\n', ['a'], 'new', 'a:  new   # why\nb: 1\n'],
    ['a quoted scalar', "a: 'old'\n", ['a'], 'new', "a: 'new'\n"],
    ['a word that kubectl would misread', 'a: old\n', ['a'], 'on', 'a: "on"\n'],
    ['a number that must stay text', 'a: x\n', ['a'], '1.10', 'a: "1.10"\n'],
    ['an alias', 'a: &x old\nb: *x\n', ['b'], 'new', 'a: &x old\nb: new\n'],
    ['an empty field', 'a:\nb: 1\n', ['a', 'c'], 1, 'a: { c: 1 }\nb: 1\n'],
    [
      'a new key',
      'a:\n    b: 1 # one\n    c:\n      - 2\n',
      ['a', 'd', 'e'],
      true,
      'a:\n    b: 1 # one\n    d:\n      e: true\n    c:\n      - 2\n',
    ],
    ['a new key in a list item', '- a: 1\n- a: 2\n', [0, 'b'], 'x', '- a: 1\n  b: x\n- a: 2\n'],
    ['a new key in JSON', '{"a": {"b": 1}}', ['a', 'c'], 'x', '{"a": {"b": 1, "c":"x"}}'],
    ['a last line with no end', 'a: 1', ['b'], 2, 'a: 1\nb: 2\n'],
    ['CRLF and a BOM', '\uFEFFa: 1\r\nb: 2\r\n', ['c'], 3, '\uFEFFa: 1\r\nc: 3\r\nb: 2\r\n'],
    [
      'a new item',
      'a:\n- b: |\n    x\n# next\nc: 1\n',
      ['a', 1],
      { b: 2 },
      'a:\n- b: |\n    x\n- b: 2\n# next\nc: 1\n',
    ],
    ['an item that goes', 'a:\n  - x # one\n  # two\n  - y\n', ['a', 0], undefined, 'a:\n  # two\n  - y\n'],
    ['an item that goes from a flow', 'a: [x, y, z]\n', ['a', 2], undefined, 'a: [x, y]\n'],
    ['the first key of an item', '- a: 1\n  b: 2\n', [0, 'a'], undefined, '- b: 2\n'],
    ['the only item', 'a:\n  - x\n', ['a', 0], undefined, 'a:\n  []\n'],
    ['nothing that an anchor shares', 'a: &x old\nb: *x\n', ['a'], 'new', undefined],
    ['nothing behind an alias', 'a: &x { c: 1 }\nb: *x\n', ['b', 'c'], 2, undefined],
  ] as const)('%s', ([, text, path, value, expected]) => {
    expect(withSplice(text, 0, path, value)).toBe(expected);
  });
});

describe('a diff', () => {
  const release = (...lines) => ['kind: HelmRelease', 'metadata: { name: web }', 'spec:', ...lines, ''].join('\n');
  const diffOf = (before) => fileDiff('a.yaml', { before, after: before.replace('old', 'new') }, (text) => text);

  it.for([
    ['a value', release('  chart: old', '  values:', '    pin: abc')],
    ['a block of values', release('  values:', '    text: |', '      abc', '      abc', '  chart: old')],
    ['a comment', release('  # password: abc', '  chart: old')],
    ['the next document', `${release('  chart: old')}---\n{ kind: Secret, stringData: { a: abc } }\n`],
    ['an anchor', release('  other: &x abc', '  chart: old', '  interval: 1m', '  values: { a: *x }')],
  ])('leaves out a secret in %s, and still applies', ([, before = '']) => {
    const { text = '' } = diffOf(before) ?? {};
    expect(text).not.toContain('abc');
    expect(applyPatch(before, text)).toBe(before.replace('old', 'new'));
  });

  it('is not made if the line that changes holds a secret', () => {
    expect(diffOf(release('  { chart: old, values: { pin: abc } }'))).toBeUndefined();
  });
});

it('takes a name for a slip only if it is close, and not one of a numbered series', () => {
  const known = ['main', 'db-2', 'ca', 'api-tls', 'registry-auth'];
  const meant = ['mian', 'Main', 'db-1', 'cb', 'web-tls', 'registy-auth'].map((name) => nearNames(name, known));
  expect(meant).toEqual([['main'], ['main'], [], [], [], ['registry-auth']]);
});
