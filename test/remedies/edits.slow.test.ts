import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { analyse } from '../../src/analysis/analyse.js';
import { compileCluster } from '../../src/gitops/compile.js';
import { analyseLoaded } from '../../src/runner/run-job.js';
import { loadScenario, parseScenario } from '../../src/scenario/load.js';
import { truthOf } from '../flux-live/cures/dumps.js';
import {
  after,
  configMap,
  deployment,
  generator,
  hasKustomize,
  helmRelease,
  helmRepository,
  kustomization,
  manifest,
  overlay,
  repository,
} from '../gitops/repository.js';

const STUCK = 'test/flux-live/stuck';
const editsIn = ({ findings }) => findings.flatMap(({ remedies }) => remedies).filter(({ summary }) => summary);
/** Runs only the `git apply`. The commands after it are meant for a cluster, and must not reach the developer's. */
const apply = ({ command }) => execFileSync('sh', ['-ec', /^git .*?\nEOF$/ms.exec(command)?.[0] ?? 'false']);
const findingsOf = (scenario) => analyse(scenario, 'replay', { remedies: false }).result.findings;

const CURABLE = readdirSync(STUCK).filter((name) => !readFileSync(join(STUCK, name), 'utf8').includes('# cure: none'));

it.for(CURABLE)('%s is cured by the edit that its file names', (name) => {
  const file = join(
    repository({ [name]: readFileSync(join(STUCK, name), 'utf8').replace(/^known:.*\n/m, '') }).root,
    name,
  );
  const scenario = loadScenario(file);
  const [edit] = editsIn(analyse(scenario, 'replay').result);
  expect(edit).toMatchObject({ action: truthOf(scenario).cure, outcome: 'cures' });
  expect(JSON.stringify(edit)).not.toContain('plum-tree');
  if (!edit.diff) return;
  apply(edit);
  // A Secret is created by hand, so the file alone still lacks it.
  const lacking = edit.changes.filter(({ keys }) => keys).map(({ object }) => object.split('/').at(-1));
  expect(findingsOf(loadScenario(file)).map(({ explanation }) => explanation)).toEqual(
    lacking.map((name) => expect.stringContaining(`secrets "${name}" not found`)),
  );
});

describe('in a scenario with no file', () => {
  const editsOf = (name, edit = (text) => text) =>
    editsIn(analyse(parseScenario(edit(readFileSync(join(STUCK, `${name}.yaml`), 'utf8'))), 'replay').result);

  it('the diff is against an excerpt, and kubectl makes the change', () => {
    expect(editsOf('branch-mistyped')).toMatchObject([
      {
        diff: '--- GitRepository/apps/fleet\n+++ GitRepository/apps/fleet\n spec:\n   ref:\n-    branch: mian\n+    branch: main\n',
        command: `kubectl patch gitrepositories.source.toolkit.fluxcd.io fleet -n apps --type=json -p '[{"op":"add","path":"/spec/ref/branch","value":"main"}]'`,
      },
    ]);
  });

  it('two faults of one object are mended together', () => {
    expect(editsOf('source-mistyped', (text) => text.replace('./web', './wbe'))).toMatchObject([
      { changes: [{ value: 'fleet' }, { value: './web' }] },
    ]);
  });

  it('retries are no cure for a failure that lasts, and what is created comes with the reset that it needs', () => {
    const edits = editsOf('install-out-of-retries', (text) => text.slice(0, text.indexOf('  - waitFor')));
    expect(edits.map(({ action }) => action)).toEqual(['create']);
    expect(edits[0].command).toMatch(
      /^kubectl create secret generic web-env .*\nflux reconcile helmrelease web -n apps --reset$/,
    );
  });

  it('a release that gave up before another brought what it needs is made to depend on that', () => {
    const pod = { volumes: [{ name: 'ca', configMap: { name: 'ca' } }] };
    const charts = { web: { '1.0.0': [deployment('web', 'web', pod)] }, ca: { '1.0.0': [configMap('ca')] } };
    const timeline = [
      { at: '0s', apply: [helmRepository('default/charts'), helmRelease('default/web')] },
      { at: '10m', apply: [helmRelease('default/ca')] },
    ];
    const scenario = parseScenario({ remotes: { charts: { url: 'https://charts.example.com', charts } }, timeline });
    expect(editsIn(analyse(scenario, 'replay').result)).toMatchObject([
      { action: 'add-dependency', changes: [{ object: 'HelmRelease/default/web', value: { name: 'ca' } }] },
      { action: 'allow-retries' },
    ]);
  });

  it('a release that is refused an immutable change is cured by deleting that object alone', () => {
    const [{ remedies }] = analyse(loadScenario(join(STUCK, 'chart-selector-changed.yaml')), 'replay').result.findings;
    expect(remedies.find(({ outcome }) => outcome === 'cures')?.command).toBe(
      'kubectl delete deployment.apps web -n apps && flux reconcile helmrelease web -n apps --force',
    );
  });

  it.for([
    ['chart-host-down', 'charts.example.com is down.'],
    ['git-login-not-named', 'git.example.com needs credentials, and GitRepository/apps/fleet names no Secret'],
    ['git-token-revoked', 'The credentials in Secret/apps/fleet-login have been revoked.'],
  ])('the finding of %s says why the remote gives nothing', ([name, why]) => {
    expect(findingsOf(loadScenario(join(STUCK, `${name}.yaml`)))[0].explanation).toContain(why);
  });

  it('a dependency that fails by itself is not dropped', () => {
    const broken = (text) => text.replace('bsae }', 'base }').replace('./base', './nowhere');
    expect(editsOf('dependency-mistyped', broken)).toEqual([]);
  });
});

