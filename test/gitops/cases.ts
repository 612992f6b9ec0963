import {
  after,
  configMap,
  deployment,
  generator,
  gitRepository,
  helmRelease,
  helmRepository,
  kustomization,
  manifest,
  namespace,
  secret,
} from './repository.js';

const CLUSTER = 'clusters/prod/sync.yaml';
const settings = (name) => configMap(`default/${name}`, { level: 'info' });
const issuer = manifest('cert-manager.io/v1', 'ClusterIssuer', 'acme', { spec: { selfSigned: {} } });
const widget = manifest('widgets.example.com/v1', 'Widget', 'default/one', { spec: { size: 1 } });
const charts = helmRepository('default/charts');
const fromArtifact = { sourceRef: { kind: 'ExternalArtifact', name: 'apps' }, path: './' };
const copying = (from) => generator([{ name: 'apps', copy: [{ from, to: '@artifact/' }] }]);

/**
 * `files` give the finding, about one of `objects`, whose manifest is the document of that name in `file`.
 * With `repair` written over them, the cluster holds.
 */
export const COLD_START = {
  'a dependsOn cycle': {
    files: {
      [CLUSTER]: [kustomization('one', after('two')), kustomization('two', after('one'))],
      'one/a.yaml': settings('one'),
      'two/a.yaml': settings('two'),
    },
    repair: { [CLUSTER]: [kustomization('one'), kustomization('two', after('one'))] },
    finding: { objects: ['Kustomization/flux-system/one', 'Kustomization/flux-system/two'], file: CLUSTER },
  },
  'a cycle through wait': {
    files: {
      [CLUSTER]: kustomization('parent', { wait: true }),
      'parent/child.yaml': kustomization('child', after('parent')),
      'child/a.yaml': settings('child'),
    },
    repair: { [CLUSTER]: kustomization('parent') },
    finding: { objects: ['Kustomization/flux-system/parent', 'Kustomization/flux-system/child'] },
  },
  'a dependency that nothing creates': {
    files: {
      [CLUSTER]: [kustomization('base'), kustomization('apps', after('bsae'))],
      'base/a.yaml': settings('base'),
      'apps/a.yaml': settings('apps'),
    },
    repair: { [CLUSTER]: [kustomization('base'), kustomization('apps', after('base'))] },
    finding: { objects: ['Kustomization/flux-system/apps'], file: CLUSTER, says: 'bsae' },
  },
  'a source that nothing creates': {
    files: { [CLUSTER]: kustomization('apps'), 'apps/web.yaml': [settings('web'), helmRelease('default/web')] },
    repair: { 'apps/charts.yaml': charts },
    finding: {
      objects: ['HelmRelease/default/web', 'HelmChart/default/default-web'],
      file: 'apps/web.yaml',
      says: 'charts',
    },
  },
  'a path that does not exist': {
    files: { [CLUSTER]: kustomization('apps'), 'app/a.yaml': settings('a') },
    repair: { [CLUSTER]: kustomization('apps', { path: './app' }) },
    finding: { objects: ['Kustomization/flux-system/apps'], file: CLUSTER, says: 'path not found' },
  },
  'a path that .sourceignore leaves out': {
    files: { [CLUSTER]: kustomization('apps'), 'apps/a.yaml': settings('a'), '.sourceignore': '/*\n!/clusters/\n' },
    repair: { '.sourceignore': '/*\n!/clusters/\n!/apps/\n' },
    finding: { objects: ['Kustomization/flux-system/apps'], file: CLUSTER, says: 'path not found' },
  },
  'an ArtifactGenerator that copies nothing': {
    files: { [CLUSTER]: [kustomization('apps', fromArtifact), copying('@repo/aps/**')], 'apps/a.yaml': settings('a') },
    repair: { [CLUSTER]: [kustomization('apps', fromArtifact), copying('@repo/apps/**')] },
    finding: { objects: ['ArtifactGenerator/flux-system/split'], file: CLUSTER, says: 'no files match' },
  },
  'a custom resource beside the only release': {
    files: {
      [CLUSTER]: kustomization('infra'),
      'infra/operator.yaml': [charts, helmRelease('default/operator')],
      'infra/widget.yaml': widget,
    },
    repair: {
      [CLUSTER]: [kustomization('infra'), kustomization('configs')],
      'infra/widget.yaml': null,
      'configs/widget.yaml': widget,
    },
    finding: { objects: ['Kustomization/flux-system/infra'], file: CLUSTER, says: 'Widget' },
  },
  'a custom resource beside the release that is named after it': {
    files: {
      [CLUSTER]: [kustomization('infra'), kustomization('apps')],
      'infra/operator.yaml': helmRelease('default/cert-manager'),
      'infra/issuer.yaml': issuer,
      'apps/web.yaml': [charts, helmRelease('default/web')],
    },
    repair: {
      [CLUSTER]: ['infra', 'apps', 'configs'].map((name) => kustomization(name)),
      'infra/issuer.yaml': null,
      'configs/issuer.yaml': issuer,
    },
    finding: { objects: ['Kustomization/flux-system/infra'], file: CLUSTER, says: 'ClusterIssuer' },
  },
  'a missing namespace': {
    files: { [CLUSTER]: kustomization('apps', { targetNamespace: 'shop' }), 'apps/a.yaml': configMap('a') },
    repair: { 'clusters/prod/shop.yaml': namespace('shop') },
    finding: { objects: ['Kustomization/flux-system/apps'], file: CLUSTER, says: 'shop' },
  },
  'a variable that names the wrong namespace': {
    files: {
      [CLUSTER]: kustomization('apps', { postBuild: { substituteFrom: [{ kind: 'ConfigMap', name: 'vars' }] } }),
      'clusters/prod/vars.yaml': configMap('flux-system/vars', { TEAM: 'shpo' }),
      'apps/a.yaml': [namespace('shop'), configMap(`\${TEAM}/a`)],
    },
    repair: { 'clusters/prod/vars.yaml': configMap('flux-system/vars', { TEAM: 'shop' }) },
    finding: { objects: ['Kustomization/flux-system/apps'], file: CLUSTER, says: 'shpo' },
  },
  'a release that can lose a race for its namespace': {
    files: {
      [CLUSTER]: [kustomization('apps'), kustomization('namespaces')],
      'namespaces/shop.yaml': namespace('shop'),
      'apps/web.yaml': [charts, helmRelease('default/web', { targetNamespace: 'shop' })],
    },
    repair: { [CLUSTER]: [kustomization('apps', after('namespaces')), kustomization('namespaces')] },
    finding: { objects: ['HelmRelease/default/web'], file: 'apps/web.yaml', occurs: 'in-some-orders' },
  },
  'two Kustomizations that fight over an object': {
    files: {
      [CLUSTER]: [kustomization('one'), kustomization('two')],
      'one/a.yaml': configMap('default/shared', { level: 'info' }),
      'two/a.yaml': configMap('default/shared', { level: 'debug' }),
    },
    repair: { 'two/a.yaml': settings('own') },
    finding: { property: 'settles', objects: ['ConfigMap/default/shared'] },
  },
  'two HelmReleases that fight over a release': {
    files: {
      [CLUSTER]: kustomization('apps'),
      'apps/one.yaml': [charts, helmRelease('default/one', { releaseName: 'web', values: { replicas: 1 } }, 'web')],
      'apps/two.yaml': helmRelease('default/two', { releaseName: 'web', values: { replicas: 2 } }, 'web'),
    },
    repair: { 'apps/two.yaml': helmRelease('default/two', { values: { replicas: 2 } }, 'web') },
    finding: { property: 'settles', objects: ['HelmRelease/default/one', 'HelmRelease/default/two'] },
  },
};

