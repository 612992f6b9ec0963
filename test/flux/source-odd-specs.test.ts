import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { parseScenario } from '../../src/scenario/load.js';
import { saveScenario } from '../../src/scenario/save.js';
import { withoutSecrets } from '../../src/secrets/placeholders.js';
import { configMap, exists, field, flux, run } from './source-stories.js';

// Each table is one cluster, with an object for each row. The right values are from the controllers' source.

type Row = readonly [name: string, spec: object, reason: string, message?: string];

const secret = (name: string, stringData: object, type?: string) => ({
  ...{ apiVersion: 'v1', kind: 'Secret', type, stringData },
  metadata: { name, namespace: 'ns' },
});
const dockerConfig = (name: string, registry: string) =>
  secret(
    name,
    { '.dockerconfigjson': JSON.stringify({ auths: { [registry]: { username: 'someone', password: 'example' } } }) },
    'kubernetes.io/dockerconfigjson',
  );
const using = (name: string, key = 'secretRef') => ({ [key]: { name } });

const unmet = (story: object): string[] => run(story).expectations.failed.map(({ message }) => message);

function unmetIn(kind: string, base: object, rows: readonly Row[], { beside = [], later = [], ...story }: Setting) {
  const objects = rows.map(([name, spec]) => flux(kind, name, { ...base, ...spec }));
  const expected = rows.map(([name, , reason, message]) => ({
    at: '10m',
    expect: { object: `${kind}/ns/${name}`, condition: 'Ready', reason, message },
  }));
  return unmet({ ...story, timeline: [{ at: '0s', apply: [...beside, ...objects] }, ...expected, ...later] });
}
type Setting = { remotes: object; flux?: string; beside?: object[]; later?: object[] };

const condition = (object: string, type: string, fields: object) => ({
  at: '10m',
  expect: { object, condition: type, ...fields },
});
const GIT = 'https://git.example.com/fleet';
const files = { 'app/a.yaml': configMap('a') };
const [FAILED, AUTH] = ['GitOperationFailed', 'AuthenticationFailed'];
const kustomization = (name: string, kind: string, source: string, path = `./${name}`) =>
  flux('Kustomization', name, { path, prune: true, sourceRef: { kind, name: source } });

