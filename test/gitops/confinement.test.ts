import { once } from 'node:events';
import { chmodSync, existsSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { kustomizeCommand, runKustomize } from '../../src/gitops/build/kustomize-program.js';
import { compileCluster } from '../../src/gitops/compile.js';
import { BuildFailure, Unbuildable } from '../../src/gitops/read/build-errors.js';
import { configMap, hasKustomize, kustomization, manifest, overlay, repository, write } from './repository.js';

afterEach(() => vi.unstubAllEnvs());

/** The only address that these tests name. It keeps the first bytes of each connection. */
async function listen() {
  const heard: string[] = [];
  const server = createServer((socket) => {
    const index = heard.push('') - 1;
    socket.on('error', () => {});
    socket.once('data', (bytes) => {
      heard[index] = bytes.toString('latin1');
      socket.destroy();
    });
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return { heard, address: `127.0.0.1:${server.address().port}` };
}

const patcher = (fields) => manifest('builtin', 'PatchTransformer', 'p', fields);

/** The path is written by a patch, so no reading of the files finds it in a field that names files. */
const generatedPlugin = (path) => ({
  'apps/kustomization.yaml': overlay({ resources: ['a.yaml'], transformers: ['plugin'] }),
  'apps/a.yaml': configMap('default/a'),
  'apps/plugin/p.yaml': patcher({}),
  'apps/plugin/kustomization.yaml': overlay({
    resources: ['p.yaml'],
    patches: [{ target: { name: 'p' }, patch: JSON.stringify([{ op: 'add', path: '/path', value: path }]) }],
  }),
});

const compile = (files) =>
  compileCluster(repository({ 'clusters/prod/apps.yaml': kustomization('apps'), ...files }).cluster);

const command = hasKustomize ? kustomizeCommand('') : [];
const withoutNamespace = command.slice(command.findIndex((word) => word.endsWith('kustomize')));

// These run kustomize on files that nothing has read or rewritten.
describe.skipIf(!hasKustomize).each([
  ['as it is started here', command],
  ['where there are no namespaces', withoutNamespace],
])('kustomize, %s,', (_, words) => {
  const run = (files) => runKustomize(words, join(repository(files).root, 'apps'));

  it.each([
    'http://ADDRESS/a.yaml',
    'http://ADDRESS/org/repo.git//base',
    'git::http://ADDRESS/org/repo',
    'ssh://git@ADDRESS/org/repo//base',
  ])('makes no connection for %s', async (url) => {
    const { heard, address } = await listen();
    // The caller's own settings must not open a way.
    for (const name of ['http_proxy', 'https_proxy']) vi.stubEnv(name, `http://${address}`);
    vi.stubEnv('GIT_ALLOW_PROTOCOL', 'http:ssh');
    const files = { 'apps/kustomization.yaml': overlay({ resources: [url.replace('ADDRESS', address)] }) };
    await expect(run(files)).rejects.toThrow(Unbuildable);
    expect(heard).toEqual([]);
  });

  it('sends no request over HTTPS', async () => {
    const { heard, address } = await listen();
    await expect(run(generatedPlugin(`https://${address}/a.yaml`))).rejects.toThrow(/from the network/);
    // Without a namespace, a TLS handshake with the machine's own loopback can start.
    expect(heard.filter((bytes) => words[0].endsWith('unshare') || !bytes.startsWith('\x16'))).toEqual([]);
  });

  it('reads no file outside the folder, by any path or link', async () => {
    const { root } = repository({ 'outside.yaml': configMap('default/a', { leaked: 'yes' }) });
    write(root, { 'apps/a.yaml': '' });
    symlinkSync('../outside.yaml', join(root, 'apps/link.yaml'));
    for (const path of [join(root, 'outside.yaml'), '../outside.yaml', 'link.yaml']) {
      write(root, generatedPlugin(path));
      await expect(runKustomize(words, join(root, 'apps'))).rejects.toThrow(/outside the overlay's folder/);
    }
  });

  it('runs neither Helm nor a plugin', async () => {
    const { root } = repository({});
    const script = `#!/bin/sh\ntouch ${root}/ran\n`;
    const annotations = { 'config.kubernetes.io/function': 'exec: { path: ./helm }' };
    const plugin = manifest('example.com/v1', 'Plugin', 'p', { metadata: { annotations } });
    write(root, { 'apps/helm': script, 'apps/p.yaml': plugin });
    chmodSync(join(root, 'apps/helm'), 0o755);
    vi.stubEnv('PATH', `${root}/apps:${process.env.PATH}`);
    for (const fields of [{ helmCharts: [{ name: 'web' }] }, { generators: ['p.yaml'] }]) {
      write(root, { 'apps/kustomization.yaml': overlay(fields) });
      await expect(runKustomize(words, join(root, 'apps'))).rejects.toThrow(BuildFailure);
    }
    expect(existsSync(join(root, 'ran'))).toBe(false);
  });
});

describe.skipIf(!hasKustomize)('a repository', () => {
  it('is not built where a generated plugin names an address', async () => {
    const { heard, address } = await listen();
    const { unchecked } = await compile(generatedPlugin(`http://${address}/a.yaml`));
    expect({ unchecked, heard }).toEqual({ unchecked: [expect.stringContaining('from the network')], heard: [] });
  });

  it.each([
    ['a name that looks like inline YAML', { resources: ['{/../../../other'] }],
    ['a key that only Unicode folds', { reſources: ['../../other'] }],
    ['a component', { components: ['../../other\n'] }],
  ])('cannot name a folder outside itself with %s', async (_, fields) => {
    await expect(compile({ 'apps/kustomization.yaml': overlay(fields) })).rejects.toThrow(/leaves the repository/);
  });

  it("still reads its own files from above an overlay's folder, as Flux does", async () => {
    const set = (key) => configMap('default/a', { [key]: 'yes' });
    const scenario = await compile({
      'apps/kustomization.yaml': overlay({
        resources: ['base'],
        patches: [{ path: '../shared/patch.yaml' }],
        transformers: ['../shared/plugin.yaml', JSON.stringify(patcher({ path: '../shared/inline.yaml' }))],
      }),
      'apps/base/kustomization.yaml': overlay({
        resources: ['../../shared/a.yaml'],
        configMapGenerator: [
          { name: 'b', namespace: 'default', files: ['../../shared/x.txt', 'y=../../shared/x.txt'] },
        ],
      }),
      'shared/a.yaml': configMap('default/a'),
      'shared/x.txt': 'text',
      'shared/plugin.yaml': { ...patcher({ path: '../shared/plugged.yaml' }), metadata: { name: 'q' } },
      ...Object.fromEntries(['patch', 'plugged', 'inline'].map((key) => [`shared/${key}.yaml`, set(key)])),
    });
    const [, built] = Object.entries(scenario.remotes.repository.files).find(([path]) => path.includes('/apps/'));
    expect(built.map(({ data, message }) => message ?? Object.keys(data).sort())).toEqual([
      ['inline', 'patch', 'plugged'],
      ['x.txt', 'y'],
    ]);
    expect(scenario.locations.get('ConfigMap/default/a').file).toBe('shared/a.yaml');
  });

  it('has a missing file named as it is written', async () => {
    const scenario = await compile({ 'apps/kustomization.yaml': overlay({ resources: ['../shared/gone.yaml'] }) });
    expect(JSON.stringify(scenario.remotes)).toMatch(/from '\.\.\/shared\/gone.yaml'.* 'shared\/gone.yaml'/);
  });
});