const held = { finalizers: ['example.com/cleanup'] };
const sync = (spec) => [
  gitRepository('flux-system/flux-system', 'https://git.example.com/fleet', { ref: { branch: 'main' }, ...spec }),
  kustomization('flux-system', { path: './clusters/prod' }),
];
const data = [namespace('data'), configMap('data/state', { rows: '1' })];

/** As above, with `files` as the change to the commit `base`. A repair may have to be committed `beforehand`. */
export const CHANGES = {
  'a deletion that hangs': {
    base: {
      [CLUSTER]: kustomization('apps'),
      'apps/a.yaml': settings('a'),
      'apps/held.yaml': configMap('default/held', {}, held),
    },
    files: { 'apps/held.yaml': null },
    repair: { 'apps/held.yaml': configMap('default/held'), 'apps/a.yaml': null },
    finding: {
      property: 'deletion-completes',
      objects: ['ConfigMap/default/held'],
      file: 'apps/held.yaml',
      isGone: true,
    },
  },
  'a tenant that is removed together with its account': {
    base: {
      'clusters/prod/flux-system/gotk-components.yaml': '# Flux Version: v0.17.2\n',
      'clusters/prod/base.yaml': configMap('default/base'),
      [CLUSTER]: [
        manifest('v1', 'ServiceAccount', 'flux-system/shop'),
        { ...kustomization('shop', { serviceAccountName: 'shop' }), apiVersion: 'kustomize.toolkit.fluxcd.io/v1beta1' },
      ],
      'shop/a.yaml': settings('a'),
    },
    files: { [CLUSTER]: null },
    repair: { [CLUSTER]: manifest('v1', 'ServiceAccount', 'flux-system/shop') },
    finding: {
      property: 'deletion-completes',
      objects: ['Kustomization/flux-system/shop'],
      file: CLUSTER,
      isGone: true,
    },
  },
  'a move that prunes a live object': {
    base: {
      [CLUSTER]: [kustomization('old'), kustomization('new')],
      'old/a.yaml': settings('a'),
      'old/data.yaml': data,
      'new/b.yaml': settings('b'),
    },
    files: { 'old/data.yaml': null, 'new/data.yaml': data },
    beforehand: { [CLUSTER]: [kustomization('old', { prune: false }), kustomization('new')] },
    finding: {
      property: 'keeps-live-objects',
      objects: ['Namespace/data', 'ConfigMap/data/state'],
      file: 'new/data.yaml',
      occurs: 'in-some-orders',
    },
  },
  'a field that will not go': {
    base: { 'clusters/prod/flux-system/gotk-sync.yaml': sync({ secretRef: { name: 'flux-system' }, timeout: '2m' }) },
    files: { 'clusters/prod/flux-system/gotk-sync.yaml': sync({ timeout: '2m' }) },
    repair: { 'clusters/prod/flux-system/gotk-sync.yaml': sync({ secretRef: { name: 'flux-system' } }) },
    finding: {
      property: 'converges-to-source',
      objects: ['GitRepository/flux-system/flux-system'],
      file: 'clusters/prod/flux-system/gotk-sync.yaml',
      says: 'secretRef',
    },
  },
  'a change that the server refuses': {
    base: { [CLUSTER]: kustomization('apps'), 'apps/web.yaml': deployment('default/web', 'web') },
    files: { 'apps/web.yaml': deployment('default/web', 'frontend') },
    repair: { [CLUSTER]: kustomization('apps', { force: true }) },
    finding: { objects: ['Kustomization/flux-system/apps'], file: CLUSTER, says: 'immutable' },
  },
  'a Secret that is removed while in use': {
    base: {
      [CLUSTER]: kustomization('apps', { postBuild: { substituteFrom: [{ kind: 'Secret', name: 'vars' }] } }),
      'clusters/prod/store.yaml': manifest('external-secrets.io/v1', 'SecretStore', 'flux-system/vault'),
      'clusters/prod/vars.yaml': secret('flux-system/vars', { LEVEL: 'hunter2' }),
      'apps/a.yaml': configMap('default/a', { level: `\${LEVEL}` }),
    },
    files: { 'clusters/prod/vars.yaml': null },
    repair: { 'clusters/prod/vars.yaml': manifest('external-secrets.io/v1', 'ExternalSecret', 'flux-system/vars') },
    finding: { objects: ['Kustomization/flux-system/apps'], file: CLUSTER, says: 'vars' },
  },
};

