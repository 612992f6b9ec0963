import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { NEWEST } from '../../model/flux/releases.js';
import { BUILT_IN_PROPERTIES as PROPERTIES } from '../../properties/catalogue.js';
import { PROPERTY_NAMES } from '../../properties/settings.js';
import { findScenarios } from '../../src/scenario/find-scenarios.js';
import { loadScenario, parseScenario } from '../../src/scenario/load.js';
import { folderWith } from '../cli/folder.js';
import { BASE, configMap, HEADER, REPOSITORY, withSteps } from './samples.js';

const lastStep = (step: string) => parseScenario(withSteps(step)).timeline.at(-1);
const fromFile = (content: string | Uint8Array) => loadScenario(join(folderWith({ 's.yaml': content }), 's.yaml'));
const meaning = (scenario: object) =>
  JSON.stringify(scenario, (key, value) => (key === 'file' ? undefined : value instanceof Map ? [...value] : value));

describe('a scenario', () => {
  it('gets its defaults', () => {
    expect(parseScenario({ timeline: [] })).toMatchObject({
      name: 'scenario',
      flux: NEWEST.flux,
      cluster: { profile: 'upstream', rollout: 0, provides: { objects: [], kinds: [] } },
      faults: {},
      known: [],
    });
  });

  it('reads times, windows and periods as milliseconds', () => {
    expect(lastStep('{ at: 1m..2h, every: 1h30m, until: 2d, restart: source-controller }')).toEqual({
      at: 60_000,
      latest: 7_200_000,
      every: 5_400_000,
      until: 172_800_000,
      action: { type: 'restart', controller: 'source-controller' },
    });
  });

  it.each([
    ['2.0', '2.0.0'],
    ['2', '2.0.0'],
    ['0.30', '0.30.0'],
    ['v0.31.2', '0.31.2'],
  ])('takes flux: %s as %s, wherever it is written', (written, meant) => {
    expect(parseScenario(BASE.replace('2.0.1', written)).flux).toBe(meant);
    expect(parseScenario(BASE, { flux: written }).flux).toBe(meant);
    expect(parseScenario(BASE, { set: [`flux=${written}`] }).flux).toBe(meant);
    expect(lastStep(`{ upgrade: ${written} }`)?.action).toEqual({ type: 'upgrade', flux: meant });
  });

  it('keeps unquoted versions, tags and messages as they are written', () => {
    const { remotes } = parseScenario(
      'remotes: { r: { url: r.io, tags: [1.10], charts: { a: [1.20], b: { 2.0: [] } } } }\ntimeline: []',
    );
    expect(remotes.r).toMatchObject({ tags: ['1.10'], charts: { a: { '1.20': [] }, b: { '2.0': [] } } });
    const step = lastStep(
      '{ expect: { object: HelmRepository/infra/charts, condition: Ready, status: True, message: 401 } }',
    );
    expect(step?.action).toMatchObject({ expectation: { object: REPOSITORY, status: 'True', message: '401' } });
  });

  const utf16 = Buffer.from(`\uFEFF${BASE.replaceAll('\n', '\r\n')}`, 'utf16le');
  it.each([
    ['CRLF', BASE.replaceAll('\n', '\r\n')],
    ['CR', BASE.replaceAll('\n', '\r')],
    ['a byte-order mark', `\uFEFF${BASE}`],
    ['UTF-16LE', utf16],
    ['UTF-16BE', Buffer.from(utf16).swap16()],
    ['an empty last document', `${BASE}---\n`],
  ])('reads the same with %s', (_, content) => {
    expect(meaning(fromFile(content))).toBe(meaning(fromFile(BASE)));
  });

  it.each([
    ['UTF-16 without a mark', Buffer.from(BASE, 'utf16le')],
    ['Windows-1252', Buffer.from(`${BASE}# caf\u00e9\n`, 'latin1')],
    ['UTF-16 that is cut short', utf16.subarray(0, -1)],
  ])('refuses %s, and says what to do', (_, content) => {
    expect(() => fromFile(content)).toThrow(/s\.yaml: is not a text file: .*save it as UTF-8/);
  });

  it('takes a remote that no source reads, and a similar URL beside one that is read', () => {
    expect(parseScenario(BASE.replace('charts.example', 'mirror.example')).remotes.charts.url).toContain('mirror');
    const second = BASE.slice(BASE.lastIndexOf('      - ')).replace('name: charts', 'name: b').replace('s.ex', 's2.ex');
    expect(parseScenario(BASE + second).timeline[1].action.manifests).toHaveLength(2);
  });

  it('resolves anchors and merge keys', () => {
    const step = lastStep(
      'apply: [&a { apiVersion: v1, kind: ConfigMap, metadata: { name: a } }, { metadata: { name: b }, <<: *a }]',
    );
    expect(step?.action).toMatchObject({
      manifests: ['a', 'b'].map((name) => ({ kind: 'ConfigMap', metadata: { name, namespace: 'default' } })),
    });
  });

  it('reads manifests from files beside it, with Lists, and knows their lines', () => {
    const list = JSON.stringify({ apiVersion: 'v1', kind: 'List', items: [configMap('b')] });
    const folder = folderWith({
      'a/s.yaml': `${HEADER}timeline: [{ apply: [more/m.yaml] }]`,
      'a/more/m.yaml': `---\n${JSON.stringify(configMap('a'))}\n---\n# nothing\n---\n${list}\n`,
    });
    expect([...(loadScenario(join(folder, 'a/s.yaml')).locations ?? [])]).toEqual([
      ['ConfigMap/default/a', { file: join(folder, 'a/more/m.yaml'), line: 2 }],
      ['ConfigMap/default/b', { file: join(folder, 'a/more/m.yaml'), line: 6 }],
    ]);
    expect(findScenarios(folder)).toEqual([join(folder, 'a/s.yaml')]);
  });

  it('can name exactly the properties that there are', () => {
    expect(PROPERTY_NAMES).toEqual(PROPERTIES.map(({ name }) => name));
  });

  it('treats __proto__ as data', () => {
    const step = lastStep(
      'apply: [{ apiVersion: v1, kind: ConfigMap, metadata: { name: a }, data: { __proto__: { x: z } } }]',
    );
    expect(JSON.stringify(step)).toContain('"data":{"__proto__":{"x":"z"}}');
  });
});

