import { execFileSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { analyse } from '../../src/analysis/analyse.js';
import { exitStatus } from '../../src/cli/exit-status.js';
import { compileCluster } from '../../src/gitops/compile.js';
import {
  after,
  configMap,
  deployment,
  gitRepository,
  hasKustomize,
  helmRelease,
  helmRepository,
  kustomization,
  manifest,
  namespace,
  overlay,
  repository,
  secret,
  write,
} from './repository.js';

const BROKEN = 'replicas: 2\n';
const INVALID = configMap('default/old', { 'no spaces': 'a' });
const infra = (spec?) => ({ 'clusters/prod/infra.yaml': kustomization('infra', spec) });
/** So many objects that only the change's surroundings are run. */
const CROWD = {
  'clusters/prod/crowd.yaml': kustomization('crowd'),
  'crowd/all.yaml': Array.from({ length: 31 }, (_, index) => helmRepository(`default/crowd-${index}`)),
};
const SOUND = {
  ...infra(),
  ...CROWD,
  'clusters/prod/apps.yaml': kustomization('apps', after('infra')),
  'infra/shop.yaml': namespace('shop'),
  'apps/a.yaml': configMap('shop/a'),
};
const elsewhere = (name) => [
  gitRepository(`flux-system/${name}`, `https://git.example.com/${name}`),
  kustomization(name, { sourceRef: { kind: 'GitRepository', name } }),
];

async function judge(cluster, base?, mode: 'replay' | 'check' = 'replay') {
  const { result } = analyse(await compileCluster(cluster, { base }), mode, { remedies: false });
  const says = [...result.findings.map(({ explanation }) => explanation), ...result.notes].join('\n');
  return { ...result, status: exitStatus({ results: [result] }), says };
}
const change = (files, base, mode?) => judge(repository(files, { ...SOUND, ...base }).cluster, 'main', mode);
const fails = (says, status = 1) => ({ status, says: expect.stringMatching(says) });
const PASSES = { status: 0, says: '', findings: [] };

describe.each([
  ['a broken build', { 'infra/values.yaml': BROKEN }],
  ['an invalid object', { 'infra/old.yaml': INVALID }],
  ['a circle', infra(after('apps'))],
])('behind %s in the base', (_, base) => {
  it('a sound change passes, and the old failure is listed', async () => {
    const result = await change({ 'apps/a.yaml': configMap('shop/a', { a: 'b' }) }, base);
    expect(result).toMatchObject({
      ...PASSES,
      says: expect.stringMatching(/^the change may not land until .* mended/),
    });
    expect(result.change?.wrongBefore).toEqual([
      expect.objectContaining({ explanation: expect.stringContaining('flux-system/infra') }),
    ]);
  });

  it('a new fault fails', async () => {
    expect(await change({ 'apps/b.yaml': configMap('shpo/b') }, base)).toMatchObject(fails(/shpo/));
  });

  it('a new object that would wait for ever fails', async () => {
    const files = {
      'clusters/prod/new.yaml': kustomization('new', after('infra')),
      'new/a.yaml': configMap('default/n'),
    };
    expect(await change(files, base)).toMatchObject(fails(/leaves Kustomization\/flux-system\/new stuck/));
  });
});

describe('in a folder that fails already', () => {
  it('a second fault fails, although the first is edited too', async () => {
    const edited = { ...INVALID, data: { ...INVALID.data, more: 'b' } };
    const files = { 'apps/old.yaml': edited, 'apps/z.yaml': deployment('shop/web', 'web', { containers: [] }) };
    expect(await change(files, { 'apps/old.yaml': INVALID })).toMatchObject(fails(/Deployment\/shop\/web/));
  });

  it('an edit is inconclusive if the folder still does not build', async () => {
    const result = await change({ 'apps/z.yaml': configMap('later/z') }, { 'apps/values.yaml': BROKEN });
    expect(result).toMatchObject(fails(/change to .*apps was not checked/, 3));
  });

  it('the repair passes, although the folder needs a namespace that was made by hand', async () => {
    const result = await change(
      { 'apps/values.yaml': null },
      { 'apps/values.yaml': BROKEN, 'apps/b.yaml': configMap('manual/b') },
    );
    expect(result).toMatchObject({ ...PASSES, change: { mends: [{ object: 'Kustomization/flux-system/apps' }] } });
  });

  it('the repair is judged against the last commit that builds', async () => {
    const { root, cluster } = repository(
      { 'apps/values.yaml': BROKEN },
      { ...SOUND, 'apps/web.yaml': deployment('shop/web', 'web') },
    );
    const git = (...args) =>
      execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], { cwd: root });
    git('add', '--all');
    git('commit', '--quiet', '--no-gpg-sign', '--message=break');
    write(root, { 'apps/values.yaml': null, 'apps/web.yaml': deployment('shop/web', 'other') });
    expect(await judge(cluster, 'main')).toMatchObject(fails(/immutable/));
  });
});

