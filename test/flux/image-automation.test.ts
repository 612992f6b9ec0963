import { describe, expect, it } from 'vitest';
import { applyPolicies } from '../../model/flux/image-automation/setters.js';
import { analyse } from '../../src/analysis/analyse.js';
import { compileCluster } from '../../src/gitops/compile.js';
import { diagnosed } from '../diagnose/samples.js';
import { gitRepository, kustomization, repository } from '../gitops/repository.js';
import { faultsOf, field, flux, ready, run } from './source-stories.js';

const IMAGE = 'registry.example.com/web';
const URL = 'https://git.example.com/fleet';
const AUTOMATION = 'ImageUpdateAutomation/ns/auto';
const COMMIT = { author: { email: 'flux@example.com' } };

const automation = (spec = {}, namespace = 'ns') => ({
  ...flux(
    'ImageUpdateAutomation',
    'auto',
    { sourceRef: { kind: 'GitRepository', name: 'fleet' }, git: { commit: COMMIT }, ...spec },
    namespace,
  ),
  apiVersion: 'image.toolkit.fluxcd.io/v1',
});
const images = (namespace = 'ns') => [
  flux('ImageRepository', 'web', { image: IMAGE }, namespace),
  flux('ImagePolicy', 'web', { imageRepositoryRef: { name: 'web' }, policy: { semver: { range: '1.x' } } }, namespace),
];
const settings = (data: object) => [
  { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'web', namespace: 'ns' }, data },
];

function story(spec: object, steps: object[], source: object = { secretRef: { name: 'auth' } }, release = '2.9.4') {
  const sourceRef = { kind: 'GitRepository', name: 'fleet' };
  const objects = [
    flux('GitRepository', 'fleet', { url: URL, ref: { branch: 'main' }, ...source }),
    flux('Kustomization', 'apps', { path: './apps', prune: true, sourceRef }),
    ...images(),
  ];
  return {
    flux: release,
    remotes: {
      images: { url: IMAGE, tags: ['1.0.0'] },
      fleet: {
        url: URL,
        files: { 'apps/web.yaml': settings({ image: `${IMAGE}:1.0.0` }), 'other/a.yaml': settings({}) },
      },
    },
    timeline: [
      { at: '0s', issueToken: { remote: 'fleet', secret: 'ns/auth' } },
      { at: '0s', apply: objects },
      { at: '1m', apply: [automation(spec)] },
      { at: '2m', publish: { remote: 'images', tag: '1.1.0' } },
      ...steps,
    ],
  };
}
const runs = (tag: string) => field('30m', 'ConfigMap/ns/web', 'data.image', `${IMAGE}:${tag}`);

describe('in a scenario', () => {
  it.each(['0.25.0', '2.2.3', '2.9.4'])('brings a new tag through Git to the cluster on %s', (release) => {
    expect(faultsOf(story({}, [runs('1.1.0'), ready('30m', AUTOMATION, 'True')], undefined, release))).toEqual([]);
  });

  it('does so in every order, with the automation in the slice of what it changes', () => {
    expect(faultsOf(story({}, [runs('1.1.0')]), 'check')).toEqual([]);
  });

  it.each([
    ['another path', { update: { path: './other' } }],
    ['another branch', { git: { commit: COMMIT, push: { branch: 'updates' } } }],
    ['other policies', { policySelector: { matchLabels: { team: 'other' } } }],
  ])('leaves the cluster as it is with %s', (_, spec) => {
    expect(faultsOf(story(spec, [runs('1.0.0'), ready('30m', AUTOMATION, 'True')]))).toEqual([]);
  });

  it.each([
    ['referenced git repository does not exist', { sourceRef: { kind: 'GitRepository', name: 'other' } }, undefined],
    ['necessitates field .spec.git', { git: undefined }, undefined],
    ['lstat nosuch: no such file or directory', { update: { path: './nosuch' } }, undefined],
    ['push spec not provided', {}, { ref: undefined }],
    [
      'could not find signing key secret',
      { git: { commit: { ...COMMIT, signingKey: { secretRef: { name: 'gpg' } } } } },
      undefined,
    ],
    ['failed to push to remote: authentication required', {}, {}],
  ])('is a finding: %s', (message, spec, source) => {
    expect(run(story(spec, [], source)).findings).toMatchObject([
      { property: 'eventually-ready', object: AUTOMATION, explanation: expect.stringContaining(message) },
    ]);
  });

  it.each(['2.2.3', '2.9.4'])('recovers on %s once its update.path is committed', (release) => {
    const steps = [
      ready('4m', AUTOMATION, 'False', 'walking path for files'),
      { at: '5m', commit: { remote: 'fleet', files: { 'new/a.yaml': settings({}) } } },
      ready('30m', AUTOMATION, 'True'),
    ];
    expect(faultsOf(story({ update: { path: './new' } }, steps, undefined, release))).toEqual([]);
  });

  it('pushes once the host is back', () => {
    const outage = [
      { at: '3m', setRemote: { remote: 'fleet', down: true } },
      ready('9m', AUTOMATION, 'False', 'failed to checkout source'),
      { at: '10m', setRemote: { remote: 'fleet', down: false } },
    ];
    expect(faultsOf(story({}, [...outage, runs('1.1.0')]))).toEqual([]);
  });
});

