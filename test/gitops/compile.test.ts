import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { displayKey, keyOf } from '../../model/kubernetes/object.js';
import { compileCluster } from '../../src/gitops/compile.js';
import { isClusterFolder } from '../../src/gitops/read/cluster-folder.js';
import { findScenarios } from '../../src/scenario/find-scenarios.js';
import {
  after,
  configMap,
  deployment,
  generator,
  gitRepository,
  hasKustomize,
  helmRelease,
  kustomization,
  manifest,
  namespace,
  overlay,
  repository,
  secret,
} from './repository.js';

const CLUSTER = 'clusters/prod/sync.yaml';
const compile = (files, options?) => compileCluster(repository(files).cluster, options);
const builtBy = (scenario, name) =>
  Object.entries(scenario.remotes.repository.files).find(([path]) => path.includes(`/flux-system/${name}/`))[1] as [];
const names = (scenario, name) => builtBy(scenario, name).map((object) => displayKey(keyOf(object)));
const failure = (scenario, name) => builtBy(scenario, name)[0].message;
const provided = (scenario) => scenario.cluster.provides.objects.map(displayKey).sort();

afterEach(() => vi.unstubAllEnvs());

describe('plain folders', () => {
  it('follows Kustomizations down the tree, through variables, with no program on PATH', async () => {
    vi.stubEnv('PATH', '');
    const scenario = await compile({
      [CLUSTER]: kustomization('teams', { postBuild: { substituteFrom: [{ kind: 'ConfigMap', name: 'vars' }] } }),
      'clusters/prod/more/vars.yml': configMap('flux-system/vars', { STAGE: 'live' }),
      'teams/shop.yaml': kustomization('shop', { path: `./shop/\${STAGE}`, targetNamespace: 'shop' }),
      'shop/live/a.yaml': [namespace('any'), configMap('a')],
      'shop/live/notes.txt': 'not a manifest',
    });
    expect(names(scenario, 'shop')).toEqual(['Namespace/shop', 'ConfigMap/shop/a']);
  });

  it('reads files as Windows saves them', async () => {
    const text =
      '\uFEFF# settings\r\n---\r\napiVersion: v1\r\nkind: ConfigMap\r\nmetadata: { name: a, namespace: default }\r\n';
    const scenario = await compile({ [CLUSTER]: kustomization('apps'), 'apps/a.yaml': text });
    expect(scenario.locations.get('ConfigMap/default/a').line).toBe(3);
  });

  it('fails the build, as Flux does, on a file that is no manifest', async () => {
    const scenario = await compile({ [CLUSTER]: kustomization('apps'), 'apps/values.yaml': '\nreplicas: 2\n' });
    expect(failure(scenario, 'apps')).toMatch(/apps\/values.yaml:2: missing kind/);
  });

  it("fails on a kind that Flux's group does not have", async () => {
    const scenario = await compile({ [CLUSTER]: { ...helmRelease('default/web'), kind: 'Helmrelease' } });
    expect(failure(scenario, 'flux-system')).toMatch(/sync.yaml:2: no matches for kind "Helmrelease"/);
  });

  it('takes the last .sourceignore pattern that matches, from any folder', async () => {
    const scenario = await compile({
      [CLUSTER]: kustomization('apps'),
      '.sourceignore': 'apps/\n!b.yaml\n!c.yaml\n',
      'apps/.sourceignore': 'c.yaml\r\n',
      ...Object.fromEntries(['a', 'b', 'c'].map((name) => [`apps/${name}.yaml`, configMap(`default/${name}`)])),
    });
    expect(names(scenario, 'apps')).toEqual(['ConfigMap/default/b']);
  });

  it("builds from an ArtifactGenerator's copies, and points at the original file", async () => {
    const copy = [
      { from: '@repo/apps/**', to: '@artifact/web/', exclude: ['*.test.yaml'] },
      { from: '@repo/extra/b.yaml', to: '@artifact/web/' },
    ];
    const scenario = await compile({
      [CLUSTER]: [
        generator([{ name: 'web', copy }]),
        kustomization('web', { sourceRef: { kind: 'ExternalArtifact', name: 'web' } }),
      ],
      'apps/deep/a.yaml': configMap('default/a'),
      'apps/deep/a.test.yaml': 'cases: []',
      'extra/b.yaml': configMap('default/b'),
    });
    expect(names(scenario, 'web')).toEqual(['ConfigMap/default/a', 'ConfigMap/default/b']);
    expect(scenario.locations.get('ConfigMap/default/a').file).toMatch(/apps\/deep\/a.yaml$/);
  });

  it("tells a cluster's folder from a folder of scenarios, wherever a scenario lies", () => {
    const { root } = repository({
      [CLUSTER]: kustomization('apps'),
      'cases/a.yaml': { kind: 'Scenario', timeline: [{ apply: kustomization('a') }, { apply: 'parts/b.yaml' }] },
      'cases/parts/b.yaml': kustomization('b'),
      'live/apps.yaml': kustomization('apps'),
      'live/smoke.yaml': { kind: 'Scenario' },
    });
    const isCluster = (name) => isClusterFolder(join(root, name), findScenarios(join(root, name)));
    expect(['clusters/prod', 'cases', 'live'].map(isCluster)).toEqual([true, false, true]);
  });

  it.each([
    ['only comments', { [CLUSTER]: '# nothing yet\n' }],
    ['only ignored files', { [CLUSTER]: kustomization('apps'), 'clusters/prod/a.txt': '', '.sourceignore': '*.yaml' }],
  ])('refuses a cluster that has %s', async (_, files) => {
    await expect(compile(files)).rejects.toThrow(/builds no object/);
  });
});

