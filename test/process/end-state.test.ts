import { expect, it } from 'vitest';
import { type KubeObject, keyOf } from '../../model/kubernetes/object.js';
import type { JsonObject } from '../../src/engine/json.js';
import { Norm, type Snapshot } from '../../src/process/end-state.js';

const uid = (last: number) => `00000000-0000-4000-8000-00000000000${last}`;
const widget = (fields: JsonObject, metadata = {}): KubeObject => ({
  apiVersion: 'v1',
  kind: 'Widget',
  metadata: { name: 'w', ...metadata },
  ...fields,
});
const cluster = (...objects: KubeObject[]): Snapshot => ({
  objects: new Map(objects.map((object) => [keyOf(object), object])),
  names: new Map(objects.map((object) => [keyOf(object), undefined])),
  own: new Map(),
});
const differences = (usual: KubeObject, found: KubeObject) =>
  new Norm([cluster(usual)], [cluster(usual)]).differences(cluster(found)).map(({ text }) => text);
const ready = (status: string, reason: string) => ({ status: { conditions: [{ type: 'Ready', status, reason }] } });
const observing = (observedGeneration: number, generation: number) =>
  widget({ status: { observedGeneration } }, { generation });

it.each([
  ['times', widget({ spec: { at: '2031-01-01T00:00:00Z' } }), widget({ spec: { at: '2031-01-01T00:00:07.5Z' } })],
  ['the order of a list', widget({ spec: { ports: [1, 2] } }), widget({ spec: { ports: [2, 1] } })],
  ["a condition's wording", widget(ready('True', 'Installed')), widget(ready('True', 'Upgraded'))],
  ['the number of generations', observing(1, 1), observing(3, 3)],
  ['uids', widget({ spec: { of: uid(1) } }, { uid: uid(1) }), widget({ spec: { of: uid(2) } }, { uid: uid(2) })],
])('ignores %s', (_, usual, found) => {
  expect(differences(usual, found)).toEqual([]);
});

it.each([
  [
    'a value',
    widget({ spec: { size: '15Gi' } }),
    widget({ spec: { size: '10Gi' } }),
    '"10Gi" as spec.size, but with "15Gi"',
  ],
  [
    'the line of a file',
    widget({ data: 'a\nb\nc' }),
    widget({ data: 'a\nx\nc' }),
    'line 2 "x" as data, but with line 2 "b"',
  ],
  ['a missing field', widget({ spec: { size: 1 } }), widget({}), 'nothing as spec.size'],
  ["a condition's status", widget(ready('True', '')), widget(ready('False', '')), 'status.conditions[Ready].status'],
  ['a status that is behind', observing(2, 2), observing(1, 2), 'status.observedGeneration'],
  [
    'the uid of a lost object',
    widget({ spec: { of: uid(1) } }, { uid: uid(1) }),
    widget({ spec: { of: uid(1) } }, { uid: uid(2) }),
    'spec.of',
  ],
])('shows %s', (_, usual, found, text) => {
  expect(differences(usual, found)).toEqual([expect.stringContaining(text)]);
});

it("hides a Secret's values", () => {
  const secret = (key: string) => widget({ kind: 'Secret', data: { key } });
  expect(differences(secret('b25l'), secret('dHdv'))).toEqual([
    expect.stringContaining('(hidden) as data.key, but with (hidden)'),
  ]);
});

it('ignores the value of a random field, but not that it is missing or empty', () => {
  const having = (data: JsonObject) => cluster(widget({ data }));
  const norm = new Norm([having({ password: 'one' })], [having({ password: 'two' })]);
  const found = [{ password: 'three' }, {}, { password: '' }].map((data) => norm.differences(having(data)).length);
  expect(found).toEqual([0, 1, 1]);
});