const ENCRYPTED = 'ENC[AES256_GCM,data:aGk=,iv:aGk=,tag:aGk=,type:str]';
const api = deployment('default/api', 'api');

/** Things that look like findings, and are not. */
export const HARMLESS = {
  'a missing dependsOn that retries make up for': {
    [CLUSTER]: [kustomization('apps'), kustomization('namespaces')],
    'namespaces/shop.yaml': namespace('shop'),
    'apps/a.yaml': configMap('shop/a'),
  },
  'a release that retries until its namespace is there': {
    [CLUSTER]: [kustomization('apps'), kustomization('namespaces')],
    'namespaces/shop.yaml': namespace('shop'),
    'apps/web.yaml': [
      charts,
      helmRelease('default/web', { targetNamespace: 'shop', install: { remediation: { retries: -1 } } }),
    ],
  },
  'a release that creates its namespace': {
    [CLUSTER]: [kustomization('apps'), kustomization('configs')],
    'apps/web.yaml': [
      charts,
      helmRelease('default/web', { targetNamespace: 'shop', install: { createNamespace: true } }),
    ],
    'configs/a.yaml': configMap('shop/a'),
  },
  'Secrets made out of band': {
    [CLUSTER]: kustomization('apps', { wait: true, postBuild: { substituteFrom: [{ kind: 'Secret', name: 'vars' }] } }),
    'apps/web.yaml': [
      charts,
      helmRelease('default/web', { valuesFrom: [{ kind: 'Secret', name: 'values' }], values: { host: `\${HOST}` } }),
      deployment('default/api', 'api', { volumes: [{ name: 'tls', secret: { secretName: 'tls' } }] }),
    ],
  },
  "a health check on a chart's Deployment": {
    [CLUSTER]: kustomization('apps', {
      healthChecks: [{ apiVersion: 'apps/v1', kind: 'Deployment', name: 'web', namespace: 'default' }],
    }),
    'apps/web.yaml': [charts, helmRelease('default/web')],
  },
  'a bootstrap that follows a tag over SSH': {
    'clusters/prod/flux-system/gotk-sync.yaml': [
      gitRepository('flux-system/flux-system', 'ssh://git@git.example.com/fleet.git', {
        ref: { semver: '>=1.0.0' },
        secretRef: { name: 'flux-system' },
      }),
      kustomization('flux-system', { path: './clusters/prod' }),
    ],
  },
  'a chart in the repository': {
    [CLUSTER]: helmRelease('flux-system/web', {
      chart: { spec: { chart: './charts/web', sourceRef: { kind: 'GitRepository', name: 'flux-system' } } },
    }),
    'charts/web/Chart.yaml': 'apiVersion: v2\nname: web\nversion: 1.0.0\n',
  },
  'values that SOPS has encrypted': {
    [CLUSTER]: [
      kustomization('secrets', { decryption: { provider: 'sops', secretRef: { name: 'age' } } }),
      kustomization('apps', { wait: true, postBuild: { substituteFrom: [{ kind: 'Secret', name: 'vars' }] } }),
    ],
    'secrets/vars.yaml': [
      { ...secret('flux-system/vars', { COUNT: ENCRYPTED, HOST: ENCRYPTED }), sops: { mac: ENCRYPTED } },
      { ...manifest('v1', 'Secret', 'default/values', { data: { settings: ENCRYPTED } }), sops: { mac: ENCRYPTED } },
    ],
    'apps/web.yaml': [
      charts,
      helmRelease('default/web', { valuesFrom: [{ kind: 'Secret', name: 'values', valuesKey: 'settings' }] }),
      { ...api, spec: { ...api.spec, replicas: `\${COUNT}` } },
    ],
  },
  'another repository': {
    [CLUSTER]: [
      gitRepository('flux-system/team', 'https://git.example.com/team', {
        ref: { semver: '1.x' },
        secretRef: { name: 'team' },
      }),
      kustomization('team', { wait: true, sourceRef: { kind: 'GitRepository', name: 'team' } }),
    ],
  },
  'a bootstrap that applies its own variables': {
    [CLUSTER]: [
      kustomization('flux-system', {
        path: './clusters/prod',
        postBuild: { substituteFrom: [{ kind: 'ConfigMap', name: 'vars' }] },
      }),
      configMap('flux-system/vars', { HOME: 'default' }),
      configMap(`\${HOME}/a`),
    ],
  },
  'a kind that some chart may bring': {
    [CLUSTER]: [kustomization('apps', { wait: true }), charts, helmRelease('default/web')],
    'apps/a.yaml': widget,
  },
  'a source that stuckcheck.yaml provides': {
    [CLUSTER]: kustomization('apps'),
    'apps/web.yaml': helmRelease('default/web'),
    'stuckcheck.yaml': 'cluster:\n  provides: [HelmRepository/default/charts]\n',
  },
};