describe('names of objects', () => {
  const release = {
    apiVersion: 'helm.toolkit.fluxcd.io/v2',
    kind: 'HelmRelease',
    metadata: { name: 'web', namespace: 'apps' },
    spec: { chart: { spec: { sourceRef: { namespace: 'infra' } } } },
  };
  const rancher = {
    apiVersion: 'helm.cattle.io/v1',
    kind: 'HelmChart',
    metadata: { name: 'apps-web', namespace: 'infra' },
  };
  const resolve = (object: string, manifests: object[] = [release]) =>
    parseScenario({
      cluster: { provides: ['Secret/infra/given'] },
      remotes: { git: { url: 'https://git.example.com/a', files: { 'a.yaml': [configMap('in-git')] } } },
      timeline: [{ apply: manifests }, { delete: object }],
    }).timeline[1]?.action;

  it.each([
    ['HelmChart/infra/apps-web', 'HelmChart.source.toolkit.fluxcd.io/infra/apps-web'],
    ['Secret/apps/sh.helm.release.v1.web.v1', 'Secret/apps/sh.helm.release.v1.web.v1'],
    ['Secret/infra/given', 'Secret/infra/given'],
    ['ConfigMap/anywhere/in-git', 'ConfigMap/anywhere/in-git'],
    ['Namespace/apps', 'Namespace//apps'],
  ])('knows %s', (written, object) => {
    expect(resolve(written)).toEqual({ type: 'delete', object });
  });

  it('knows the artifacts that a generator makes, and no others', () => {
    const generator = {
      ...release,
      apiVersion: 'source.extensions.fluxcd.io/v1beta1',
      kind: 'ArtifactGenerator',
      spec: { artifacts: [{ name: 'a' }] },
    };
    expect(resolve('ExternalArtifact/apps/a', [generator])).toMatchObject({ type: 'delete' });
    expect(() => resolve('ExternalArtifact/apps/b', [generator])).toThrow(/unknown object/);
  });

  it('asks for the group only where two objects clash', () => {
    const theirs = 'HelmChart.helm.cattle.io/infra/apps-web';
    expect(resolve('HelmChart/infra/apps-web', [rancher])).toMatchObject({ object: theirs });
    expect(resolve(theirs, [rancher, release])).toMatchObject({ object: theirs });
    expect(() => resolve('HelmChart/infra/apps-web', [rancher, release])).toThrow(/ambiguous/);
  });

  it("takes the names of a user's code once that is loaded", () => {
    const folder = folderWith({ 'op.ts': '', 's.yaml': `${HEADER}modules: [op.ts]\ntimeline: [{ restart: mine }]` });
    const file = join(folder, 's.yaml');
    expect(loadScenario(file).modules).toEqual([join(folder, 'op.ts')]);
    expect(loadScenario(file, { extensions: { controllers: ['mine'] } }).timeline).toHaveLength(1);
    expect(() => loadScenario(file, { extensions: { controllers: ['mina'] } })).toThrow(/:4: .*did you mean "mina"/);
  });
});

describe('--set', () => {
  const set = (...assignments: string[]) => parseScenario(BASE, { set: assignments });

  it('sets, adds and removes', () => {
    expect(set('timeline.0.every=20m').timeline[0]?.every).toBe(1_200_000);
    expect(set('timeline[1].at=1s').timeline[1]?.at).toBe(1000);
    expect(set('properties.recovers-within=16m', 'properties.settles=off').properties).toEqual({
      'recovers-within': 960_000,
      settles: false,
    });
    expect(set('timeline.2={ restart: helm-controller }').timeline).toHaveLength(3);
    expect(set('timeline.0=null').timeline.map(({ action }) => action.type)).toEqual(['apply']);
    expect(set('flux=').flux).toBe(NEWEST.flux);
  });

  it('changes one use of an anchor, and finds keys with dots in them', () => {
    const text = `remotes: { g: { url: g.io, files: { a.yaml: &m [${JSON.stringify(configMap('a'))}], b.yaml: *m } } }\ntimeline: []`;
    const { files } = parseScenario(text, { set: ['remotes.g.files.a.yaml.0.data.x\\.y=z'] }).remotes.g ?? {};
    expect(files).toEqual({ 'a.yaml': [configMap('a', { 'x.y': 'z' })], 'b.yaml': [configMap('a')] });
  });

  it.each([
    ['timeline.5.at=1s', '--set timeline.5.at: "5" is not an index of a list of 2'],
    ['timeline.0.at=soon', '--set timeline.0.at: timeline.0.at: "soon" is not a duration'],
    ['fluxx=2', '--set fluxx: unknown key "fluxx"; did you mean "flux"?'],
    ['name.first=a', '"first" is looked for in a single value'],
    ['flux', 'expected KEY.PATH=VALUE'],
    ['__proto__.polluted=1', 'unknown key "__proto__"'],
  ])('refuses %s', (assignment, message) => {
    expect(() => set(assignment)).toThrow(message);
  });
});