it('takes what the base needs to exist, but nothing that the change first needs', async () => {
  const base = {
    'apps/b.yaml': configMap('manual/b'),
    'clusters/prod/team.yaml': elsewhere('team'),
    ...infra(after('gone')),
  };
  expect(await change({ 'apps/c.yaml': configMap('manual/c') }, base)).toMatchObject(PASSES);
  expect(await change({ 'apps/c.yaml': configMap('blog/c') }, base)).toMatchObject({
    ...fails(/"blog" not found/),
    suggestedSettings: { provides: ['Namespace/blog'], known: [] },
  });
  const brought = { 'apps/c.yaml': configMap('blog/c'), 'clusters/prod/blog.yaml': elsewhere('blog') };
  expect(await change(brought, base)).toMatchObject(fails(/needs Namespace\/blog/, 3));
});

it('lets a new object wait for one that only a cold start would leave stuck', async () => {
  const base = {
    ...infra({ postBuild: { substituteFrom: [{ kind: 'ConfigMap', name: 'vars' }] } }),
    'infra/vars.yaml': configMap('flux-system/vars'),
  };
  const files = {
    'clusters/prod/new.yaml': kustomization('new', after('infra')),
    'new/a.yaml': configMap('default/n'),
  };
  expect(await change(files, base)).toMatchObject(PASSES);
});

it.skipIf(!hasKustomize)('fails a flag that the objects of the base cannot live with', async () => {
  const flux = (...args) => ({
    'clusters/prod/flux-system/gotk-components.yaml': '',
    'clusters/prod/flux-system/kustomization.yaml': overlay({
      resources: ['gotk-components.yaml'],
      patches: args.map((value) => ({
        target: { kind: 'Deployment', name: 'kustomize-controller' },
        patch: JSON.stringify([{ op: 'add', path: '/spec/template/spec/containers/0/args/-', value }]),
      })),
    }),
  });
  const sourceRef = { kind: 'GitRepository', name: 'flux-system', namespace: 'flux-system' };
  const base = {
    ...flux(),
    'crowd/all.yaml': kustomization('default/team', { path: './team', sourceRef }),
    'team/a.yaml': configMap('default/t'),
  };
  expect(await change(flux('--no-cross-namespace-refs=true'), base)).toMatchObject(
    fails(/default\/team.*cross-namespace/),
  );
});

it('excuses a new kind only by a chart or a group that is named after it', async () => {
  const base = {
    'infra/charts.yaml': [helmRepository('default/charts'), helmRelease('default/kube-prometheus-stack')],
  };
  const using = (apiVersion, kind) => change({ 'apps/b.yaml': manifest(apiVersion, kind, 'shop/b') }, base);
  expect(await using('monitoring.coreos.com/v1', 'PodMonitor')).toMatchObject(PASSES);
  expect(await using('cert-manager.io/v1', 'Certificate')).toMatchObject({
    ...fails(/no matches for kind "Certificate"/),
    suggestedSettings: { provides: ['Certificate.cert-manager.io'] },
  });
});