describe('the installation', () => {
  const controller = {
    ...deployment('flux-system/helm-controller', 'helm', {
      containers: [{ name: 'manager', args: ['--log-level=info', '--concurrent=9'] }],
    }),
  };
  const components = (version) => ({
    ...controller,
    metadata: {
      ...controller.metadata,
      labels: { 'app.kubernetes.io/part-of': 'flux', 'app.kubernetes.io/version': version },
    },
  });
  const files = (version) => ({ 'clusters/prod/flux-system/gotk-components.yaml': components(version) });

  it('gives the release and the flags', async () => {
    expect(await compile(files('v2.3.0'))).toMatchObject({
      flux: '2.3.0',
      controllers: { 'helm-controller': { args: ['--concurrent=9'] } },
    });
  });

  it('yields to --flux, and says when it has to guess', async () => {
    expect((await compile(files('v2.3.0'), { flux: '2.1.0' })).flux).toBe('2.1.0');
    expect((await compile(files('v2.3.99'))).assumptions).toContainEqual(
      expect.stringContaining('v2.3.99 behaves as 2.3.0'),
    );
  });

  it('is upgraded by a change to it', async () => {
    const scenario = await compileCluster(repository(files('v2.4.0'), files('v2.3.0')).cluster, { base: 'main' });
    expect([scenario.flux, scenario.timeline.at(-1).action]).toEqual(['2.3.0', { type: 'upgrade', flux: '2.4.0' }]);
  });
});