describe('a GitRepository', () => {
  const hash = 'ab'.repeat(20);

  it('finds only the refs that its remote has', () => {
    const rows: Row[] = [
      ['bare', { ref: { branch: 'main' } }, 'Succeeded'],
      ['default', {}, FAILED, 'remote ref "refs/heads/master"'],
      ['tag-as-branch', { ref: { branch: 'v1.0.0' } }, FAILED, 'remote ref "refs/heads/v1.0.0"'],
      ['tag', { ref: { tag: 'v2.0.0' } }, FAILED, 'remote ref "refs/tags/v2.0.0"'],
      ['range', { ref: { semver: '1.x' } }, 'Succeeded', 'v1.0.0@'],
      ['name', { ref: { name: 'refs/pull/7/head' } }, 'Succeeded', 'refs/pull/7/head@'],
      ['short-name', { ref: { name: 'main' } }, FAILED, "unable to resolve ref 'main'"],
      ['commit', { ref: { commit: hash } }, 'Succeeded'],
      ['other-commit', { ref: { commit: 'c'.repeat(40) } }, FAILED, 'object not found'],
      ['pushed-later', { ref: { branch: 'next' } }, 'Succeeded'],
    ];
    const remotes = { fleet: { url: GIT, files, refs: ['main', 'refs/tags/v1.0.0', 'refs/pull/7/head', hash] } };
    const later = [{ at: '1m', publish: { remote: 'fleet', branch: 'next' } }];
    expect(unmetIn('GitRepository', { url: GIT }, rows, { remotes, later })).toEqual([]);
  });

  it('is taken to find any branch without refs, and the report says so', () => {
    const apply = [flux('GitRepository', 'a', { url: GIT, ref: { branch: 'any' } })];
    const result = run({ remotes: { fleet: { url: GIT, files } }, timeline: [{ at: '0s', apply }] });
    expect(result.verdict).toBe('holds');
    expect(result.assumptions.join()).toContain('The branch any is taken to exist');
  });

  it('needs the right keys in its Secrets, and a free place for each include', () => {
    const ssh = { url: 'ssh://git@git.example.com/fleet' };
    const include = (paths: object) => ({
      include: [{ repository: { name: 'bearer' }, ...paths }],
      ...using('bearer'),
    });
    const rows: Row[] = [
      ['bearer', using('bearer'), 'Succeeded'],
      ['password', using('password'), AUTH, "'password' requires 'username' to be set"],
      ['token', using('token'), FAILED, 'authentication required'],
      ['ssh', ssh, AUTH, "'identity' is required"],
      ['hosts', { ...ssh, ...using('key') }, AUTH, "'known_hosts' is required"],
      ['proxy', using('token', 'proxySecretRef'), AUTH, "key 'address' not found"],
      ['signed', { ...using('bearer'), verify: using('none') }, 'VerificationError', 'public keys secret error'],
      ['short', { ...using('bearer'), ref: { commit: 'abc1234' } }, FAILED, 'object not found'],
      ['beside', include({ toPath: 'lib' }), 'Succeeded'],
      ['onto', include({ toPath: 'app' }), 'CopyFailure', 'file exists'],
      ['from', include({ fromPath: 'none' }), 'CopyFailure', 'cannot stat'],
    ];
    const beside = [
      secret('bearer', { bearerToken: 'example' }),
      secret('password', { password: 'example' }),
      secret('token', { username: 'someone', token: 'example' }),
      secret('key', { identity: 'example' }),
    ];
    const remotes = { fleet: { url: GIT, files, auth: 'password' } };
    expect(unmetIn('GitRepository', { url: GIT }, rows, { remotes, beside })).toEqual([]);
  });

  it('drops the default ignore rules for any of its own, and keeps a folder that they empty', () => {
    const tree = {
      'ci/cloudbuild.yaml': configMap('ci'),
      'app/.sourceignore': '# not yet\nb.yaml\n',
      'app/a.yaml': configMap('a'),
      'app/b.yaml': configMap('b'),
      'emptied/c.yaml': configMap('c'),
    };
    const readers = ['ci', 'app', 'emptied'].map((name) => kustomization(name, 'GitRepository', 'fleet'));
    const timeline = [
      { at: '0s', apply: [flux('GitRepository', 'fleet', { url: GIT, ignore: 'c.yaml' }), ...readers] },
      ...Object.entries({ ci: true, a: true, b: false, c: false }).map(([name, is]) => exists('1m', name, is)),
      { at: '2m', commit: { remote: 'fleet', files: { 'app/.sourceignore': null } } },
      condition('Kustomization/ns/emptied', 'Ready', { status: 'True' }),
      exists('10m', 'b', true),
    ];
    expect(unmet({ remotes: { fleet: { url: GIT, files: tree } }, timeline })).toEqual([]);
  });
});

describe('a HelmChart', () => {
  const [HTTP, OCI] = ['https://charts.example.com', 'oci://registry.example.com/charts'];
  const from = (name: string, kind = 'HelmRepository') => ({ sourceRef: { kind, name } });
  const charts = { web: ['1.0.0', '1.1.0-rc.1'], 'tls-proxy': ['1.0.0'], prefixed: ['v1.0.0'] };

  it('fails as its builder does', () => {
    const rows: Row[] = [
      ['upper', { chart: 'Web' }, 'InvalidChartReference', 'invalid chart name'],
      ['sounds-refused', { chart: 'tls-proxy', version: '2.x' }, 'Unknown', 'failed to authenticate'],
      ['prerelease', { version: '>=1.0.0-0 <2.0.0' }, 'ChartPullSucceeded', '1.1.0-rc.1'],
      ['own-values', { valuesFiles: ['values.yaml'] }, 'ChartPullSucceeded', "'1.0.0'"],
      ['values', { valuesFiles: ['a.yaml'] }, 'ChartPackageSucceeded', "'1.0.0+1' and merged values files [a.yaml]"],
      ['signed', { verify: { provider: 'cosign' } }, 'VerificationError', 'not implemented'],
      ['past-index', from('past-index'), 'NoSourceArtifact'],
      ['prefixed', { ...from('oci'), chart: 'prefixed' }, 'ChartPullError', 'unable to locate any tags'],
      ['twice', from('twice'), 'ChartPullError', '404'],
      ['elsewhere', from('elsewhere'), 'Unknown', "no auth config for 'registry.example.com'"],
      [
        'ignored',
        { ...from('fleet', 'GitRepository'), chart: './charts/web' },
        'InvalidChartReference',
        'no such file',
      ],
      ['suspended', { version: '9.x' }, 'InvalidChartReference'],
    ];
    const beside = [
      dockerConfig('other', 'other.example.com'),
      flux('HelmRepository', 'http', { url: HTTP }),
      flux('HelmRepository', 'past-index', { url: `${HTTP}/index.yaml` }),
      flux('HelmRepository', 'oci', { url: OCI, type: 'oci' }),
      flux('HelmRepository', 'twice', { url: `${OCI}/web`, type: 'oci' }),
      flux('HelmRepository', 'elsewhere', { url: OCI, type: 'oci', ...using('other') }),
      flux('GitRepository', 'fleet', { url: GIT, ignore: '/*\n!/app' }),
    ];
    const later = [
      { at: '1m', suspend: 'HelmChart/ns/suspended' },
      condition('HelmChart/ns/suspended', 'Stalled', { absent: true }),
      condition('HelmChart/ns/upper', 'Stalled', { status: 'True' }),
      condition('HelmChart/ns/sounds-refused', 'Stalled', { absent: true }),
    ];
    const fleet = { url: GIT, files, charts: { 'charts/web': ['1.0.0'] } };
    const remotes = { http: { url: HTTP, charts }, oci: { url: OCI, charts }, fleet };
    expect(unmetIn('HelmChart', { chart: 'web', ...from('http') }, rows, { remotes, beside, later })).toEqual([]);
  });
});