it('follows a change to the objects that read it', async () => {
  const pod = {
    containers: [
      {
        name: 'main',
        image: 'web:1',
        env: [{ name: 'A', valueFrom: { configMapKeyRef: { name: 'vars', key: 'a' } } }],
      },
    ],
  };
  const base = {
    'clusters/prod/apps.yaml': kustomization('apps', { wait: true }),
    'infra/vars.yaml': configMap('shop/vars', { a: '1' }),
    'apps/web.yaml': helmRelease('shop/web', {
      valuesFrom: [{ kind: 'ConfigMap', name: 'vars', valuesKey: 'a', targetPath: 'a' }],
    }),
    'apps/api.yaml': [helmRepository('shop/charts'), deployment('shop/api', 'api', pod)],
  };
  expect(await change({ 'infra/vars.yaml': configMap('shop/vars', { a: '2' }) }, base)).toMatchObject(PASSES);
  expect(await change({ 'infra/vars.yaml': configMap('shop/vars', { b: '1' }) }, base)).toMatchObject(fails(/vars/));
});

it('searches only what the change reaches, and says what it does', async () => {
  const base = {
    'clusters/prod/apps.yaml': kustomization('apps', { force: true }),
    'apps/web.yaml': deployment('shop/web', 'web'),
    'apps/gone.yaml': configMap('shop/gone'),
  };
  const files = {
    'apps/web.yaml': deployment('shop/web', 'other'),
    'apps/gone.yaml': null,
    'apps/a.yaml': [configMap('shop/a', { a: 'b' }), configMap('shop/new')],
    'README.md': 'Shop\n',
  };
  const result = await change(files, base, 'check');
  expect(result).toMatchObject({
    ...PASSES,
    change: {
      creates: ['ConfigMap/shop/new'],
      updates: ['ConfigMap/shop/a'],
      replaces: ['Deployment/shop/web'],
      prunes: ['ConfigMap/shop/gone'],
    },
    checked: { files: 7, unreached: [{ file: 'README.md' }] },
  });
  expect(Object.keys(result.depth?.objects ?? {})).toEqual([
    'GitRepository/flux-system/flux-system',
    'Kustomization/flux-system/apps',
    'Kustomization/flux-system/flux-system',
  ]);
});

it('lets only an entry that the change adds excuse a new failure', async () => {
  const settings = {
    'stuckcheck.yaml': 'known: [{ property: eventually-ready, object: Kustomization/flux-system/apps }]\n',
  };
  expect(await change({ 'apps/old.yaml': INVALID }, settings)).toMatchObject({ status: 1 });
  expect(await change({ 'apps/old.yaml': INVALID, ...settings }, {})).toMatchObject({
    status: 0,
    findings: [{ known: true }],
  });
});

