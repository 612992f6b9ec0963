// Corners of server-side apply. The live test shows that a real server answers them as apply-cases.txt has it.
import { LAST_APPLIED } from '../../model/kubernetes/last-applied.js';
import { PATCH_TYPES } from '../../model/kubernetes/write.js';
import { crdOf, open, struct, text, version } from './server.js';

const integer = { type: 'integer' };
const set = (items) => ({ type: 'array', items, 'x-kubernetes-list-type': 'set' });
const keyed = (keys, properties) => ({
  type: 'array',
  'x-kubernetes-list-type': 'map',
  'x-kubernetes-list-map-keys': keys,
  items: struct(properties, { required: keys.filter((key) => !('default' in properties[key])) }),
});
const atomic = struct({ a: text, b: text }, { 'x-kubernetes-map-type': 'atomic' });
const common = {
  ...{ text, integer, atomic, open, flag: { type: 'boolean' }, either: { 'x-kubernetes-int-or-string': true } },
  ...{ words: set(text), numbers: set(integer), list: { type: 'array', items: struct({ a: text }) } },
  pairs: keyed(['port', 'name'], { port: integer, name: text, note: text, atomic }),
  ports: keyed(['protocol', 'port'], { port: integer, protocol: { ...text, default: 'TCP' }, note: text }),
  any: { 'x-kubernetes-preserve-unknown-fields': true },
};
export const CORNER_CRD = crdOf([version('v1', struct({ ...common, recent: text })), version('v2', struct(common))], {
  kind: 'Corner',
  plural: 'corners',
});

const step =
  (verb) =>
  (manager, spec, more = {}) => ({ verb, manager, spec, ...more });
const [apply, patch] = [step('apply'), step('mergePatch')];
const onConfigMap = (...steps) => steps.map((each) => ({ ...each, kind: 'ConfigMap' }));
const entry = (manager, fieldsV1, more = {}) => ({
  ...{ manager, operation: 'Update', apiVersion: 'example.com/v1', fieldsType: 'FieldsV1', fieldsV1 },
  ...more,
});
const owning = (fields) => ({ 'f:spec': fields });
const sending = (...managedFields) => patch('sender', {}, { metadata: { managedFields } });
const ownsText = entry('sent', owning({ 'f:text': {} }));
const sent = (...entries) => [apply('a', { text: 'x' }), sending(...entries)];
const refused = (...specs) => specs.map((spec) => apply('a', spec));
const lastApplied = (object) => ({ annotations: { [LAST_APPLIED]: JSON.stringify(object) } });
const takenByKubectl = (last, metadata = {}) => [
  apply('a', {}),
  patch('client-side', { text: 'x', integer: 1 }, { metadata: { ...lastApplied(last), ...metadata } }),
  apply('kubectl', { text: 'y' }),
];
const corner = (spec, apiVersion = 'example.com/v1') => ({ apiVersion, kind: 'Corner', spec });
const updaters = (count, more) => {
  const names = Array.from({ length: count }, (_, index) => `m${(index * 5) % count}`);
  return [
    apply('a', { open: Object.fromEntries(names.map((name) => [name, 1])) }),
    sending(...names.map((name, index) => entry(name, owning({ 'f:open': { [`f:${name}`]: {} } }), more(index)))),
  ];
};
const inYear = (year) => ({ time: `${year}-01-01T00:00:00Z` });
const finalizers = (...names) => ({ metadata: { finalizers: names.map((name) => `example.com/${name}`) } });
const noted = (note, items) => items.map((item) => ({ ...item, note }));
const PORTS = [{ port: 10 }, { port: 9, protocol: 'UDP' }, { port: 9 }, { port: 100 }];
const PAIRS = [
  { name: 'b', port: 1 },
  { name: 'a', port: 10 },
  { name: 'a', port: 9 },
];