describe('assumptions', () => {
  const elsewhere = (spec) => [
    gitRepository('flux-system/other', 'https://git.example.com/other'),
    kustomization('other', { sourceRef: { kind: 'GitRepository', name: 'other' }, ...spec }),
  ];

  it('cover a Secret, but not a ConfigMap, that nothing creates', async () => {
    const valuesFrom = ['Secret', 'ConfigMap'].map((kind) => ({ kind, name: 'values' }));
    const scenario = await compile({ [CLUSTER]: helmRelease('default/web', { valuesFrom }) });
    expect(provided(scenario)).toEqual(['Secret/default/values']);
    expect(scenario.assumptions).toContainEqual(expect.stringContaining('Secret/default/values'));
  });

  it('let another repository create a namespace, unless it is confined to another', async () => {
    const withOther = (spec) => compile({ [CLUSTER]: [...elsewhere(spec), configMap('shop/a')] });
    expect(provided(await withOther({}))).toEqual(['Namespace/shop']);
    expect(provided(await withOther({ targetNamespace: 'default' }))).toEqual([]);
  });

  it('let another repository create a dependency only for those who wait for it', async () => {
    const depending = (...on) =>
      compile({ [CLUSTER]: [...elsewhere({}), kustomization('apps', after(...on))], 'apps/.keep': '' });
    expect(provided(await depending('other', 'platform'))).toEqual(['Kustomization/flux-system/platform']);
    expect(provided(await depending('platform'))).toEqual([]);
  });

  it('cover what the bootstrap scripts create', async () => {
    const files = {
      [CLUSTER]: [configMap('shop/a'), configMap('lost/a')],
      Makefile: 'up:\n\tkubectl create ns shop\n',
    };
    expect(provided(await compile(files))).toEqual(['Namespace/shop']);
  });

  it('give way to stuckcheck.yaml', async () => {
    const files = {
      [CLUSTER]: [helmRelease('default/cert-manager'), manifest('cert-manager.io/v1', 'ClusterIssuer', 'acme')],
    };
    expect(Object.keys((await compile(files)).chartCrds).map(displayKey)).toEqual(['HelmRelease/default/cert-manager']);
    const settings =
      'cluster: { provides: [ClusterIssuer] }\nknown: [{ property: settles, object: ClusterIssuer/acme }]\n';
    const scenario = await compile({
      ...files,
      'clusters/prod/stuckcheck.yaml': settings,
      '.sourceignore': 'stuckcheck.yaml',
    });
    expect(scenario.chartCrds).toEqual({});
    expect(scenario.known).toEqual([{ property: 'settles', object: 'ClusterIssuer.cert-manager.io//acme' }]);
  });
});