describe.skipIf(!hasKustomize)('with overlays', () => {
  const listing = (...resources) => overlay({ resources });
  const base = {
    'apps/kustomization.yaml': listing('a.yaml', 'https://git.example.invalid/base?ref=v1'),
    'apps/b.yaml': configMap('shop/b'),
  };
  const blog = (folder) => ({
    [`${folder}/kustomization.yaml`]: listing('all.yaml'),
    [`${folder}/all.yaml`]: configMap('shop/blog'),
  });

  it('only a remote base that changes is inconclusive', async () => {
    expect(await change({ 'apps/a.yaml': configMap('shop/a', { a: 'b' }) }, base)).toMatchObject(PASSES);
    const bumped = { 'apps/kustomization.yaml': listing('a.yaml', 'https://git.example.invalid/base?ref=v2') };
    expect(await change(bumped, base)).toMatchObject(fails(/ref=v2/, 3));
  });

  it('a patch of a remote base hides nothing else, and an edit to it is inconclusive', async () => {
    const resources = ['a.yaml', 'https://git.example.invalid/base'];
    const patched = {
      'apps/kustomization.yaml': overlay({ patches: [{ path: 'patch.yaml' }], resources }),
      'apps/patch.yaml': deployment('shop/web', 'a'),
    };
    expect(await change({ 'apps/a.yaml': configMap('shop/a', { a: 'b' }) }, patched)).toMatchObject(PASSES);
    expect(await change({ 'apps/patch.yaml': deployment('shop/web', 'b') }, patched)).toMatchObject(
      fails('left out', 3),
    );
  });

  it('a remote base does not hide a missing file', async () => {
    expect(await change({ 'apps/a.yaml': null }, base)).toMatchObject(fails('no such file'));
  });

  it("a generator's remote file hides nothing else", async () => {
    const boards = (name) => ({
      'apps/kustomization.yaml': overlay({
        resources: ['a.yaml'],
        configMapGenerator: [{ name: 'boards', namespace: 'shop', files: [`https://example.invalid/${name}.json`] }],
      }),
    });
    expect(await change({ 'apps/a.yaml': configMap('shop/a', { a: 'b' }) }, boards('a'))).toMatchObject(PASSES);
    expect(await change({ 'apps/a.yaml': configMap('blog/a') }, boards('a'))).toMatchObject(fails('"blog" not found'));
    expect(await change(boards('b'), boards('a'))).toMatchObject(fails('b.json', 3));
    const mapped = { 'stuckcheck.yaml': 'sources: { "https://example.invalid/b.json": b.json }', 'b.json': '[]' };
    expect(await change(boards('b'), { ...boards('a'), ...mapped })).toMatchObject(PASSES);
  });

  it('a new folder is not listed by the objects in it that name it', async () => {
    const automation = manifest('image.toolkit.fluxcd.io/v1', 'ImageUpdateAutomation', 'shop/blog', {
      spec: { update: { path: './apps/blog' } },
    });
    const files = {
      ...blog('apps/blog'),
      'apps/blog/all.yaml': kustomization('blog', { path: './apps/blog' }),
      'docs/automation.yaml': automation,
    };
    expect(await change(files, base)).toMatchObject(fails('apps/blog is new'));
  });

  it('a new manifest is a finding unless something lists it, or it is set apart', async () => {
    const files = {
      ...blog('apps/blog'),
      ...blog('monitoring'),
      ...blog('staging/blog'),
      ...blog('docs/blog'),
      'apps/c.yaml': configMap('shop/c'),
      'clusters/staging/blog.yaml': kustomization('blog', { path: `./staging/\${APP}` }),
      'apps/b.yaml': null,
      'parked/b.yaml': configMap('shop/b'),
    };
    const { findings } = await change(files, base);
    expect(findings.map(({ object }) => object).sort()).toEqual(['apps/blog', 'apps/c.yaml', 'monitoring']);
  });
});

it('says all that a cold start needs in stuckcheck.yaml, and then passes', async () => {
  const { root, cluster } = repository({
    ...infra({ postBuild: { substituteFrom: [{ kind: 'ConfigMap', name: 'vars' }] } }),
    'clusters/prod/apps.yaml': [kustomization('apps', after('infra')), kustomization('lost', after('apps'))],
    'infra/a.yaml': configMap('one/a'),
    'apps/a.yaml': [configMap('two/a'), manifest('example.com/v1', 'Cart', 'two/a')],
  });
  const { provides, known } = (await judge(cluster)).suggestedSettings ?? {};
  expect(provides).toEqual(['Cart.example.com', 'ConfigMap/flux-system/vars', 'Namespace/one', 'Namespace/two']);
  expect(known).toEqual([{ property: 'eventually-ready', object: 'Kustomization/flux-system/lost' }]);
  write(root, { 'stuckcheck.yaml': stringify({ cluster: { provides }, known }) });
  expect(await judge(cluster)).toMatchObject({ status: 0 });
});