const CASES = {
  'a scalar of the wrong type': refused(
    ...[
      { text: 1 },
      { text: ['a', 'b'] },
      { text: { b: null, a: [1] } },
      { flag: 'x' },
      { either: { b: null, a: [1, 2] } },
    ],
    ...[{ integer: 'x' }, { integer: true }, { integer: [] }, { integer: {} }, { flag: true, either: 'x' }],
  ),
  'a container of the wrong type': refused({ words: 'x' }, { words: {} }, { atomic: [] }, { atomic: 1 }),
  'an item that does not fit its list': refused(
    ...[{ words: [null] }, { words: [[]] }, { words: [{}] }, { words: ['a', 1] }, { list: [{ a: 'x' }, { a: 1 }] }],
    ...[{ pairs: [null] }, { pairs: ['x'] }, { pairs: [{ note: 'x' }] }, { ports: [{ port: 1, note: 1 }] }],
    ...[{ list: [{ a: 1 }, { b: 'x' }] }, { words: ['a', 'a'] }],
  ),
  'conflicts in the order of their keys': [
    apply('a', { ports: noted('x', PORTS), pairs: noted('x', PAIRS) }),
    apply('b', { ports: noted('y', PORTS) }),
    apply('b', { pairs: noted('y', PAIRS) }),
  ],
  'conflicts in the order of their managers': [
    apply('z', { text: 'x' }, { version: 'v2' }),
    patch('z', { integer: 1 }),
    patch('m', { flag: true }, { version: 'v2' }),
    patch('m', { either: 1 }),
    apply('b', { text: 'y', integer: 2, flag: false, either: 2 }),
  ],
  'the order of a merged list': [
    apply('a', { words: ['a', 'b', 'c', 'd'] }),
    apply('b', { words: ['x', 'd', 'y', 'b', 'z'] }),
    apply('c', { words: ['p', 'a', 'q'] }),
  ],
  'repeated items': onConfigMap(
    apply('a', undefined, finalizers('a')),
    patch('b', undefined, finalizers('a', 'a')),
    patch('c', undefined, finalizers('a', 'a', 'b')),
    patch('d', undefined, finalizers('a', 'a', 'a', 'b')),
    patch('e', undefined, finalizers('a', 'b', 'b', 'b')),
    apply('f', undefined, { ...finalizers('b', 'x', 'y'), force: true }),
  ),
  'a value that changes its shape': [
    apply('a', { any: { a: 1 }, words: [] }),
    patch('b', { any: 'x' }),
    patch('c', { any: { b: 1 } }),
    apply('d', { words: null }),
  ],
  'entries that can be decoded': sent(ownsText, entry('applier', ownsText.fieldsV1, { operation: 'Apply' })),
  'an entry with another operation': sent(ownsText, { ...ownsText, operation: 'Patch' }),
  'an entry without a version': sent({ ...ownsText, apiVersion: '' }),
  'an entry of another format': sent({ ...ownsText, fieldsType: 'FieldsV2' }),
  'an entry with a key that has no colon': sent(entry('sent', { spec: {} })),
  'an entry with a key that is no JSON': sent(entry('sent', owning({ 'f:ports': { 'k:port': {} } }))),
  'an entry with a key of an unknown sort': sent(entry('sent', owning({ 'x:text': {}, 'f:text': {} }))),
  'an entry with a node that is no object': sent(entry('sent', owning({ 'f:text': 1 }))),
  'an entry with a key that is spelt otherwise': sent(
    entry('sent', owning({ 'f:ports': { 'k:{"protocol": "TCP", "port": 1}': {} } })),
  ),
  'two empty entries': sent({}, {}),
  'parts of an atomic value, owned from before': [
    apply('a', { atomic: { a: 'x' }, pairs: [{ name: 'a', port: 1, atomic: { a: 'x' } }], any: { a: { b: 1 } } }),
    sending(
      entry(
        'sent',
        owning({
          'f:atomic': { 'f:a': {} },
          'f:pairs': { 'k:{"name":"a","port":1}': { 'f:atomic': { 'f:a': {} } } },
          'f:any': { 'f:a': { 'f:b': {} } },
        }),
      ),
    ),
    apply('b', { atomic: { b: 'y' } }),
  ],
  'ten updaters': updaters(10, (index) => inYear(2020 - index)),
  'too many updaters': updaters(13, (index) => inYear(2020 - index)),
  'too many updaters of one age': updaters(13, () => inYear(2020)),
  'too many updaters, of two versions': updaters(14, (index) => ({
    ...inYear(2000 + index),
    apiVersion: `example.com/v${1 + (index % 2)}`,
  })),
  'an entry of a version that a built-in kind has lost': onConfigMap(
    apply('a', undefined, { data: { a: 'x' } }),
    { ...sending(entry('old', { 'f:data': { 'f:a': {} } }, { apiVersion: 'v0' })), spec: undefined },
    apply('b', undefined, { data: { a: 'y' } }),
  ),
  'a field that the version of another entry lacks': [
    apply('a', { text: 'x' }, { version: 'v2' }),
    apply('b', { recent: 'x' }),
    apply('a', { recent: 'x' }),
    apply('b', { integer: 1 }),
    apply('b', { recent: 'x' }),
  ],
  'another type than the path has': onConfigMap(
    apply('a', undefined, { header: { kind: 'Secret' } }),
    apply('a', undefined, { header: { apiVersion: 'example.com/v1' } }),
    apply('a', undefined, { metadata: { managedFields: [] } }),
  ),
  'kubectl, after a client-side apply': takenByKubectl(corner({ text: 'x' })),
  'kubectl, after one in another version': takenByKubectl(corner({ text: 'x' }, 'example.com/v2')),
  'kubectl, after one that does not fit the schema': takenByKubectl(corner({ text: 'x', integer: 'x' })),
  'kubectl, with repeated items in the object': takenByKubectl(corner({ text: 'x' }), finalizers('a', 'a').metadata),
  'kubectl, with no client-side apply': [apply('a', { text: 'x' }), apply('kubectl', { text: 'y' })],
};