describe('bad input', () => {
  it.each([
    ['a link to itself', 'apps/loop.yaml', 'loop.yaml', /apps\/loop.yaml: this symbolic link is part of a loop/],
    ['a link to its own folder', 'apps/again', '..', /apps\/again: this symbolic link is part of a loop/],
    ['a link out of the repository', 'apps/out', '../..', /apps\/out: this symbolic link leaves the repository/],
  ])('refuses %s', async (_, path, target, message) => {
    const { root, cluster } = repository({ [CLUSTER]: kustomization('apps'), 'apps/a.yaml': configMap('default/a') });
    symlinkSync(target, join(root, path));
    await expect(compileCluster(cluster)).rejects.toThrow(message);
  });

  it('stops a path at the root, as Flux does', async () => {
    const files = { [CLUSTER]: kustomization('apps', { path: '../../apps' }), 'apps/a.yaml': configMap('default/a') };
    const scenario = await compileCluster(repository(files).cluster);
    expect(scenario.locations?.get('ConfigMap/default/a')?.file).toMatch(/apps\/a\.yaml$/);
  });

  it('fails the build of a path that is a file', async () => {
    const files = {
      [CLUSTER]: kustomization('apps', { path: './apps/a.yaml' }),
      'apps/a.yaml': configMap('default/a'),
    };
    const scenario = await compileCluster(repository(files).cluster);
    expect(failure(scenario, 'apps')).toBe('open apps/a.yaml/kustomization.yaml: not a directory');
  });

  it('explains a path that is a link, which Flux drops', async () => {
    const { root, cluster } = repository({ [CLUSTER]: kustomization('apps'), 'real/a.yaml': configMap('default/a') });
    symlinkSync('real', join(root, 'apps'));
    expect(failure(await compileCluster(cluster), 'apps')).toMatch(/apps is a symbolic link/);
  });

  it.each([
    [
      { [CLUSTER]: kustomization('apps'), 'apps/kustomization.yaml': 'resources:\n- a.yaml\n- ../../x\n' },
      /kustomization.yaml:3: the path "..\/..\/x" leaves/,
    ],
    [
      { [CLUSTER]: kustomization('apps'), 'apps/kustomization.yaml': 'secretGenerator:\n- files: [key=/x]\n' },
      /kustomization.yaml:2: the path "\/x" leaves/,
    ],
    [
      {
        [CLUSTER]: kustomization('apps'),
        'apps/kustomization.yaml': 'transformers: [t.yaml]',
        'apps/t.yaml': manifest('builtin', 'PatchTransformer', 't', { path: '/x' }),
      },
      /t.yaml:6: the path "\/x" leaves/,
    ],
    [{ [CLUSTER]: kustomization('apps'), 'clusters/prod/bad.yaml': 'a: 1\n\tb: 2\n' }, /bad.yaml:2: not valid YAML/],
    [
      { [CLUSTER]: kustomization('apps'), 'stuckcheck.yaml': 'known: []\nclustre: {}\n' },
      /stuckcheck.yaml:2: unknown key "clustre"/,
    ],
  ])('names the file, line and cause (%#)', async (files, message) => {
    await expect(compile(files)).rejects.toThrow(message);
  });

  it("names the clusters when it is given the repository's top", async () => {
    const { root } = repository({ [CLUSTER]: kustomization('apps'), 'clusters/test/a.yaml': kustomization('apps') });
    await expect(compileCluster(root)).rejects.toThrow(/holds clusters.*clusters\/prod .*clusters\/test$/);
  });

  it('says how to install kustomize', async () => {
    vi.stubEnv('PATH', '');
    const files = { [CLUSTER]: kustomization('apps'), 'apps/kustomization.yaml': overlay({ resources: [] }) };
    await expect(compile(files)).rejects.toThrow(/apps\/kustomization.yaml: .*brew install kustomize/);
  });

  it('refuses a base that is no commit, or looks like an option', async () => {
    const { cluster } = repository({}, { [CLUSTER]: kustomization('apps') });
    for (const base of ['nowhere', '--all'])
      await expect(compileCluster(cluster, { base })).rejects.toThrow(/no commit is named/);
  });

  it('never runs kustomize on a patch from the network', async () => {
    vi.stubEnv('PATH', '');
    const patches = [{ path: 'https://user:token@git.example.invalid/patch.yaml' }];
    const scenario = await compile({
      [CLUSTER]: kustomization('apps'),
      'apps/kustomization.yaml': overlay({ patches }),
    });
    expect(scenario.unchecked).toEqual([
      expect.stringMatching(/apps was not built: .*:5 needs https:\/\/git.example.invalid/),
    ]);
  });
});