describe('an OCIRepository', () => {
  const url = 'oci://registry.example.com/app';
  const LAYER = 'OCIArtifactLayerOperationFailed';

  it('unpacks the selected layer, or else the first', () => {
    const rows: Row[] = [
      ['first', {}, LAYER, 'requires gzip-compressed body'],
      ['selected', { layerSelector: { mediaType: 'application/tar+gzip' } }, 'Succeeded'],
      ['absent', { layerSelector: { mediaType: 'application/zip' } }, LAYER, 'failed to find layer'],
      ['copied', { layerSelector: { operation: 'copy' } }, 'Succeeded'],
      ['tagged', { url: `${url}:v1` }, 'URLInvalid', 'repository can only contain the characters'],
      ['digest', { ref: { digest: 'abc' } }, 'OCIArtifactPullFailed', 'cannot parse hash'],
      ['filter', { ref: { semver: '*', semverFilter: '(?!rc)' } }, 'ReadOperationFailed', 'error parsing regexp'],
    ];
    const layers = [{ mediaType: 'text/plain', tarball: false }, 'application/tar+gzip'];
    const beside = ['selected', 'copied'].map((name) => kustomization(name, 'OCIRepository', name, './app'));
    const later = [
      condition('Kustomization/ns/selected', 'Ready', { status: 'True' }),
      condition('Kustomization/ns/copied', 'Ready', { status: 'False', message: 'gzip: invalid header' }),
    ];
    const remotes = { app: { url, files, layers } };
    expect(unmetIn('OCIRepository', { url }, rows, { remotes, beside, later })).toEqual([]);
  });

  it('sends only a Docker config with an entry for its registry', () => {
    const rows: Row[] = [
      ['right', using('right'), 'Succeeded'],
      ['wildcard', using('wildcard'), 'Succeeded'],
      ['other-path', using('other-path'), 'OCIArtifactPullFailed', 'UNAUTHORIZED'],
      ['basic', using('basic'), 'OCIArtifactPullFailed', 'UNAUTHORIZED'],
      ['account', { serviceAccountName: 'none' }, AUTH, "serviceaccount 'ns/none' not found"],
      ['half', using('half', 'certSecretRef'), AUTH, "contains 'tls.crt' but missing 'tls.key'"],
      ['unsigned', { ...using('right'), verify: using('basic') }, 'VerificationError', 'no matching signatures'],
    ];
    const beside = [
      dockerConfig('right', 'https://registry.example.com/v2/'),
      dockerConfig('wildcard', '*.example.com'),
      dockerConfig('other-path', 'registry.example.com/other'),
      secret('basic', { username: 'someone', password: 'example' }),
      secret('half', { 'tls.crt': 'example' }),
    ];
    const remotes = { app: { url, files, auth: 'password' } };
    expect(unmetIn('OCIRepository', { url }, rows, { remotes, beside })).toEqual([]);
  });
});

