import { describe, expect, it } from 'vitest';
import { clientSideApplyRequest } from '../../model/kubernetes/client-side-apply.js';
import { ownersByManager, unionFieldsV1 } from '../../model/kubernetes/field-owners.js';
import { builtinType, fallbackType, isClusterScopedBuiltin } from '../../model/kubernetes/type-lookup.js';
import { write } from '../../model/kubernetes/write.js';
import { createApiServer } from '../../src/api/kubernetes.js';
import { expectImmutability, immutableCases } from './immutable-cases.js';
import {
  CONFIG_MAPS,
  CRDS,
  causesOf,
  configMap,
  crdOf,
  deployment,
  open,
  start,
  struct,
  text,
  thing,
  things,
  version,
} from './server.js';

const A = `${things()}/a`;
const DEPLOYMENTS = '/apis/apps/v1/namespaces/default/deployments';
const WEB = `${DEPLOYMENTS}/web`;

describe('an old API version in managedFields (fluxcd/flux2#5715)', () => {
  const v1 = version('v1', struct({ size: text, accessPolicy: { type: 'string', default: 'open' } }));
  const manifest = thing({ spec: { size: 'x' } });

  function upgraded() {
    const v1beta1 = version('v1beta1', struct({ size: text }));
    const server = start({ crds: [crdOf([{ ...v1beta1, storage: true }])] });
    const old = `${things('v1beta1')}/a`;
    server.apply(old, thing({ spec: { size: 'x' } }, 'v1beta1'), 'flux');
    server.merge(`${old}/status`, { status: { phase: 'Ready' } }, 'operator');
    server.merge(`${CRDS}/things.example.com`, { spec: { versions: [v1beta1, v1] } });
    return server;
  }

  it('lets the first apply at the new version pass, and fails all later ones', () => {
    const server = upgraded();
    expect(server.apply(A, manifest, 'flux').code).toBe(200);
    expect(server.apply(A, manifest, 'flux').body).toMatchObject({
      code: 500,
      message: '.spec.accessPolicy: field not declared in schema',
    });
  });

  it('is cured by rewriting every entry', () => {
    const server = upgraded();
    const { managedFields } = server.apply(A, manifest, 'flux').body.metadata;
    server.merge(A, {
      metadata: { managedFields: managedFields.map((entry) => ({ ...entry, apiVersion: 'example.com/v1' })) },
    });
    expect(Object.keys(ownersByManager(server.apply(A, manifest, 'flux').body))).toEqual(['flux', 'operator']);
  });

  it('fails every apply once the CRD drops that version', () => {
    const server = upgraded();
    server.merge(`${things('v1beta1')}/a`, {});
    server.merge(`${CRDS}/things.example.com/status`, { status: { storedVersions: ['v1'] } });
    server.merge(`${CRDS}/things.example.com`, { spec: { versions: [v1] } });
    expect(server.apply(A, manifest).body.message).toBe(
      'request to convert CR to an invalid group/version: example.com/v1beta1',
    );
  });
});

describe('a Deployment', () => {
  const recreate = deployment({ strategy: { type: 'Recreate' } });

  it("can't be applied into Recreate until a patch removes the defaulted rollingUpdate", () => {
    const server = start();
    server.apply(WEB, deployment());
    expect(server.apply(WEB, recreate).body.message).toBe(
      'Deployment.apps "web" is invalid: spec.strategy.rollingUpdate: Forbidden: may not be specified when strategy `type` is \'Recreate\'',
    );
    server.merge(WEB, { spec: { strategy: { type: 'Recreate', rollingUpdate: null } } });
    expect(server.apply(WEB, recreate).code).toBe(200);
  });

  it('keeps its selector for ever', () => {
    const server = start();
    server.apply(WEB, deployment());
    const labels = { tier: 'a' };
    const reply = server.merge(WEB, {
      spec: { selector: { matchLabels: labels }, template: { metadata: { labels } } },
    });
    expect(causesOf(reply)).toEqual(['spec.selector: FieldValueInvalid']);
  });

  it.for([
    [0.5, '500m'],
    ['1000m', '1'],
    ['1024Mi', '1Gi'],
    ['1.5Gi', '1536Mi'],
    ['1e3', '1e3'],
    ['0.0001', '1m'],
  ])('spells the amount %s as %s', ([given, spelt]) => {
    const { body } = start().post(
      DEPLOYMENTS,
      deployment({}, { containers: [{ name: 'a', image: 'a', resources: { limits: { cpu: given } } }] }),
    );
    expect(body.spec.template.spec.containers[0].resources.limits.cpu).toBe(spelt);
  });

  it('loses to client-side apply only what the last one had', () => {
    const server = start();
    const clientSide = (manifest) => {
      const { code, body: live } = server.get(WEB);
      const { verb, body } = clientSideApplyRequest(
        builtinType('Deployment.apps'),
        code === 200 ? live : null,
        manifest,
        'kubectl',
      );
      return verb === 'create' ? server.post(DEPLOYMENTS, body) : server.strategic(WEB, body);
    };
    const containers = (...names) => names.map((name) => ({ name, image: 'app' }));
    clientSide(deployment({ paused: true }, { containers: containers('a', 'b') }));
    server.strategic(WEB, { spec: { template: { spec: { containers: containers('injected') } } } });
    const { spec } = clientSide(deployment({ strategy: { type: 'Recreate' } }, { containers: containers('a') })).body;
    expect(spec.template.spec.containers.map(({ name }) => name)).toEqual(['injected', 'a']);
    expect([spec.paused, spec.strategy]).toEqual([undefined, { type: 'Recreate' }]);
  });
});

