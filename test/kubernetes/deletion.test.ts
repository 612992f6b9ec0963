import { describe, expect, it } from 'vitest';
import { CONFIG_MAPS, CRDS, configMap, crdOf, open, start, thing, things, version } from './server.js';

const HELD = { finalizers: ['example.com/hold'] };

function family(options = { controllers: true }) {
  const server = start(options);
  const create = (name, metadata = {}, path = CONFIG_MAPS) => {
    const { uid } = server.post(path, configMap(name, { metadata })).body.metadata;
    return { apiVersion: 'v1', kind: 'ConfigMap', name, uid, blockOwnerDeletion: true };
  };
  const remove = (name, propagationPolicy) => server.remove(`${CONFIG_MAPS}/${name}`, { propagationPolicy });
  const metadataOf = (name) => server.get(`${CONFIG_MAPS}/${name}`).body.metadata;
  return { server, create, remove, metadataOf, left: () => server.names(CONFIG_MAPS) };
}

describe('when an owner is deleted', () => {
  it('its dependents follow, and theirs, unless a finalizer holds them', () => {
    const { create, remove, left } = family();
    const child = create('child', { ownerReferences: [create('owner')] });
    create('grandchild', { ownerReferences: [child] });
    create('held', { ownerReferences: [child], ...HELD });
    remove('owner');
    expect(left()).toEqual(['held']);
  });

  it('nothing follows on a bare server', () => {
    const { create, remove, left } = family({});
    create('child', { ownerReferences: [create('owner')] });
    remove('owner');
    expect(left()).toEqual(['child']);
  });

  it('in the foreground, it waits for those that block it', () => {
    const { server, create, remove, metadataOf, left } = family();
    create('held', { ownerReferences: [create('owner')], ...HELD });
    remove('owner', 'Foreground');
    expect(metadataOf('owner').finalizers).toEqual(['foregroundDeletion']);
    server.merge(`${CONFIG_MAPS}/held`, { metadata: { finalizers: null } });
    expect(left()).toEqual([]);
  });

  it('in the foreground, a cycle of owners still ends', () => {
    const { server, create, remove, left } = family();
    const child = create('child', { ownerReferences: [create('owner')] });
    server.merge(`${CONFIG_MAPS}/owner`, { metadata: { ownerReferences: [child] } });
    remove('owner', 'Foreground');
    expect(left()).toEqual([]);
  });

  it('orphans, and those with a second owner, lose only the reference', () => {
    const { create, remove, metadataOf, left } = family();
    const owners = ['first', 'second'].map((name) => create(name));
    create('child', { ownerReferences: owners });
    remove('first');
    expect(metadataOf('child').ownerReferences).toEqual([owners[1]]);
    remove('second', 'Orphan');
    expect([left(), metadataOf('child').ownerReferences]).toEqual([['child'], undefined]);
  });
});

it('collects a dependent of an earlier incarnation, or of an owner in another namespace', () => {
  const { server, create, remove, left } = family();
  const earlier = create('owner');
  remove('owner');
  create('owner');
  server.post('/api/v1/namespaces', { metadata: { name: 'other' } });
  create('late', { ownerReferences: [earlier] });
  create('foreign', { ownerReferences: [create('far', {}, '/api/v1/namespaces/other/configmaps')] });
  expect(left()).toEqual(['owner']);
});

it('empties a deleted namespace, takes nothing new, and waits for finalizers', () => {
  const { server, create } = family();
  const [home, maps] = ['/api/v1/namespaces/team', '/api/v1/namespaces/team/configmaps'];
  server.post('/api/v1/namespaces', { metadata: { name: 'team' } });
  create('plain', {}, maps);
  create('held', HELD, maps);
  server.remove(home);
  expect(server.names(maps)).toEqual(['held']);
  expect(server.post(maps, configMap('new')).body.message).toContain('because it is being terminated');
  expect(server.get(home).body.status.conditions.map(({ message }) => message)).toEqual([
    'Some resources are remaining: configmaps. has 1 resource instances',
    'Some content in the namespace has finalizers remaining: example.com/hold in 1 resource instances',
  ]);
  server.merge(`${maps}/held`, { metadata: { finalizers: null } });
  expect(server.get(home).code).toBe(404);
});

it('keeps a deleted CRD until its last object has gone', () => {
  const server = start({ crds: [crdOf([version('v1', open)])] });
  server.post(things(), thing({ metadata: HELD }));
  server.remove(`${CRDS}/things.example.com`);
  expect(server.post(things(), thing({ metadata: { name: 'b' } })).code).toBe(403);
  server.merge(`${things()}/a`, { metadata: { finalizers: null } });
  expect([server.names(CRDS), server.get(things()).code]).toEqual([[], 404]);
});

it('refuses a delete whose precondition names another incarnation', () => {
  const { server, create } = family();
  create('a');
  expect(server.remove(`${CONFIG_MAPS}/a`, { preconditions: { uid: 'other' } }).code).toBe(409);
});
