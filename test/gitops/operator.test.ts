import { describe, expect, it } from 'vitest';
import { compileCluster } from '../../src/gitops/compile.js';
import { expand } from '../../src/gitops/operator/resource-set.js';
import { renderTemplate } from '../../src/gitops/operator/template.js';
import { TemplateError, Unsupported } from '../../src/gitops/operator/template-syntax.js';
import { run } from '../scenarios/outcome.js';
import {
  configMap,
  gitRepository,
  hasKustomize,
  helmRelease,
  helmRepository,
  kustomization,
  manifest,
  namespace,
  repository,
} from './repository.js';

const API = 'fluxcd.controlplane.io/v1';
const resourceSet = (spec, name = 'tenants') => manifest(API, 'ResourceSet', `flux-system/${name}`, { spec });
const provider = (name, spec, labels = {}) =>
  manifest(API, 'ResourceSetInputProvider', `flux-system/${name}`, { metadata: { labels }, spec });
const instance = (spec) =>
  manifest(API, 'FluxInstance', 'flux-system/flux', { spec: { distribution: { version: '2.x' }, ...spec } });

describe('a template', () => {
  const inputs = {
    name: 'Shop & Co',
    size: 1000000,
    on: true,
    none: null,
    apps: [{ app: 'a' }, { app: 'b', ns: 'x' }],
  };

  // The right values are those of Go's text/template and slim-sprig.
  it.each([
    ['<< inputs.name | slugify >>', 'shop-and-co'],
    ['<< inputs.size >> << inputs.size | int >>', '1e+06 1000000'],
    ['<< inputs.on | quote >> << inputs.none >>', '"true" <no value>'],
    ['<<- range $i, $a := inputs.apps >> << $i >>=<< get $a "ns" | default $a.app >><< end ->>\n', ' 0=a 1=x'],
    ['<< if eq inputs.name "x" >>1<< else if and inputs.on (not inputs.none) >>2<< else >>3<< end >>', '2'],
    ['<< $n := "a" >><< with inputs.apps >><< $n = (index . 1).app >><< end >><< printf "%s-%d" $n 2 >>', 'b-2'],
    ['a:<< index inputs.apps 0 | toYaml | nindent 2 >>', 'a:\n  app: a\n  '],
    ['<< or inputs.on inputs.missing >><</* "a >> b */>><< ">>" >>', 'true>>'],
  ])('renders %j', (template, text) => expect(renderTemplate(template, inputs)).toBe(text));

  it.each([
    ['<< inputs.nmae >>', TemplateError],
    ['<< if inputs.on >>', TemplateError],
    ['<<: *anchor', TemplateError],
    ['<< inputs.my-name >>', TemplateError],
    ['<< inputs.name | regexFind "a" >>', Unsupported],
    ['<< range until 9999 >><< range until 9999 >>x<< end >><< end >>', Unsupported],
  ])('refuses %j', (template, error) => expect(() => renderTemplate(template, inputs)).toThrow(error));
});

it('permutes inputs, leaves out what is disabled, and keeps the first of two namesakes', () => {
  const annotations = { 'fluxcd.controlplane.io/reconcile': '<< if eq inputs.tenants.t "b" >>disabled<< end >>' };
  const { manifests } = expand(
    resourceSet({
      inputStrategy: { name: 'Permute' },
      inputs: [{ t: 'a' }, { t: 'b' }],
      resources: [
        namespace('all'),
        configMap('all/<< inputs.tenants.t >>-<< inputs.my_env.name >>', {}, { annotations }),
      ],
    }),
    [provider('my-env', { type: 'Static', defaultValues: { name: 'prod' } })],
  );
  expect(manifests.map(({ metadata }) => metadata.name)).toEqual(['all', 'a-prod']);
});

async function outcomeOf(files, base?) {
  const scenario = await compileCluster(repository(files, base).cluster, base && { base: 'main' });
  const { findings } = run(scenario, 'replay');
  return { scenario, said: findings.map(({ explanation }) => explanation).join('\n') };
}