describe.skipIf(!hasKustomize)('in a repository', () => {
  const SYNC = 'clusters/prod/sync.yaml';
  const settings = (name) => configMap(`default/${name}`, { level: 'info' });
  const issuer = manifest('cert-manager.io/v1', 'ClusterIssuer', 'acme', { spec: { selfSigned: {} } });
  const operator = [helmRepository('default/charts'), helmRelease('default/cert-manager')];

  it.for([
    ['a mistyped path', 'correct', { [SYNC]: kustomization('apps', { path: './aps' }), 'apps/a.yaml': settings('a') }],
    [
      'a mistyped path in a generated artifact',
      'correct',
      {
        [SYNC]: [
          generator([{ name: 'apps', copy: [{ from: '@repo/apps/**', to: '@artifact/' }] }]),
          kustomization('apps', { path: './stagign', sourceRef: { kind: 'ExternalArtifact', name: 'apps' } }),
        ],
        'apps/staging/a.yaml': settings('a'),
      },
    ],
    [
      'a mistyped dependency',
      'correct',
      {
        [SYNC]: [kustomization('base'), kustomization('apps', after('bsae'))],
        'base/a.yaml': settings('a'),
        'apps/b.yaml': settings('b'),
      },
    ],
    [
      'a mistyped source under an overlay that sets the namespace',
      'correct',
      {
        [SYNC]: kustomization('apps'),
        'apps/kustomization.yaml': overlay({ namespace: 'default', resources: ['web.yaml'] }),
        'apps/web.yaml': [helmRepository('chart'), helmRelease('web', {}, 'web')],
      },
    ],
    [
      'an object in a file of its own beside the release with its CRD',
      'move',
      {
        [SYNC]: kustomization('infra'),
        'infra/kustomization.yaml': overlay({ resources: ['operator.yaml', 'issuer.yaml'] }),
        'infra/operator.yaml': operator,
        'infra/issuer.yaml': issuer,
      },
    ],
    [
      'a mistyped source that a patch sets',
      'correct',
      {
        [SYNC]: kustomization('apps'),
        'apps/kustomization.yaml': overlay({ resources: ['web.yaml'], patches: [{ path: 'patch.yaml' }] }),
        'apps/web.yaml': [helmRepository('default/chart'), helmRelease('default/web')],
        'apps/patch.yaml': helmRelease('default/web'),
      },
    ],
    [
      'a misspelt field with a list in it',
      'correct',
      {
        [SYNC]: kustomization('apps'),
        'apps/web.yaml': kustomization('web', { dependOn: [{ name: 'apps' }] }),
        'web/a.yaml': settings('a'),
      },
    ],
    [
      'manifests with no namespace',
      'correct',
      { [SYNC]: kustomization('apps'), 'apps/a.yaml': [settings('a'), configMap('b'), configMap('c')] },
    ],
    [
      'an object in one file with the release that has its CRD',
      'move',
      { [SYNC]: kustomization('infra'), 'infra/all.yaml': [issuer, ...operator] },
    ],
  ] as const)('%s', async ([, action, files]) => {
    const { cluster } = repository(files);
    const [edit] = editsIn((await analyseLoaded({ scenario: await compileCluster(cluster) }, 'replay', {})).result);
    expect(edit).toMatchObject({ action, outcome: 'cures' });
    apply(edit);
    expect(findingsOf(await compileCluster(cluster))).toEqual([]);
  });

  it.for([
    [
      'a number for a variable of a container',
      deployment('default/web', 'web', {
        containers: [{ name: 'web', image: 'web:1', env: [{ name: 'PIN', value: 48151623 }] }],
      }),
      ['In Deployment/default/web, put quotes around spec.template.spec.containers[0].env[0].value.'],
    ],
    ['values under a misspelt name', helmRelease('default/web', { valeus: { pin: '48151623' } }), []],
  ] as const)('the edit for %s shows no secret', async ([, object, summaries]) => {
    const { cluster } = repository({ [SYNC]: kustomization('apps'), 'apps/web.yaml': object });
    const { result } = await analyseLoaded({ scenario: await compileCluster(cluster) }, 'replay', {});
    expect(result.verdict).toBe('violated');
    expect(editsIn(result).map(({ summary }) => summary)).toEqual(summaries);
    expect(JSON.stringify(editsIn(result))).not.toContain('48151623');
  });

  it('with a base, an edit that undoes the change is found although something else has always failed', async () => {
    const sync = (path) => [kustomization('apps', { path }), kustomization('old')];
    const { cluster } = repository({ [SYNC]: sync('./aps') }, { [SYNC]: sync('./apps'), 'apps/a.yaml': settings('a') });
    const { result } = await analyseLoaded({ scenario: await compileCluster(cluster, { base: 'main' }) }, 'replay', {});
    expect(editsIn(result)).toMatchObject([{ changes: [{ was: './aps', value: './apps' }] }]);
  });
});