it("lets an Alert name Flux Operator's kinds only where the operator is in use", async () => {
  const spec = { providerRef: { name: 'chat' }, eventSources: [{ kind: 'FluxInstance', name: 'flux' }] };
  const files = {
    'apps/alert.yaml': [
      manifest('notification.toolkit.fluxcd.io/v1beta3', 'Provider', 'shop/chat', { spec: { type: 'generic' } }),
      manifest('notification.toolkit.fluxcd.io/v1beta3', 'Alert', 'shop/all', { spec }),
    ],
  };
  const instance = manifest('fluxcd.controlplane.io/v1', 'FluxInstance', 'flux-system/flux', {
    spec: { distribution: { version: '2.x', registry: 'ghcr.io/fluxcd' } },
  });
  expect(await change(files, {})).toMatchObject(fails(/Unsupported value: "FluxInstance"/));
  expect(await change(files, { 'infra/flux.yaml': instance })).toMatchObject(PASSES);
});

it('prunes nothing of a folder that no longer builds', async () => {
  const inner = { 'apps/inner.yaml': kustomization('inner'), 'inner/a.yaml': configMap('shop/inner') };
  const result = await change({ 'apps/b.yaml': BROKEN }, inner);
  expect(result).toMatchObject({ status: 1, change: { prunes: [], orphans: [] } });
  expect(result.findings.map(({ object }) => object)).toEqual(['Kustomization/flux-system/apps']);
});

describe('a PersistentVolume', () => {
  const volume = (spec) => ({
    'apps/volume.yaml': manifest('v1', 'PersistentVolume', 'data', {
      spec: { accessModes: ['ReadWriteOnce'], capacity: { storage: '1Gi' }, ...spec },
    }),
  });
  const nfs = { server: 'nas', path: '/data' };

  it.each([
    [{ nfs, capacity: { storage: '2Gi' } }, PASSES],
    [{ nfs: { ...nfs, path: '/other' } }, fails('spec.persistentvolumesource is immutable after creation')],
    [{ local: { path: '/data' } }, fails('spec.nodeAffinity: Required value: Local volume requires node affinity')],
    [{ nfs, capacity: undefined }, fails('spec.capacity: Required value')],
  ])('is changed to %j', async (spec, expected) => {
    expect(await change(volume(spec), volume({ nfs }))).toMatchObject(expected);
  });
});

it('fails if a Secret is newly applied as ciphertext', async () => {
  const sealed = { ...secret('shop/login', { word: 'ENC[AES256_GCM,data:AA==,type:str]' }), sops: { mac: 'ENC[a]' } };
  const files = { 'apps/login.yaml': sealed };
  const decrypting = { 'clusters/prod/apps.yaml': kustomization('apps', { decryption: { provider: 'sops' } }) };
  expect(await change(files, {})).toMatchObject(fails('Secret/shop/login gets its ciphertext'));
  expect(await change(files, decrypting)).toMatchObject(PASSES);
  expect((await change({ 'apps/b.yaml': configMap('shop/b') }, files)).status).toBe(0);
});

describe('a Secret that the change needs and does not create', () => {
  const release = helmRelease('shop/web', { valuesFrom: [{ kind: 'Secret', name: 'web-values' }] });
  const needing = (id) => ({ 'apps/web.yaml': [helmRepository('shop/charts'), release, secret(id, { a: 'b' })] });

  it.each(['shop/web-values-7g2bk9h5tm', 'shop/web-vaules', 'default/web-values'])(
    'is missed beside %s',
    async (id) => {
      expect(await change(needing(id), {})).toMatchObject(fails('"web-values" not found'));
    },
  );

  it('is made some other way beside one that is unlike it, or old', async () => {
    expect(await change(needing('shop/login'), {})).toMatchObject(PASSES);
    const old = { 'infra/values.yaml': secret('default/web-values', { a: 'b' }) };
    expect(await change(needing('shop/login'), old)).toMatchObject(PASSES);
  });
});

