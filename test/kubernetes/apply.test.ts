import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { difference, intersection, setOfPaths, union } from '../../model/kubernetes/fields/field-set.js';
import { merge } from '../../model/kubernetes/fields/merge.js';
import { structural } from '../../model/kubernetes/schema/structural.js';
import { createApiServer } from '../../src/api/kubernetes.js';
import { answersOf, CORNER_CRD } from './apply-cases.js';
import { struct, text } from './server.js';

it('answers the corner cases as kube-apiserver 1.34.3 did', async () => {
  const recorded = readFileSync(new URL('apply-cases.txt', import.meta.url), 'utf8');
  expect(await answersOf(createApiServer({ crds: [CORNER_CRD] }))).toBe(recorded);
});

// The search interns objects part by part, and is slow if equal parts are built anew.
describe('what is unchanged is shared', () => {
  const schema = structural(struct({ words: { type: 'array', items: text, 'x-kubernetes-list-type': 'set' } }));

  it('by a merge', () => {
    const live = { words: ['a', 'b'] };
    expect(merge(schema, live, { words: ['b'] })).toBe(live);
    expect(merge(schema, undefined, live)).toBe(live);
  });

  it('by the operations on sets', () => {
    const [whole, part] = [setOfPaths(['a', 'b'], ['a', 'c'], ['d']), setOfPaths(['a', 'b'])];
    expect(union(whole, part)).toBe(whole);
    expect(intersection(part, whole)).toBe(part);
    expect(difference(whole, setOfPaths(['a', 'x']))).toBe(whole);
  });
});
