import { existsSync, readdirSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { chartDownload } from '../../src/gitops/fetch/chart-download.js';
import { Fetcher } from '../../src/gitops/fetch/fetcher.js';
import { gitDownload } from '../../src/gitops/fetch/git-download.js';
import { parseRemoteBase } from '../../src/gitops/fetch/remote-bases.js';
import { apps, chart, check, hasHelm, release } from './chart-repository.js';
import { configMap, gitRepository, hasKustomize, kustomization, manifest, overlay, repository } from './repository.js';
import { packaged, serve, serveCharts, serveGit } from './servers.js';

const FETCH = { fetch: true };
let cache: string;
beforeEach(() => {
  const { root } = repository({});
  cache = join(root, 'stuckcheck/fetched');
  vi.stubEnv('XDG_CACHE_HOME', root);
});
afterEach(() => vi.unstubAllEnvs());

const source = (kind, spec) =>
  manifest('source.toolkit.fluxcd.io/v1', kind, 'apps/charts', { spec: { interval: '1h', ...spec } });
const fromRepository = (spec, version) =>
  apps([
    source('HelmRepository', spec),
    release({}, { chart: 'web', version, sourceRef: { kind: 'HelmRepository', name: 'charts' } }),
  ]);
/** Version 2 needs a value that version 1 has by default. */
const twoVersions = () =>
  serveCharts({
    '1.0.0': packaged(chart({ [`templates/${'long/'.repeat(24)}name.yaml`]: configMap('deep') })),
    '2.0.0': packaged(chart({ 'values.yaml': { app: 'web' } }, { version: '2.0.0' })),
  });

describe.skipIf(!hasHelm)('a remote chart', () => {
  const WAYS = {
    'a Helm repository': (host, version) => fromRepository({ url: `http://${host}/charts` }, version),
    'a registry, by range': (host, version) =>
      fromRepository({ url: `oci://${host}/charts`, type: 'oci', insecure: true }, `^${version}`),
    'an artifact': (host, tag) =>
      apps([
        source('OCIRepository', { url: `oci://${host}/charts/web`, ref: { tag }, insecure: true }),
        release({ chart: undefined, chartRef: { kind: 'OCIRepository', name: 'charts' } }),
      ]),
  };

  it.each(Object.entries(WAYS))('is fetched from %s', async (_, at) => {
    const { host } = await twoVersions();
    const { why, scenario } = await check(at(host, '2.0.0'), at(host, '1.0.0'), FETCH);
    expect(why).toMatch(/upgrade failed.*an image is needed/);
    expect(JSON.stringify(scenario.remotes)).toContain('"deep"');
  });

  it('is fetched once, and a damaged copy is no pass', async () => {
    const { host, requests } = await twoVersions();
    const files = WAYS['a Helm repository'](host, '1.0.0');
    expect((await check(files, undefined, FETCH)).verdict).toBe('holds');
    requests.length = 0;
    expect((await check(files, undefined, FETCH)).verdict).toBe('holds');
    expect(requests).toEqual([]);
    truncateSync(join(cache, readdirSync(cache)[0]), 100);
    expect(await check(files, undefined, FETCH)).toMatchObject({
      verdict: 'inconclusive',
      why: expect.stringContaining('in the cache was damaged'),
    });
    expect(readdirSync(cache)).toEqual([]);
  });

  it('is no pass if it cannot be fetched', async () => {
    const { host } = await twoVersions();
    const at = (version) => WAYS['a Helm repository'](`user:hunter2@${host}`, version);
    const { verdict, why, text } = await check(at('3.0.0'), at('1.0.0'), FETCH);
    expect(verdict, why).toBe('inconclusive');
    expect(why).toContain(`http://${host}/charts/web@3.0.0 could not be fetched`);
    expect(text).not.toContain('hunter2');
  });

  it('is fetched as the dependency of a chart in the tree', async () => {
    const { host } = await twoVersions();
    const dependencies = [{ name: 'web', version: '2.x', repository: `http://${host}/charts` }];
    const parent = chart(
      { 'templates/deployment.yaml': undefined },
      { name: 'shop', folder: 'charts/web', dependencies },
    );
    expect((await check({ ...parent, ...apps([release()]) }, undefined, FETCH)).why).toContain('an image is needed');
  });
});

const ASTRAY = {
  'deploy/map.yaml': configMap('nowhere/settings'),
  'deploy/kustomization.yaml': overlay({ resources: ['map.yaml'] }),
};
const withBase = (url) => ({
  'clusters/prod/apps.yaml': kustomization('apps'),
  'apps/kustomization.yaml': overlay({ resources: [url] }),
});
const withSource = (object) => ({
  'clusters/prod/apps.yaml': [
    object,
    kustomization('apps', { path: './deploy', sourceRef: { kind: object.kind, name: 'shared' } }),
  ],
});
const NO_NAMESPACE = 'namespaces "nowhere" not found';

describe.skipIf(!hasKustomize || !hasHelm)('another repository', () => {
  it.each([{ branch: 'main' }, { tag: 'v1.0.0' }, { semver: '1.x' }])('is fetched at %o', async (ref) => {
    const { url } = await serveGit(ASTRAY);
    const files = withSource(gitRepository('flux-system/shared', url, { ref }));
    expect((await check(files, undefined, FETCH)).why).toContain(NO_NAMESPACE);
  });

  it('is fetched as a remote base, with the bases that it names', async () => {
    const inner = await serveGit(ASTRAY);
    const outer = await serveGit({ 'kustomization.yaml': overlay({ resources: [`${inner.url}//deploy?ref=v1.0.0`] }) });
    expect((await check(withBase(outer.url), undefined, FETCH)).why).toContain(NO_NAMESPACE);
  });

  it('is fetched for its chart', async () => {
    const { url } = await serveGit(chart({ 'values.yaml': { app: 'web' } }));
    const files = apps([
      gitRepository('apps/shared', url, { ref: { branch: 'main' } }),
      release({}, { sourceRef: { kind: 'GitRepository', name: 'shared' } }),
    ]);
    expect((await check(files, undefined, FETCH)).why).toContain('an image is needed');
  });

  it('is no pass if it cannot be fetched', async () => {
    const { url } = await serveGit(ASTRAY);
    const at = (tag) => withSource(gitRepository('flux-system/shared', url, { ref: { tag } }));
    expect(await check(at('v2.0.0'), at('v1.0.0'), FETCH)).toMatchObject({
      verdict: 'inconclusive',
      why: expect.stringContaining('v2.0.0 could not be fetched'),
    });
  });

  it('is not asked for without --fetch', async () => {
    const { host, requests } = await serve((_, response) => response.end('{}'));
    const url = `http://${host}/team/shared`;
    const local = chart(
      { 'values.schema.json': JSON.stringify({ $ref: `${url}/schema.json` }) },
      { dependencies: [{ name: 'db', version: '1.0.0', repository: url }] },
    );
    const { why } = await check({
      ...local,
      ...apps([
        release(),
        source('HelmRepository', { url }),
        release({}, { chart: 'web', sourceRef: { kind: 'HelmRepository', name: 'charts' } }, 'far'),
      ]),
      'clusters/prod/more.yaml': [
        kustomization('more'),
        gitRepository('flux-system/shared', url),
        kustomization('shared', { sourceRef: { kind: 'GitRepository', name: 'shared' } }),
      ],
      'more/kustomization.yaml': overlay({ resources: [url] }),
    });
    expect(why).toContain('from the network');
    expect(requests).toEqual([]);
    expect(existsSync(cache)).toBe(false);
  });
});

describe.skipIf(!hasKustomize)('a mapping', () => {
  const artifact = manifest('source.toolkit.fluxcd.io/v1', 'OCIRepository', 'flux-system/shared', {
    spec: { interval: '1h', url: 'oci://registry.example.com/shared', ref: { tag: 'v3' } },
  });
  const inFolder = Object.fromEntries(Object.entries(ASTRAY).map(([path, content]) => [`shared/${path}`, content]));
  const mapped = (sources) => ({ ...inFolder, 'stuckcheck.yaml': { sources } });

  it('stands for an artifact, in both commits', async () => {
    const base = {
      ...withSource(artifact),
      ...mapped({ 'OCIRepository/flux-system/shared': 'shared' }),
      'shared/deploy/map.yaml': configMap('default/settings'),
    };
    expect((await check(inFolder, base)).why).toContain(NO_NAMESPACE);
  });

  it('stands for a remote base, even if Git ignores the folder', async () => {
    const files = {
      ...mapped({ 'https://git.example.com/team/shared': 'shared' }),
      ...withBase('https://git.example.com/team/shared.git//deploy?ref=v1'),
    };
    expect(
      (await check(files, { ...files, '.gitignore': 'shared', 'apps/kustomization.yaml': overlay({ resources: [] }) }))
        .why,
    ).toContain(NO_NAMESPACE);
  });

  it.each([
    ['../beside', 'leaves the repository'],
    ['/beside', 'leaves the repository'],
    ['none', 'there are no files at none'],
  ])('refuses the path %s', async (path, cause) => {
    const files = { ...withSource(artifact), ...mapped({ 'OCIRepository/flux-system/shared': path }) };
    await expect(check(files)).rejects.toThrow(new RegExp(`stuckcheck.yaml:3.*${cause}`));
  });
});

describe('an address from a pull request', () => {
  it('gets to no program unless it is plain', async () => {
    const { host, requests } = await serve((_, response) => response.writeHead(404).end());
    const { root } = repository({}, ASTRAY);
    const downloads = [
      ...['--version', `file://${root}`, root, `ext::git upload-pack ${root}`, 'ssh://-V/shared'].map((url) =>
        gitDownload(url, { name: 'main' }),
      ),
      ...['--dry-run', 'main:refs/heads/other'].map((name) => gitDownload(`http://${host}/shared`, { name })),
      ...['--help', `file://${root}`].map((url) => chartDownload({ url, name: 'web' })),
      ...['--help', '../web'].map((name) => chartDownload({ url: `http://${host}`, name })),
    ];
    for (const download of downloads)
      expect(String(await new Fetcher().fetch(download))).toMatch(/could not be fetched: it.* plain/);
    expect(requests).toEqual([]);
  });

  it.each([
    ['github.com/team/shared/deploy/prod?ref=v1', 'https://github.com/team/shared', 'deploy/prod', 'v1'],
    [
      'https://example.com/group/team/shared//deploy?version=v1',
      'https://example.com/group/team/shared',
      'deploy',
      'v1',
    ],
    ['git@example.com:team/shared.git/deploy', 'git@example.com:team/shared.git', 'deploy', undefined],
    [
      'git::https://example.com/team/project/_git/shared/deploy',
      'https://example.com/team/project/_git/shared',
      'deploy',
      undefined,
    ],
  ])('is read as kustomize reads %s', (written, url, path, ref) => {
    expect(parseRemoteBase(written)).toEqual({ url, path, ref });
  });
});
