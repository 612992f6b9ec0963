// The tables of Flux's schemas, beside a real server that has the CRDs of the `flux` program at hand.
import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { tabledCrd } from '../../model/flux/crds.js';
import { ALL_FLUX_KINDS } from '../../model/flux/kinds.js';
import { type ApiServer, createApiServer } from '../../src/api/kubernetes.js';
import { eventually, type RealServer, requireProgram, startRealServer } from './real-server.js';

const RUNS = Number(process.env.RUNS ?? 60);
const CRDS = '/apis/apiextensions.k8s.io/v1/customresourcedefinitions';
const EXTRAS = '--components-extra=image-reflector-controller,image-automation-controller,source-watcher';
const TEXTS = ['10m', '1h', 'web', 'https://example.com/a', 'oci://example.com/a', '@repo/a', '@artifact/a', '@repo'];
const WRONG = ['', '1d', 'Two Words', 'x'.repeat(300), 7, 1.5, true, null, [], ['a'], {}, { a: 'b' }];

const flux = (...args) => execFileSync(requireProgram('flux'), args, { maxBuffer: 2 ** 26 }).toString();
const release = /\d\S+/.exec(flux('--version'))?.[0] ?? '';
const crds = parseAllDocuments(flux('install', '--export', EXTRAS))
  .map((document) => document.toJS())
  .filter((object) => object?.kind === 'CustomResourceDefinition');

const rarely = (usual, odd) => fc.oneof({ arbitrary: usual, weight: 40 }, { arbitrary: odd, weight: 1 });

/** Values that the real schema takes, with a slip now and then. */
function valuesOf(schema) {
  const { type, properties, required = [], items, additionalProperties, pattern = '' } = schema;
  const usual = () => {
    if (schema.enum) return fc.constantFrom(...schema.enum);
    if (type === 'string') return fc.constantFrom(...TEXTS.filter((text) => new RegExp(pattern).test(text)));
    if (type === 'boolean') return fc.boolean();
    if (type === 'integer') return fc.nat(3);
    if (items) return fc.array(valuesOf(items), { minLength: 1, maxLength: 2 });
    if (!properties) return additionalProperties ? fc.record({ key: valuesOf(additionalProperties) }) : fc.constant({});
    const fields = Object.entries(properties).map(([name, field]) => {
      const [value, absent] = [valuesOf(field), fc.constant(undefined)];
      return [name, required.includes(name) ? rarely(value, absent) : fc.oneof(absent, absent, value)];
    });
    return fc.record({ ...Object.fromEntries(fields), stray: rarely(fc.constant(undefined), fc.constant(1)) });
  };
  return rarely(usual(), fc.constantFrom(...WRONG));
}

let real: RealServer;
let model: ApiServer;

beforeAll(async () => {
  real = await startRealServer();
  model = createApiServer({ crds: ALL_FLUX_KINDS.flatMap((kind) => tabledCrd(kind, release) ?? []) });
  for (const body of crds) await real.request({ method: 'POST', path: CRDS, body });
});
afterAll(() => real?.stop());

/** The server walks maps in no order, and stops at the first unknown field of each. */
function essence({ code, body }) {
  if (code < 300) return { code, spec: body.spec, status: body.status };
  if (code === 422) return { code, causes: body.details.causes.map((cause) => JSON.stringify(cause)).sort() };
  const [subject, problems = ''] = body.message.split(/(?<=Kind=\w+\)): /);
  const lines = problems.split('\n  ').filter((line) => line !== 'errors:');
  const unknown = lines.filter((line) => line.includes('not declared'));
  return { code, subject, problems: unknown.length > 0 ? 'an unknown field' : lines.sort() };
}

const RULES = [
  { rule: 'self.min <= self.max', message: 'out of order', fieldPath: '.min', reason: 'FieldValueForbidden' },
  { rule: 'self.min != 3', messageExpression: "'not ' + self.name" },
  { rule: 'self.min != 4', reason: 'FieldValueDuplicate' },
];
const RANGE = {
  type: 'object',
  'x-kubernetes-validations': RULES,
  properties: {
    min: { type: 'integer' },
    max: { type: 'integer' },
    name: { type: 'string', maxLength: 9, 'x-kubernetes-validations': [{ rule: "self.startsWith('a')" }] },
  },
};

it('runs the CEL rules of any CRD as the real server does', async () => {
  const schema = { openAPIV3Schema: { type: 'object', properties: { spec: RANGE } } };
  const versions = [{ name: 'v1', served: true, storage: true, schema }];
  const spec = { group: 'example.com', scope: 'Cluster', names: { kind: 'Range', plural: 'ranges' }, versions };
  const body = {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: 'ranges.example.com' },
    spec,
  };
  for (const server of [real, model]) {
    expect(await server.request({ method: 'POST', path: CRDS, body })).toMatchObject({ code: 201 });
  }
  const path = '/apis/example.com/v1/ranges';
  await eventually(path, async () => (await real.request({ method: 'GET', path })).code === 200);
  for (const range of [{ min: 1 }, { min: 2, max: 1 }, { min: 3, max: 5, name: 'b' }, { min: 4, max: 5 }]) {
    const object = { apiVersion: 'example.com/v1', kind: 'Range', metadata: { name: 'a' }, spec: range };
    const request = { method: 'POST', path: `${path}?dryRun=All`, body: object };
    expect.soft(essence(model.request(request))).toEqual(essence(await real.request(request)));
  }
});

const targets = crds
  .filter(({ spec }) => ALL_FLUX_KINDS.some(({ kind }) => kind === spec.names.kind))
  .flatMap(({ spec }) => spec.versions.map((version) => ({ ...spec.names, group: spec.group, version })));

it.for(targets)(
  'applies a $kind in $version.name as the real server does',
  async ({ group, kind, plural, version }) => {
    const path = `/apis/${group}/${version.name}/namespaces/default/${plural}`;
    await eventually(path, async () => (await real.request({ method: 'GET', path })).code === 200);
    const specs = fc.sample(valuesOf(version.schema.openAPIV3Schema.properties.spec), { numRuns: RUNS, seed: 14 });
    for (const spec of specs) {
      const request = {
        method: 'PATCH',
        path: `${path}/a?fieldManager=test&dryRun=All`,
        contentType: 'application/apply-patch+yaml',
        body: JSON.stringify({ apiVersion: `${group}/${version.name}`, kind, metadata: { name: 'a' }, spec }),
      };
      const answer = await real.request(request);
      expect.soft(essence(model.request(request)), request.body).toEqual(essence(answer));
    }
  },
);
