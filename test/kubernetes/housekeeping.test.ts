import { describe, expect, it } from 'vitest';
import { requestWrite } from '../../model/kubernetes/cluster/server.js';
import { storedKeys, storedObject } from '../../model/kubernetes/cluster/stored-object.js';
import { analyse } from '../../src/analysis/analyse.js';
import { ClusterSystem } from '../../src/analysis/cluster-system.js';
import { Budget } from '../../src/engine/budget.js';
import { simulation } from '../../src/engine/checker.js';
import { Runtime } from '../../src/engine/step/runtime.js';
import { parseScenario } from '../../src/scenario/load.js';
import { configMap, crdOf, open, thing, version } from './server.js';

const HELD = { finalizers: ['example.com/hold'] };

describe.for(['replay', 'check'])('in %s', (mode) => {
  const stuckIn = (timeline) => {
    const { result } = analyse(parseScenario({ timeline }), mode, { remedies: false });
    expect([result.complete, result.expectations.failed]).toEqual([true, []]);
    return result.findings.flatMap(({ object, affects }) => [object, ...affects]).sort();
  };

  const namespace = (metadata, ...more) => [
    {
      at: '0s',
      apply: [
        configMap('plain', { metadata: { namespace: 'team' } }),
        configMap('a', { metadata: { namespace: 'team', ...metadata } }),
      ],
    },
    { at: '1m', delete: 'Namespace/team' },
    { at: '1m4s', expect: { object: 'ConfigMap/team/plain', exists: true } },
    { at: '2m', expect: { object: 'ConfigMap/team/plain', exists: false } },
    ...more,
  ];

  it('a namespace goes with its contents', () => {
    expect(stuckIn(namespace({}))).toEqual([]);
  });

  it('a namespace stays until a finalizer in it is removed', () => {
    expect(stuckIn(namespace(HELD))).toEqual(['ConfigMap/team/a', 'Namespace/team']);
    expect(
      stuckIn(
        namespace(HELD, { at: '1h', patch: { object: 'ConfigMap/team/a', merge: { metadata: { finalizers: null } } } }),
      ),
    ).toEqual([]);
  });

  it('a namespace goes once the server stops refusing to empty it', () => {
    const refusing = { at: '30s', until: '1m30s', reject: { verb: 'delete', object: 'ConfigMap/team/a', code: 500 } };
    expect(stuckIn(namespace({}, refusing))).toEqual([]);
  });

  it('a CRD goes with its objects, and waits for them', () => {
    const timeline = (metadata) => [
      { at: '0s', apply: [crdOf([version('v1', open)]), thing({ metadata: { namespace: 'default', ...metadata } })] },
      { at: '1m', delete: 'CustomResourceDefinition/things.example.com' },
    ];
    expect(stuckIn(timeline({}))).toEqual([]);
    expect(stuckIn(timeline(HELD))).toEqual(['CustomResourceDefinition/things.example.com', 'Thing/default/a']);
  });
});

describe.for(['real', 'ranks'])('the garbage collector, with %s counters', (counters) => {
  function cluster() {
    const system = new ClusterSystem(
      parseScenario({ timeline: [{ at: '0s', apply: [configMap('owner', { metadata: { namespace: 'default' } })] }] }),
    );
    const run = simulation(new Runtime(system, { counters }), new Budget());
    run.impose('boot', system.boot());
    run.runUntil(1);
    const view = () => run.space.view(run.settled.state);
    const key = (name) => `ConfigMap/default/${name}`;
    const write = (name, request) =>
      run.impose(name, (tx) => requestWrite({ tx, world: system.world }, { actor: 'user' }, key(name), request));
    return {
      create(name, owner, { uid = storedObject(view(), key(owner)).metadata.uid, ...metadata } = {}) {
        const ownerReferences = [{ apiVersion: 'v1', kind: 'ConfigMap', name: owner, uid, blockOwnerDeletion: true }];
        write(name, { verb: 'create', body: configMap(name, { metadata: { ownerReferences, ...metadata } }) });
      },
      remove: (name, propagationPolicy) => write(name, { verb: 'delete', body: { propagationPolicy } }),
      release: (name) => write(name, { verb: 'mergePatch', body: { metadata: { finalizers: null } } }),
      left: () => storedKeys(view(), 'ConfigMap').map((each) => each.split('/').at(-1)),
    };
  }

  it.for([
    ['Background', []],
    ['Foreground', []],
    ['Orphan', ['child', 'grandchild']],
  ])('follows the policy %s', ([policy, expected]) => {
    const { create, remove, left } = cluster();
    create('child', 'owner');
    create('grandchild', 'child');
    remove('owner', policy);
    expect(left()).toEqual(expected);
  });

  it('keeps an owner in the foreground until its dependent is released', () => {
    const { create, remove, release, left } = cluster();
    create('child', 'owner', HELD);
    remove('owner', 'Foreground');
    expect(left()).toEqual(['child', 'owner']);
    release('child');
    expect(left()).toEqual([]);
  });

  it('spares an object whose owner is in some real cluster', () => {
    const { create, left } = cluster();
    create('child', 'elsewhere', { uid: '0b0e8c1e-5f43-4b7a-9c55-3d0f1c2a7e11' });
    expect(left()).toEqual(['child', 'owner']);
  });
});

it('says in the report what it does not model of a CRD, and which kinds have no schema', () => {
  const crd = crdOf([version('v1', { ...open, 'x-kubernetes-validations': [{ rule: 'true' }] })]);
  const event = { apiVersion: 'v1', kind: 'Event', metadata: { name: 'a', namespace: 'default' } };
  const { result } = analyse(parseScenario({ timeline: [{ at: '0s', apply: [crd, event] }] }), 'replay');
  expect(result.assumptions.join(' ')).toMatch(/CEL rules.*No schema.*Event/);
});