function requestFor(name, { verb, manager, kind = 'Corner', version: at = 'v1', force, header, metadata, ...content }) {
  const [apiVersion, root] = kind === 'Corner' ? [`example.com/${at}`, 'apis'] : ['v1', 'api'];
  const query = `fieldManager=${manager}${force ? '&force=true' : ''}`;
  return {
    method: 'PATCH',
    path: `/${root}/${apiVersion}/namespaces/default/${kind.toLowerCase()}s/${name}?${query}`,
    contentType: PATCH_TYPES[verb],
    body: { apiVersion, kind, ...header, metadata: { name, ...metadata }, ...content },
  };
}

const byKey = ([a], [b]) => (a < b ? -1 : 1);
const sortedJson = (value) =>
  JSON.stringify(value, (_, part) =>
    part?.constructor === Object ? Object.fromEntries(Object.entries(part).sort(byKey)) : part,
  );

/** A time before 2021 was sent by the case. The others are the server's, and are left out. */
function describe({ code, body }) {
  if (code >= 400) return [`${code} ${body.message}`];
  const entries = (body.metadata.managedFields ?? []).map(
    ({ manager, operation, apiVersion, time, fieldsV1 }) =>
      `  ${manager} ${operation} ${apiVersion} ${time < '2021' ? `${time} ` : ''}${sortedJson(fieldsV1)}`,
  );
  return [`${code} ${sortedJson(body.spec ?? body.data ?? body.metadata.finalizers)}`, ...entries.sort()];
}

/** The server's answers to all the cases. */
export async function answersOf(server) {
  const lines = [];
  for (const [title, steps] of Object.entries(CASES)) {
    const name = title.toLowerCase().replace(/\W+/g, '-');
    lines.push(`# ${title}`);
    for (const each of steps) lines.push(...describe(await server.request(requestFor(name, each))));
  }
  return `${lines.join('\n')}\n`;
}
