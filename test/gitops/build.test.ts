import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { refusalOf } from '../../model/flux/flags.js';
import { NEWEST } from '../../model/flux/releases.js';
import { Builder } from '../../src/gitops/build/build.js';
import { lenientOverlay } from '../../src/gitops/build/lenient.js';
import { BuildFailure, Unbuildable } from '../../src/gitops/read/build-errors.js';
import { configurationIn } from '../../src/gitops/read/manifests.js';
import { readWorkingTree } from '../../src/gitops/read/read-tree.js';
import { artifactTreeOf } from '../../src/gitops/read/source-ignore.js';
import { Tree, textFile } from '../../src/gitops/read/tree.js';
import { gitRepository, hasKustomize, kustomization, repository, write } from './repository.js';

afterEach(() => vi.unstubAllEnvs());

const map = (name, rest = '') => `apiVersion: v1\nkind: ConfigMap\nmetadata: { name: ${name} }\n${rest}`;
const treeOf = (files) => new Tree(new Map(Object.entries(files).map(([path, text]) => [path, textFile(path, text)])));
const build = (tree, name = 'apps', flux = NEWEST.flux, builder = new Builder()) =>
  builder.build(tree, { manifest: kustomization(name), location: { file: 'sync.yaml', line: 1 } }, flux);

// The right answers were measured with kustomize 5.8.1.
describe.each([...(hasKustomize ? ['with'] : []), 'without'])('a plain folder, %s kustomize,', (how) => {
  const built = (text) => {
    if (how === 'without') vi.stubEnv('PATH', '');
    return build(treeOf({ 'apps/a.yaml': text }));
  };

  it.each([
    ['data:\n  a: "x\ny"\n', { a: 'x y' }],
    ["data:\n  a: 'x'# note\n", { a: 'x' }],
    ['data: {\na: b,\n# note\nc: d\n}\n', { a: 'b', c: 'd' }],
  ])('may hold %j', async (rest, data) => {
    const { objects } = await built(`${map('a', rest)}---\n${map('b')}`);
    expect(objects[0].manifest.data).toEqual(data);
    expect(objects[1].location).toMatchObject({ file: 'apps/a.yaml', line: rest.split('\n').length + 4 });
  });

  it.each([
    ['data: { 80: CANARY }\n', 'a.yaml:4: the key 80 is not a text'],
    ['data: { a: CANARY, a: b }\n', 'a.yaml:4: not valid YAML: the key "a" appears twice'],
    [`data: &d {}\n---\n${map('b', 'data: *d')}`, 'a.yaml:9: not valid YAML: unknown anchor'],
  ])('fails on %j, at its line', async (rest, message) => {
    const failure = await built(map('a', rest)).catch((error) => error);
    expect(failure).toBeInstanceOf(BuildFailure);
    expect(failure).toMatchObject({ message: expect.stringContaining(message), files: ['apps/a.yaml'] });
    expect(failure.message).not.toContain('CANARY');
  });
});

it('reads the top overlay as Go does', () => {
  const text = `
    NamePrefix: a
    NamePrefix: yes
    typo: 1
    images: [{ name: web, newTag: 1.10, tag: 2 }]
    configMapGenerator: [{ name: 7, options: { immutable: on } }]`;
  expect(lenientOverlay(configurationIn(textFile('kustomization.yaml', text)))).toEqual({
    namePrefix: 'true',
    images: [{ name: 'web', newTag: '1.1' }],
    configMapGenerator: [{ name: 7, options: { immutable: true } }],
  });
});

describe.skipIf(!hasKustomize)('folders that are built at once', () => {
  it('each get their own objects, places and failure', async () => {
    const tree = treeOf({
      'a/x.yaml': `${map('same')}---\n${map('a')}`,
      'b/kustomization.yaml': 'resources: [../shared/x.yaml]',
      'shared/x.yaml': map('b'),
      'c/x.yaml': map('same'),
      'd/x.yaml': map('d', 'data: { 1: a }'),
    });
    const builder = new Builder();
    const places = ({ objects }) => objects.map(({ location }) => `${location.file}:${location.line}`).sort();
    const all = ['a', 'b', 'c', 'd'].map((name) => build(tree, name, NEWEST.flux, builder).then(places, () => 'fails'));
    expect(await Promise.all(all)).toEqual([
      ['a/x.yaml:1', 'a/x.yaml:5'],
      ['shared/x.yaml:1'],
      ['c/x.yaml:1'],
      'fails',
    ]);
  });

  it('share the build of equal files between commits', async () => {
    const builder = new Builder();
    const commits = [1, 2].map(() => build(treeOf({ 'apps/a.yaml': map('a') }), 'apps', NEWEST.flux, builder));
    const [before, after] = await Promise.all(commits);
    expect(after.objects).toBe(before.objects);
  });
});

it.skipIf(!hasKustomize)('blames no release of Flux for what only a newer kustomize refuses', async () => {
  const replacement = '{ source: { name: a }, targets: [{ select: { name: a }, fieldPaths: [data.absent] }] }';
  const tree = treeOf({
    'apps/a.yaml': map('a'),
    'apps/kustomization.yaml': `resources: [a.yaml]\nreplacements: [${replacement}]`,
  });
  await expect(build(tree, 'apps', '0.41.2')).rejects.toThrow(Unbuildable);
  await expect(build(tree, 'apps', '2.0.0')).rejects.toThrow(BuildFailure);
});

describe('a submodule', () => {
  function artifact(isCheckedOut, spec) {
    const { root } = repository({}, { 'clusters/prod/a.yaml': map('a') });
    execFileSync('git', ['update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},apps`], { cwd: root });
    mkdirSync(join(root, 'apps'));
    if (isCheckedOut) write(root, { 'apps/.git': 'gitdir: elsewhere', 'apps/web/a.yaml': map('a') });
    const tree = readWorkingTree({ root, top: root, folder: 'clusters/prod' });
    return artifactTreeOf(tree, gitRepository('flux-system/flux-system', 'https://example.com/a', spec));
  }

  it('is an empty folder, unless the source asks for it', async () => {
    await expect(build(artifact(true, {}), 'apps/web')).rejects.toThrow('kustomization path not found');
    expect((await build(artifact(true, {}))).objects).toEqual([]);
    expect((await build(artifact(true, { recurseSubmodules: true }))).objects).toHaveLength(1);
  });

  it('is not looked into if it is not checked out', async () => {
    await expect(build(artifact(false, { recurseSubmodules: true }))).rejects.toThrow(Unbuildable);
  });
});

it.each([
  ['helm-controller', '2.9.4', '--feature-gates=OOMWatch=true --concurrent 8', undefined],
  ['source-controller', '2.9.4', '--no-cross-namespace-refs=true', 'unknown flag: --no-cross-namespace-refs'],
  [
    'kustomize-controller',
    '2.6.4',
    '--feature-gates=ExternalArtifact=true',
    "feature-gate 'ExternalArtifact' not supported",
  ],
  ['image-reflector-controller', '2.7.0', '--aws-autologin-for-ecr', 'unknown flag: --aws-autologin-for-ecr'],
  ['helm-controller', '2.9.4', '--requeue-dependency=5', 'invalid argument "5" for "--requeue-dependency" flag'],
  ['helm-controller', '2.9.4', '--feature-gates=OOMWatch', 'invalid argument "OOMWatch" for "--feature-gates" flag'],
  ['helm-controller', '0.41.2', '--anything', undefined],
])('knows what %s of Flux %s says to %s', (controller, flux, args, text) => {
  expect(refusalOf(controller, flux, args.split(' '))?.text).toBe(text);
});
