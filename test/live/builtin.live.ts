import fc from 'fast-check';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { BUILTIN_RESOURCES } from '../../model/kubernetes/builtin/catalog.js';
import { goSchemaOf } from '../../model/kubernetes/builtin/go-structs.js';
import { formatApiVersion } from '../../model/kubernetes/object.js';
import { compareSteps } from './differential.js';
import { eventually, type RealServer, startRealServer } from './real-server.js';
import { stepsFor } from './steps.js';
import { manifestTargets } from './targets.js';

const seed = Number(process.env.LIVE_SEED ?? 1);
const total = Number(process.env.LIVE_STEPS ?? 1500);
const codes = [];
let real: RealServer;

beforeAll(async () => {
  // The model has none of the admission plugins that change a Pod or a claim.
  const plugins =
    'ServiceAccount,Priority,DefaultTolerationSeconds,StorageObjectInUseProtection,PersistentVolumeClaimResize';
  real = await startRealServer({ 'disable-admission-plugins': plugins, 'service-cluster-ip-range': '10.0.0.0/16' });
});

afterAll(async () => {
  await real?.stop();
  const refused = codes.filter((code) => code >= 400).length;
  process.stdout.write(`${codes.length} steps with whole manifests, seed ${seed}, ${refused} of them refused\n`);
});

it.for(manifestTargets)(
  'answers valid and slightly wrong manifests of $kind as the real server does',
  async (target) => {
    const agree = fc.asyncProperty(stepsFor(target), async (steps) => {
      const { codes: seen, difference } = await compareSteps(real, target, steps);
      codes.push(...seen);
      expect(difference?.actual.outcome, JSON.stringify(difference?.requests)).toEqual(difference?.expected.outcome);
    });
    const goal = codes.length + total / manifestTargets.length;
    for (let round = 0; codes.length < goal; round++) {
      await fc.assert(agree, {
        seed: seed * 100_000 + round,
        numRuns: 5,
        unbiased: true,
        interruptAfterTimeLimit: 120_000,
      });
    }
  },
);

async function openApiOf(apiVersion) {
  const path = `/openapi/v3/${apiVersion === 'v1' ? 'api' : 'apis'}/${apiVersion}`;
  await eventually(path, async () => (await real.request({ method: 'GET', path })).code === 200);
  const { body } = await real.request({ method: 'GET', path });
  return (body.text ? JSON.parse(body.text) : body).components.schemas;
}

function shapeInOpenApi(schemas, given) {
  const reference = (given.$ref ?? given.allOf?.[0].$ref)?.split('/').at(-1);
  const node = reference ? schemas[reference] : given;
  const shapeOf = (child) => shapeInOpenApi(schemas, child);
  if (reference?.endsWith('.FieldsV1')) return 'any';
  if (node.items) return { keys: node['x-kubernetes-list-map-keys'], items: shapeOf(node.items) };
  if (node.additionalProperties) return { values: shapeOf(node.additionalProperties) };
  if (node.oneOf) return 'int-or-string';
  const fields = Object.entries(node.properties ?? {}).map(([key, child]) => [key, shapeOf(child)]);
  return node.type === 'object' ? Object.fromEntries(fields) : node.type;
}

function shapeInModel({ type, keys, items, values, fields }) {
  if (items) return { keys, items: shapeInModel(items) };
  if (values) return { values: shapeInModel(values) };
  return fields ? Object.fromEntries([...fields].map(([key, child]) => [key, shapeInModel(child)])) : type;
}

const tabled = BUILTIN_RESOURCES.map(({ group, version, kind }) => ({
  kind,
  apiVersion: formatApiVersion(group, version),
})).filter(({ apiVersion, kind }) => goSchemaOf(apiVersion, kind));
const documents = new Map();

it.for(tabled)(
  "has the fields, types and list keys of $apiVersion $kind in the server's OpenAPI",
  async ({ apiVersion, kind }) => {
    if (!documents.has(apiVersion)) documents.set(apiVersion, await openApiOf(apiVersion));
    const schemas = documents.get(apiVersion);
    const root = Object.values(schemas).find((each) => each['x-kubernetes-group-version-kind']?.[0].kind === kind);
    expect(shapeInModel(goSchemaOf(apiVersion, kind))).toEqual(shapeInOpenApi(schemas, root));
  },
);