describe('the setters', () => {
  const choice = (range: string, tag: string) => ({
    policy: `ns:${range}`,
    spec: { policy: { semver: { range } } },
    image: IMAGE,
    tag,
  });
  const after = (data: object, ...choices) =>
    applyPolicies({ files: { 'a.yaml': settings(data) as never } }, undefined, choices).files['a.yaml']?.[0].data;

  it.each([
    [
      { repository: IMAGE, tag: '1.0.0' },
      { repository: IMAGE, tag: '1.1.0' },
    ],
    [
      { name: 'web', newName: IMAGE, newTag: '1.0.0' },
      { name: 'web', newName: IMAGE, newTag: '1.1.0' },
    ],
    [{ image: `${IMAGE}-db:1.0.0` }, undefined],
    [{ image: `${IMAGE}:1.1.0` }, undefined],
  ])('turn %j into %j', (before, expected) => {
    expect(after(before, choice('1.x', '1.1.0'))).toEqual(expected);
  });

  it('give each field the policy that fits its tag', () => {
    const data = { old: `${IMAGE}:1.0.0`, next: `${IMAGE}:2.0.0` };
    expect(after(data, choice('1.x', '1.1.0'), choice('2.x', '2.5.0'))).toEqual({
      old: `${IMAGE}:1.1.0`,
      next: `${IMAGE}:2.5.0`,
    });
  });
});

describe('in a repository', () => {
  const MARKER = '# {"$imagepolicy": "flux-system:web"}';
  const app = (marker: string) =>
    `apiVersion: v1\r\nkind: ConfigMap\r\nmetadata: { name: web, namespace: default }\r\ndata:\r\n  image: ${IMAGE}:1.0.0 ${marker}\r\n`;
  const source = (spec = {}) => ({
    'clusters/prod/flux-system/gotk-sync.yaml': [
      gitRepository('flux-system/flux-system', URL, { ref: { branch: 'main' }, ...spec }),
      kustomization('flux-system', { path: './clusters/prod' }),
    ],
  });
  const registry = { 'stuckcheck.yaml': `remotes:\n  images: { url: ${IMAGE}, tags: [1.0.0, 1.1.0] }\n` };
  const withSecret = source({ secretRef: { name: 'flux-system' } });

  it.each([
    ['a missing source', withSecret, 'typo', MARKER, ['does not exist']],
    ['a push without credentials', source(), 'flux-system', MARKER, ['failed to push']],
    ['the same, with the tags known', { ...source(), ...registry }, 'flux-system', MARKER, ['failed to push']],
    [
      'a read-only key',
      { ...withSecret, 'stuckcheck.yaml': `remotes:\n  repository: { url: ${URL}, readOnly: true }\n` },
      'flux-system',
      MARKER,
      ['authorization failed'],
    ],
    ['nothing to push', source(), 'flux-system', '', []],
    ['credentials', withSecret, 'flux-system', MARKER, []],
    ['credentials, with the tags known', { ...withSecret, ...registry }, 'flux-system', MARKER, []],
    ['a bootstrap that it does not show', {}, 'flux-system', MARKER, []],
  ])('judges %s', async (_, files, name, marker, messages) => {
    const { cluster } = repository({
      'clusters/prod/apps.yaml': kustomization('apps'),
      'clusters/prod/images.yaml': [
        ...images('flux-system'),
        automation({ sourceRef: { kind: 'GitRepository', name } }, 'flux-system'),
      ],
      'apps/web.yaml': app(marker),
      ...files,
    });
    const { findings, verdict } = analyse(await compileCluster(cluster), 'check', { remedies: false }).result;
    expect(findings.map(({ object, explanation }) => [object, explanation])).toEqual(
      messages.map((message) => ['ImageUpdateAutomation/flux-system/auto', expect.stringContaining(message)]),
    );
    expect(verdict).toBe(messages.length > 0 ? 'violated' : 'holds');
  });

  it.each([
    ['./nosuch', 'violated'],
    ['./apps/', 'holds'],
    ['apps/web.yaml', 'holds'],
    ['./notes', 'holds'],
    ['./', 'holds'],
  ])('with the update.path %s, the verdict is %s', async (path, verdict) => {
    const spec = { sourceRef: { kind: 'GitRepository', name: 'flux-system' }, update: { path } };
    const { cluster } = repository({
      'clusters/prod/images.yaml': [...images('flux-system'), automation(spec, 'flux-system')],
      'apps/web.yaml': app(MARKER),
      'notes/a.txt': 'Not a manifest.',
      ...withSecret,
    });
    expect(analyse(await compileCluster(cluster), 'check', { remedies: false }).result.verdict).toBe(verdict);
  });
});

it('has its update.path in a cluster that is rebuilt from a dump', () => {
  const sourceRef = { kind: 'GitRepository', name: 'fleet' };
  const shown = (object, status: string, reason: string, message: string) => ({
    ...object,
    metadata: { ...object.metadata, uid: 'u', generation: 1 },
    status: { observedGeneration: 1, conditions: [{ type: 'Ready', status, reason, message }] },
  });
  const noKey = `failed configuring source manager: could not find signing key secret 'ns/gpg': secrets "gpg" not found`;
  const git = { commit: { ...COMMIT, signingKey: { secretRef: { name: 'gpg' } } } };
  const items = [
    shown(flux('GitRepository', 'fleet', { url: URL, ref: { branch: 'main' } }), 'True', 'Succeeded', 'stored'),
    shown(flux('Kustomization', 'apps', { path: './apps', sourceRef }), 'True', 'Succeeded', 'Applied revision'),
    shown(automation({ git, update: { path: './images' } }), 'False', 'SourceManagerFailed', noKey),
  ];
  const { scenario } = diagnosed(JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
  expect(Object.values(scenario.remotes).flatMap(({ files }) => Object.keys(files))).toContain('images/.keep');
});