describe('a ResourceSet', () => {
  const tenants = (spec = {}) =>
    resourceSet({
      wait: true,
      inputs: [{ team: 'shop' }],
      resources: [namespace('<< inputs.team >>'), kustomization('<< inputs.team >>', { path: './<< inputs.team >>' })],
      ...spec,
    });
  const cluster = (...manifests) => ({ 'clusters/prod/all.yaml': manifests, 'shop/a.yaml': configMap('shop/a') });
  const dependsOn = (name) => [
    {
      apiVersion: 'kustomize.toolkit.fluxcd.io/v1',
      kind: 'Kustomization',
      namespace: 'flux-system',
      name,
      ready: true,
    },
  ];
  const copy = configMap('default/b', undefined, {
    annotations: { 'fluxcd.controlplane.io/copyFrom': 'default/gone' },
  });
  const selecting = { inputs: [], inputsFrom: [{ selector: { matchLabels: { a: 'b' } } }] };
  const team = (name) => provider(name, { type: 'Static', defaultValues: { team: name } }, { a: 'b' });

  it.each([
    ['makes what its inputs name', [tenants()], /^$/],
    [
      'is followed into the Kustomizations that it makes',
      [tenants({ inputs: [{ team: 'shpo' }] })],
      /shpo: no such file/,
    ],
    ['stalls on a missing input', [tenants({ inputs: [{ taem: 'shop' }] })], /ResourceSet.*no entry for key "team"/],
    ['waits for a dependency', [tenants({ dependsOn: dependsOn('shop') })], /ResourceSet.*dependency .*shop not found/],
    ['goes on once a dependency is ready', [tenants({ dependsOn: dependsOn('flux-system') })], /^$/],
    ['fails without a namespace', [resourceSet({ resources: [configMap('gone/a')] })], /namespaces "gone" not found/],
    ['fails without the object to copy', [resourceSet({ resources: [copy] })], /failed to copy data from ConfigMap/],
    ['takes the inputs of static providers', [tenants(selecting), team('shop'), team('mall')], /mall: no such file/],
    [
      'applies its steps in turn',
      [
        resourceSet({
          steps: [configMap('late/a'), namespace('late')].map((one) => ({ name: one.kind, resources: [one] })),
        }),
      ],
      /namespaces "late" not found/,
    ],
  ])('%s', async (_, manifests, said) => {
    const outcome = await outcomeOf(cluster(...manifests));
    expect(outcome.said).toMatch(said);
    expect(outcome.scenario.unchecked).toEqual([]);
  });

  it('is not looked into where its inputs come from the network', async () => {
    const previews = provider('previews', { type: 'GitHubPullRequest' });
    const { scenario } = await outcomeOf(cluster(tenants({ inputsFrom: [{ name: 'previews' }] }), previews));
    expect(scenario.unchecked).toEqual([expect.stringContaining('gets its inputs from the network')]);
  });

  it("gets a change of its provider's inputs", async () => {
    const named = (name) => cluster(tenants(selecting), provider('p', team(name).spec, { a: 'b' }));
    expect((await outcomeOf(named('mall'), named('shop'))).said).toMatch(/mall: no such file/);
  });
});

describe('a FluxInstance', () => {
  const sync = {
    kind: 'OCIRepository',
    name: 'fleet',
    url: 'oci://example.com/fleet',
    ref: 'v1',
    path: 'clusters/prod',
  };
  const cluster = (spec, ...more) => ({
    'clusters/prod/all.yaml': [
      instance({ sync, ...spec }),
      kustomization('apps', { sourceRef: { kind: sync.kind, name: 'fleet' } }),
    ],
    'apps/a.yaml': [configMap('default/a'), ...more],
  });
  const flag = (value) => ({
    kustomize: {
      patches: [
        {
          target: { kind: 'Deployment', name: '(kustomize-controller|helm-controller)' },
          patch: JSON.stringify([{ op: 'add', path: '/spec/template/spec/containers/0/args/-', value }]),
        },
      ],
    },
  });

  it('gives the release, the flags and the root', async () => {
    const { scenario, said } = await outcomeOf(
      cluster({ distribution: { version: '2.7.x' }, ...flag('--concurrent=9') }),
    );
    expect(said).toBe('');
    expect(scenario.flux).toBe('2.7.5');
    expect(scenario.controllers['helm-controller'].args).toEqual(['--concurrent=9']);
    expect(scenario.remotes.repository.url).toBe(sync.url);
  });

  it('stops a controller with a patch that it refuses', async () => {
    const { said } = await outcomeOf(cluster(flag('--feature-gates=OOMWatch=true')));
    expect(said).toContain("kustomize-controller exits at start on Flux 2.9.4: feature-gate 'OOMWatch' not supported");
  });

  it.skipIf(!hasKustomize)('refuses remote bases if it is multitenant', async () => {
    const remote = { 'apps/kustomization.yaml': 'resources: [https://git.example.com/org/repo//base]' };
    const { said } = await outcomeOf({ ...cluster({ cluster: { multitenant: true } }), ...remote });
    expect(said).toContain('runs with --no-remote-bases');
  });

  it('does not pass a change that makes an idle controller exit', async () => {
    const { scenario } = await outcomeOf(cluster(flag('--concurrent-ssa=8')), cluster({}));
    expect(scenario.unchecked).toEqual([expect.stringContaining('helm-controller exits at start')]);
  });

  it('takes the root over from a bootstrap', async () => {
    const own = {
      kind: 'GitRepository',
      url: 'https://git.example.com/fleet',
      ref: 'refs/heads/main',
      path: 'clusters/prod',
    };
    const bootstrap = [
      gitRepository('flux-system/flux-system', own.url),
      kustomization('flux-system', { path: './clusters/prod' }),
    ];
    const { cluster: folder } = repository(
      { 'clusters/prod/flux-system/gotk-sync.yaml': instance({ sync: own }) },
      { 'clusters/prod/flux-system/gotk-sync.yaml': bootstrap },
    );
    const { expectations } = run(await compileCluster(folder, { base: 'main' }), 'replay');
    expect(expectations.failed).toEqual([]);
  });

  it('installs only its components', async () => {
    const components = ['source-controller', 'kustomize-controller'];
    const { said } = await outcomeOf(
      cluster({ components }, helmRepository('default/charts'), helmRelease('default/web')),
    );
    expect(said).toMatch(/no matches for kind "HelmRelease".*helm-controller, which brings that kind/s);
  });
});