it('passes a repair that uncovers two old owners of one object', async () => {
  const twice = { 'apps/shop.yaml': namespace('shop'), 'apps/old.yaml': INVALID };
  expect((await change({ 'apps/old.yaml': configMap('default/old') }, twice)).status).toBe(0);
  expect(await change({ 'apps/shop.yaml': namespace('shop') }, {})).toMatchObject(fails('again and again'));
});

it('is not swamped by many image automations in one namespace', async () => {
  const image = (kind, name, spec) => manifest('image.toolkit.fluxcd.io/v1', kind, `flux-system/${name}`, { spec });
  const automations = Array.from({ length: 15 }, (_, index) =>
    image('ImageUpdateAutomation', `bot-${index}`, {
      interval: '1h',
      sourceRef: { kind: 'GitRepository', name: 'flux-system' },
      git: { commit: { author: { email: 'bot@example.com' } } },
    }),
  );
  const images = [
    image('ImageRepository', 'web', { image: 'example.com/web', interval: '1h' }),
    image('ImagePolicy', 'web', { imageRepositoryRef: { name: 'web' }, policy: { semver: { range: '*' } } }),
  ];
  const files = { ...infra(), 'infra/images.yaml': [...automations, ...images] };
  expect(await judge(repository(files).cluster)).toMatchObject({ status: 0, findings: [] });
});

it('is inconclusive below a suspended folder, but lets one be suspended', async () => {
  const suspended = { 'clusters/prod/apps.yaml': kustomization('apps', { ...after('infra'), suspend: true }) };
  expect(await change({ 'apps/b.yaml': INVALID }, suspended)).toMatchObject(fails('that is suspended', 3));
  expect((await change(suspended, {})).status).toBe(0);
});

it('fails on a new variable that is nearly one which is set', async () => {
  const setting = { 'clusters/prod/apps.yaml': kustomization('apps', { postBuild: { substitute: { release: 'a' } } }) };
  const using = (name) => ({ 'apps/a.yaml': configMap('shop/a', { a: `v-\${${name}}` }) });
  expect(await change(using('relase'), setting)).toMatchObject(fails('Did you mean release'));
  expect((await change(using('relase:='), setting)).status).toBe(0);
});

it('fails on a claim whose name just misses one in its namespace', async () => {
  const claim = manifest('v1', 'PersistentVolumeClaim', 'shop/uploads', {
    spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
  });
  const mounting = (claimName) => {
    const web = deployment('shop/mounts', 'web');
    web.spec.template.spec.volumes = [{ name: 'data', persistentVolumeClaim: { claimName } }];
    return { 'apps/a.yaml': [claim, web] };
  };
  expect(await change(mounting('upload'))).toMatchObject(fails('Did you mean uploads'));
  expect((await change(mounting('uploads'))).status).toBe(0);
  expect((await change(mounting('made-by-hand'))).status).toBe(0);
});

it.skipIf(!hasKustomize)('fails on a new image or patch target that matches nothing', async () => {
  const web = deployment('shop/site', 'web');
  web.spec.template.spec.containers[0].image = 'ghcr.io/acme/site:1';
  const withEntries = (entries) => ({
    'apps/kustomization.yaml': overlay({ resources: ['site.yaml'], namePrefix: 'live-', ...entries }),
  });
  const base = { 'apps/site.yaml': web, ...withEntries({}) };
  const image = (name, rest) => withEntries({ images: [{ name, newTag: '2', ...rest }] });
  const patch = (name) =>
    withEntries({
      patches: [{ target: { name }, patch: stringify([{ op: 'add', path: '/spec/replicas', value: 6 }]) }],
    });
  expect(await change(image('acme/site'), base)).toMatchObject(fails('image acme/site .* matches nothing'));
  expect(await change(patch('site-server'), base)).toMatchObject(fails('target site-server .* matches nothing'));
  for (const right of [
    image('ghcr.io/acme/site', { newName: 'mirror.example.com:5000/site' }),
    patch('site'),
    patch('si.*'),
  ])
    expect((await change(right, base)).status).toBe(0);
});
