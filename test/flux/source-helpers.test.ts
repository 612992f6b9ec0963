import { describe, expect, it } from 'vitest';
import { fluxCrds } from '../../model/flux/crds.js';
import { compareVersions, findRelease, RELEASES } from '../../model/flux/releases.js';
import { applyCopies } from '../../model/flux/source/copy.js';
import { archived } from '../../model/flux/source/ignore.js';
import { isSupported } from '../../model/flux/source/supported.js';
import { matchRemote } from '../../model/remotes/address.js';
import { highestMatching, rangeError, someVersionIn } from '../../model/remotes/versions.js';

const files = (...paths: string[]) => Object.fromEntries(paths.map((path) => [path, []]));

describe('the release table', () => {
  it('is in order, with release candidates before their release', () => {
    const versions = RELEASES.map(({ flux }) => flux);
    expect([...versions].reverse().sort(compareVersions)).toEqual(versions);
    expect(compareVersions('2.0.0-rc.5', '2.0.0')).toBeLessThan(0);
  });

  it('finds a release however it is spelt, and none that never existed', () => {
    expect(['v0.31.2', '2.0', '2.0.0-rc5', '0.31.6', '1.0.0'].map((version) => findRelease(version)?.flux)).toEqual([
      '0.31.2',
      '2.0.0',
      '2.0.0-rc.5',
      undefined,
      undefined,
    ]);
  });

  it('knows from which release a manifest can work', () => {
    const first = (kind: string, spec: { type?: string }) => {
      const manifest = { apiVersion: 'source.toolkit.fluxcd.io/v1', kind, metadata: { name: 'a' }, spec };
      return RELEASES.find(({ flux }) => isSupported(flux, manifest))?.flux;
    };
    expect(first('HelmRepository', {})).toBe('0.17.2');
    expect(first('HelmRepository', { type: 'oci' })).toBe('0.31.0');
    expect(first('OCIRepository', {})).toBe('0.32.0');
  });

  it('installs a kind from the release that brought it, and shares equal definitions', () => {
    const oci = (flux: string) => fluxCrds({ flux }).find(({ metadata }) => metadata.name.startsWith('ocirepo'));
    expect(oci('0.31.5')).toBeUndefined();
    expect(oci('2.3.0')).toBeDefined();
    expect(oci('2.4.0')).toBe(oci('2.5.1'));
  });
});

describe('a URL', () => {
  const remotes = { host: { url: 'https://example.com' }, app: { url: 'https://example.com/org/app' } };

  it.each([
    ['https://example.com/org/app.git', 'app'],
    ['ssh://git@example.com:22/org/app', 'app'],
    ['git@example.com:org/app.git', 'app'],
    ['example.com/org/app', 'app'],
    ['https://user:pw@example.com/org/app?ref=1', 'app'],
    ['ssh://git@example.com:org/app', undefined],
    ['oci://EXAMPLE.com/org/app/chart', 'app'],
    ['https://example.com/org/application', 'host'],
    ['https://example.com.evil.test/org/app', undefined],
  ])('%s belongs to %s', (url, name) => {
    expect(matchRemote(remotes, url)?.name).toBe(name);
  });
});