describe('keys such as __proto__', () => {
  const odd = '{"__proto__":{"polluted":"yes"},"constructor":{"prototype":{"polluted":"yes"}},"toString":"x"}';
  const spec = JSON.parse(odd);

  it.for([
    ['apply', thing({ spec })],
    ['apply', `{apiVersion: example.com/v1, kind: Thing, metadata: {name: a}, spec: ${odd}}`],
    ['merge', { spec }],
    ['json', Object.entries(spec).map(([key, value]) => ({ op: 'add', path: `/spec/${key}`, value }))],
  ])('are plain data in a patch of type %s', ([verb, body]) => {
    const server = start({ crds: [crdOf([version('v1', open)])] });
    server.post(things(), thing({ spec: {} }));
    const { body: object } = server[verb](A, body);
    expect(JSON.stringify(object.spec)).toBe(odd);
    expect(ownersByManager(object).alpha).toContain('.spec.__proto__.polluted');
    expect({}.polluted).toBeUndefined();
  });

  it('are not found where they were never put', () => {
    const server = start();
    server.post(CONFIG_MAPS, configMap('a', { data: { a: 'x' } }));
    expect(server.json(`${CONFIG_MAPS}/a`, [{ op: 'add', path: '/data/__proto__/polluted', value: 'yes' }]).code).toBe(
      422,
    );
    const patched = server.strategic(`${CONFIG_MAPS}/a`, '{"data":{"__proto__":"y"}}');
    expect(JSON.stringify(patched.body.data)).toBe('{"a":"x","__proto__":"y"}');
    expect(server.get('/api/v1/namespaces/default/constructor').code).toBe(404);
  });
});

describe('a bad request', () => {
  const post = (body, more) => ({ method: 'POST', path: CONFIG_MAPS, body, ...more });

  it.for([
    ['text that is not JSON', post('{'), 400],
    ['a list for an object', post([]), 400],
    ['metadata that is not an object', post({ metadata: 7 }), 400],
    ['no name', post({}), 422],
    ['a name in capitals', post(configMap('A')), 422],
    ['another namespace in the body', post(configMap('a', { metadata: { namespace: 'b' } })), 400],
    ['a missing namespace', post(configMap('a'), { path: '/api/v1/namespaces/b/configmaps' }), 404],
    ['deep nesting', post(`${'['.repeat(5000)}${']'.repeat(5000)}`), 400],
    ['too much', post('x'.repeat(4_000_000)), 413],
    [
      'an unknown field, strictly',
      post(configMap('a', { other: 1 }), { path: `${CONFIG_MAPS}?fieldValidation=Strict` }),
      400,
    ],
    ['protobuf', post('x', { contentType: 'application/vnd.kubernetes.protobuf' }), 415],
    ['a PUT to the collection', post({}, { method: 'PUT' }), 405],
    ['a broken escape', { method: 'GET', path: '/api/v1/%' }, 400],
    ['a broken selector', { method: 'GET', path: `${CONFIG_MAPS}?labelSelector=a+b` }, 400],
    [
      'an apply without a manager',
      { method: 'PATCH', path: `${CONFIG_MAPS}/a`, contentType: 'application/apply-patch+yaml', body: configMap('a') },
      422,
    ],
  ])('with %s gets a Status', ([, request, code]) => {
    expect(createApiServer().request(request)).toMatchObject({
      code,
      body: { kind: 'Status', status: 'Failure', code },
    });
  });

  it('in the options throws, and says why', () => {
    expect(() => createApiServer({ crds: [crdOf([])] })).toThrow('exactly one version marked as storage');
    expect(() => createApiServer({ objects: [{ kind: 'Thing' }] })).toThrow('objects[0] needs apiVersion');
  });
});

describe('a kind without a schema', () => {
  const type = fallbackType('rbac.authorization.k8s.io/v1', 'ClusterRole', false);
  const stamps = { uid: 'u', resourceVersion: '1', now: 'now', nextGeneration: (current = 0) => current + 1 };
  const apply = (stored, manager, content) => {
    const body = { apiVersion: type.apiVersion, kind: type.kind, metadata: { name: 'system:a' }, ...content };
    return write(type, stored, { verb: 'apply', name: 'system:a', manager, body }, stamps);
  };

  it('has granular maps and atomic lists', () => {
    const { stored } = apply(null, 'alpha', { map: { a: 1 }, rules: ['x'] });
    const both = apply(stored, 'beta', { map: { b: 1 } }).stored;
    expect(ownersByManager(both)).toEqual({ alpha: ['.map', '.rules', '.map.a'], beta: ['.map', '.map.b'] });
    expect(apply(stored, 'beta', { rules: ['y'] }).code).toBe(409);
  });

  it.for(immutableCases)('keeps the immutable fields of $path ($name)', (row) =>
    expectImmutability(expect, createApiServer(), row),
  );

  it('still has its plural and scope, if it is built in', () => {
    expect([
      type.plural,
      isClusterScopedBuiltin('ClusterRole.rbac.authorization.k8s.io'),
      isClusterScopedBuiltin('Service'),
    ]).toEqual(['clusterroles', true, false]);
  });
});

it('joins two field sets, keeping a node that either has as a member', () => {
  expect(unionFieldsV1({ 'f:a': {} }, { 'f:a': { 'f:b': {} }, 'f:c': {} })).toEqual({
    'f:a': { '.': {}, 'f:b': {} },
    'f:c': {},
  });
});

it('shares nothing with its caller', () => {
  const server = start();
  const sent = configMap('a', { data: { a: 'x' } });
  server.post(CONFIG_MAPS, sent).body.data.a = 'changed';
  sent.data.a = 'changed';
  expect(server.get(`${CONFIG_MAPS}/a`).body.data).toEqual({ a: 'x' });
});