it('a saved scenario hides what a Docker config holds, and keeps whom it serves', () => {
  const url = 'oci://registry.example.com/app';
  const apply = [
    ...[dockerConfig('right', 'registry.example.com'), dockerConfig('wrong', 'hidden.example.org')],
    ...['right', 'wrong'].map((name) => flux('OCIRepository', name, { url, ...using(name) })),
  ];
  const story = { name: 'story', remotes: { app: { url, files, auth: 'password' } }, timeline: [{ at: '0s', apply }] };
  const saved = saveScenario(
    withoutSecrets(parseScenario({ apiVersion: 'stuckcheck/v1', kind: 'Scenario', ...story })),
  );
  expect(saved).not.toMatch(/hidden\.example|someone/);
  expect(run(parse(saved)).findings.map(({ object }) => object)).toEqual(['OCIRepository/ns/wrong']);
});

it('a Bucket needs its keys, and an endpoint without a scheme', () => {
  const rows: Row[] = [
    ['right', using('right'), 'Succeeded'],
    ['camel', using('camel'), AUTH, "required fields 'accesskey' and 'secretkey'"],
    ['google', { provider: 'gcp', ...using('right') }, AUTH, "required fields 'serviceaccount'"],
    ['scheme', { endpoint: 'https://s3.example.com', ...using('right') }, AUTH, 'fully qualified paths'],
  ];
  const beside = [
    secret('right', { accesskey: 'someone', secretkey: 'example' }),
    secret('camel', { accessKey: 'someone', secretKey: 'example' }),
  ];
  const remotes = { bucket: { url: 's3.example.com/fleet', files, auth: 'password' } };
  expect(unmetIn('Bucket', { endpoint: 's3.example.com', bucketName: 'fleet' }, rows, { remotes, beside })).toEqual([]);
});

it('an ImagePolicy reads patterns as Go does, reflects digests, and keeps an old failure when it stalls', () => {
  const image = 'registry.example.com/web';
  const byNumber = (pattern: string) => ({ policy: { numerical: {} }, filterTags: { pattern, extract: '$n' } });
  const rows: Row[] = [
    ['posix', byNumber('^main-[[:alpha:]]+-(?P<n>\\d+)\\z'), 'Succeeded', 'main-ab-10'],
    ['digest', { digestReflectionPolicy: 'IfNotPresent' }, 'Succeeded', 'with digest sha256:'],
    ['moved', {}, 'Succeeded', `1.1.0 (previously ${image}:1.0.0)`],
    ['edited', { policy: { semver: { range: '9.x' } } }, 'Failure', 'unable to determine latest version'],
    ['upper', { imageRepositoryRef: { name: 'upper' } }, 'ImageURLInvalid', 'could not parse reference'],
  ];
  const beside = [
    flux('ImageRepository', 'web', { image }),
    flux('ImagePolicy', 'lookahead', { imageRepositoryRef: { name: 'web' }, ...byNumber('(?=main)') }),
    flux('ImageRepository', 'upper', { image: 'registry.example.com/Web' }),
    flux('ImageRepository', 'excluding', { image, exclusionList: ['('] }),
  ];
  const later = [
    { at: '1m', publish: { remote: 'images', tag: '1.1.0' } },
    { at: '2m', patch: { object: 'ImagePolicy/ns/edited', merge: { spec: { policy: { semver: { range: 'new' } } } } } },
    condition('ImagePolicy/ns/lookahead', 'Stalled', { message: 'invalid or unsupported Perl syntax' }),
    condition('ImagePolicy/ns/edited', 'Stalled', { reason: 'InvalidPolicy' }),
    condition('ImageRepository/ns/excluding', 'Ready', { message: 'missing closing )' }),
    condition('ImageRepository/ns/excluding', 'Reconciling', { message: 'scanning: first scan' }),
    field('10m', 'ImagePolicy/ns/edited', 'status.observedGeneration', 2),
  ];
  const base = { imageRepositoryRef: { name: 'web' }, policy: { semver: { range: '1.x' } } };
  const remotes = { images: { url: image, tags: ['1.0.0', 'main-ab-10', 'main-cd-9'] } };
  expect(unmetIn('ImagePolicy', base, rows, { remotes, beside, later })).toEqual([]);
});