describe('a version range', () => {
  const versions = ['0.9.0', 'v1.0.0', '1.2.3', '1.10.0', '2.0.0-rc.1', 'latest', '3.0'];

  it.each([
    ['*', '1.10.0'],
    ['>=0.0.0-0', '2.0.0-rc.1'],
    ['>=1.0-0', '2.0.0-rc.1'],
    ['~1.2', '1.2.3'],
    ['>= 1.0, < 1.10', '1.2.3'],
    ['1.x, !=1.10.0', '1.2.3'],
    ['0.5 - 1.0', 'v1.0.0'],
    ['^0.9 || ^5', '0.9.0'],
    ['>2', undefined],
    ['^1.x-0', '1.10.0'],
    ['>=1.0.0-0 <2.0.0', '2.0.0-rc.1'],
    ['~> 1.2', '1.2.3'],
    ['^0', '0.9.0'],
    ['^*', undefined],
  ])('%s picks %s', (range, picked) => {
    expect(highestMatching(versions, range)).toBe(picked);
  });

  it('needs a prerelease in every term, and no leading zeros, in older releases', () => {
    expect(highestMatching(versions, '>=1.0.0-0 <2.0.0', {})).toBe('1.10.0');
    expect([undefined, {}].map((dialect) => highestMatching(['1.02.0'], '*', dialect))).toEqual(['1.02.0', undefined]);
  });

  it('is not just any text', () => {
    expect(
      ['latest', '', '>=one', '==1.0.0', '1.x | 2.x', '>1 && <2', '1.x,'].filter((range) => !rangeError(range)),
    ).toEqual([]);
  });

  it.each(['*', '6.x', '>6.1.0 <6.2.0', '<0.5', '~0.3.1'])(
    '%s has a version on a remote that has everything',
    (range) => {
      const version = someVersionIn(range) ?? '';
      expect(highestMatching([version], range)).toBe(version);
    },
  );
});

it('brings back a file of an ignored folder with a later rule', () => {
  const tree = files('README.yaml', 'deploy/a.yaml', 'deploy/b.md', 'src/keep/c.yaml', 'src/d.yaml');
  const kept = archived(tree, '# all but these\n/*\n!/deploy\n/deploy/**/*.md\n!/src/keep');
  expect(Object.keys(kept)).toEqual(['deploy/a.yaml', 'src/keep/c.yaml']);
});

it.each([
  ['/**', ['a/b/x.yaml', 'a/x.yaml']],
  ['a/**', []],
  ['a/**.yaml', ['a/b/x.yaml', 'a/x.yaml']],
  ['**/[b-c]/?.yaml', ['a/x.yaml', 'a/b/.keep']],
  ['x.yaml/', ['a/b/x.yaml', 'a/x.yaml']],
  ['b/', ['a/x.yaml']],
])('reads the ignore rule %s as go-git does', (rule, kept) => {
  expect(Object.keys(archived(files('a/b/x.yaml', 'a/x.yaml'), rule))).toEqual(kept);
});

describe("an ArtifactGenerator's copy", () => {
  const sources = { repo: files('apps/base/a.yaml', 'apps/base/b.md', 'apps/c.yaml') };

  it.each([
    [{ from: '@repo/apps/base/**', to: '@artifact/', exclude: ['*.md'] }, ['a.yaml']],
    [{ from: '@repo/apps/base', to: '@artifact/x/' }, ['x/base/a.yaml', 'x/base/b.md']],
    [{ from: '@repo/apps/c.yaml', to: '@artifact/d.yaml' }, ['d.yaml']],
    [{ from: '@repo/apps/*.yaml', to: '@artifact/' }, ['apps/c.yaml']],
    // Go's fs.Glob takes ** for exactly one folder.
    [{ from: '@repo/**/*.yaml', to: '@artifact/' }, ['apps/c.yaml']],
    [{ from: '@repo/apps/**/*.yaml', to: '@artifact/' }, ['apps/base/a.yaml']],
    [{ from: '@repo/apps/**', to: '@artifact/', exclude: ['base'] }, ['c.yaml']],
    [{ from: '@repo/', to: '@artifact/x', exclude: ['apps/base/**'] }, ['x/apps/c.yaml']],
  ])('%j gives %j', (operation, paths) => {
    expect(applyCopies([operation], sources)).toEqual({ files: files(...paths) });
  });

  it('fails if nothing matches', () => {
    expect(applyCopies([{ from: '@repo/infra/**', to: '@artifact/' }], sources)).toEqual({
      error: expect.stringContaining("no files match pattern 'infra/**' in source 'repo'"),
    });
  });
});