describe.skipIf(!hasKustomize)('overlays', () => {
  const snapshot = (root) =>
    readdirSync(root, { recursive: true, withFileTypes: true }).map((entry) => [
      entry.name,
      entry.isFile() && readFileSync(join(entry.parentPath, entry.name), 'utf8'),
    ]);

  it("get the spec's patches, components and namespace, keep their lines, and leave the tree alone", async () => {
    const patches = [{ target: { name: 'b' }, patch: '[{ "op": "add", "path": "/data/level", "value": "debug" }]' }];
    const { root, cluster } = repository({
      [CLUSTER]: kustomization('apps', { targetNamespace: 'shop', components: ['../extra'], patches }),
      'apps/kustomization.yaml': overlay({ resources: ['../base'], namePrefix: 'live-' }),
      'base/kustomization.yaml': overlay({ resources: ['all.yaml'] }),
      'base/all.yaml': [configMap('a'), configMap('b', { level: 'info' })],
      'extra/kustomization.yaml': {
        apiVersion: 'kustomize.config.k8s.io/v1alpha1',
        kind: 'Component',
        resources: ['c.yaml'],
      },
      'extra/c.yaml': configMap('c'),
    });
    const before = snapshot(root);
    const scenario = await compileCluster(cluster);
    expect(names(scenario, 'apps')).toEqual(['a', 'b', 'c'].map((name) => `ConfigMap/shop/live-${name}`));
    expect(builtBy(scenario, 'apps')[1]).toEqual(configMap('shop/live-b', { level: 'debug' }));
    expect(scenario.locations.get('ConfigMap/shop/live-b')).toEqual({ file: 'base/all.yaml', line: 8 });
    expect(snapshot(root)).toEqual(before);
  });

  it('patch flags into an empty gotk-components.yaml', async () => {
    const patch =
      '[{ "op": "add", "path": "/spec/template/spec/containers/0/args/-", "value": "--requeue-dependency=5s" }]';
    const scenario = await compile({
      'clusters/prod/flux-system/gotk-components.yaml': '# Written by flux bootstrap.\n',
      'clusters/prod/flux-system/gotk-sync.yaml': '',
      'clusters/prod/flux-system/kustomization.yaml': overlay({
        resources: ['gotk-components.yaml', 'gotk-sync.yaml'],
        patches: [{ patch, target: { kind: 'Deployment', name: 'helm-controller' } }],
      }),
    });
    expect(scenario.controllers['helm-controller'].args).toContain('--requeue-dependency=5s');
    expect(scenario.controllers['source-controller'].args).not.toContain('--requeue-dependency=5s');
    expect(names(scenario, 'flux-system')).toContain('GitRepository/flux-system/flux-system');
  });

  it('are built without their remote bases, which stay unchecked', async () => {
    const remote = (name) => `https://git.example.invalid/${name}`;
    const scenario = await compile({
      [CLUSTER]: kustomization('apps'),
      'apps/kustomization.yaml': overlay({ resources: [remote('one'), 'crds', 'a.yaml'] }),
      'apps/crds/kustomization.yaml': overlay({ resources: [remote('two')] }),
      'apps/a.yaml': configMap('shop/a'),
    });
    expect(names(scenario, 'apps')).toEqual(['ConfigMap/shop/a']);
    expect(scenario.unchecked).toEqual(['one', 'two'].map((name) => expect.stringContaining(remote(name))));
    expect(provided(scenario)).toEqual(['Namespace/shop']);
  });

  it("pass on kustomize's complaint", async () => {
    const scenario = await compile({
      [CLUSTER]: kustomization('apps'),
      'apps/kustomization.yaml': overlay({ resources: ['gone.yaml'] }),
    });
    expect(failure(scenario, 'apps')).toMatch(/^kustomize build failed: .*apps\/gone.yaml: no such file/);
    expect(failure(scenario, 'apps')).not.toContain('stuckcheck-');
  });

  it.each([
    ['a Secret', { 'apps/a.yaml': secret('default/a', { key: 'hunter2' }) }],
    [
      'a generator',
      { 'apps/kustomization.yaml': overlay({ secretGenerator: [{ name: 'a', literals: ['key=hunter2'] }] }) },
    ],
    [
      'a bad literal',
      { 'apps/kustomization.yaml': overlay({ secretGenerator: [{ name: 'a', literals: ['hunter2'] }] }) },
    ],
    [
      'a nameless Secret',
      {
        'apps/kustomization.yaml': overlay({ resources: ['a.yaml'] }),
        'apps/a.yaml': { apiVersion: 'v1', kind: 'Secret', stringData: { key: 'hunter2' } },
      },
    ],
    [
      'a patch with no target',
      { 'apps/kustomization.yaml': overlay({ patches: [{ patch: JSON.stringify(secret('a', { key: 'hunter2' })) }] }) },
    ],
  ])('keep the value of %s out of the scenario', async (_, files) => {
    const text = JSON.stringify(await compile({ [CLUSTER]: kustomization('apps'), ...files }));
    expect(text).toMatch(/"kind":"(Secret|BuildFailure)"/);
    expect(text).not.toMatch(/hunter2|aHVudGVyMg/);
  });
});
