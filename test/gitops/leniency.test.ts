import { expect, it } from 'vitest';
import { stuckcheck } from '../cli/command.js';
import { configMap, gitRepository, kustomization, manifest, repository, secret } from './repository.js';

async function check(files) {
  const args = ['check', 'clusters/prod', '--format', 'json', '--no-remedies'];
  const { stdout } = await stuckcheck(args, { cwd: repository(files).root });
  return JSON.parse(stdout).results[0];
}

const crd = (group, kind, spec) =>
  manifest('apiextensions.k8s.io/v1', 'CustomResourceDefinition', `${kind.toLowerCase()}s.${group}`, {
    spec: {
      group,
      scope: 'Namespaced',
      names: { kind, plural: `${kind.toLowerCase()}s` },
      versions: [
        {
          name: 'v1',
          served: true,
          storage: true,
          schema: { openAPIV3Schema: { type: 'object', properties: { spec } } },
        },
      ],
    },
  });
const fields = Object.keys(kustomization('apps').spec).map((field) => [field, {}]);
const fluxCrd = crd('kustomize.toolkit.fluxcd.io', 'Kustomization', {
  type: 'object',
  required: ['prune'],
  properties: { ...Object.fromEntries(fields), wait: { type: 'boolean' } },
});
const cluster = (...manifests) => ({ 'clusters/prod/all.yaml': manifests, 'apps/a.yaml': [configMap('default/a')] });

it.each([
  ['apps/v1', 'Deploymnet'],
  ['app/v1', 'Deployment'],
  ['apps/v1', 'Service'],
  ['v1', 'HelmRelease'],
  ['rbac.authorization.k8s.io/v1', 'ServiceAccount'],
])('finds that no server has %s %s', async (apiVersion, kind) => {
  const { findings } = await check(cluster(manifest(apiVersion, kind, 'default/web')));
  expect(findings[0].explanation).toContain(`no matches for kind "${kind}" in version "${apiVersion}"`);
});

const KIND = 'kustomize.toolkit.fluxcd.io';
const widgetCrd = crd('example.com', 'Widget', { type: 'object' });

it.each([
  ['.spec.dependson: field not declared in schema', [kustomization('apps', { dependson: [] })]],
  ['spec.prune: Required value', [fluxCrd, kustomization('apps', { prune: undefined })]],
  ['.spec.wait: expected boolean', [fluxCrd, kustomization('apps', { wait: 'sure' })]],
  ['.spec.force: field not declared in schema', [fluxCrd, kustomization('apps', { force: true })]],
  [`in version "${KIND}/v1beta2"`, [fluxCrd, { ...kustomization('apps'), apiVersion: `${KIND}/v1beta2` }]],
  ['in version "example.com/v2"', [widgetCrd, manifest('example.com/v2', 'Widget', 'default/a')]],
])('finds what the server refuses by a CRD: %s', async (words, manifests) => {
  const { findings } = await check(cluster(...manifests));
  expect(findings[0].explanation).toContain(words);
});

it("takes a field that only the repository's own CRD has", async () => {
  const later = crd(KIND, 'Kustomization', {
    type: 'object',
    properties: { ...Object.fromEntries(fields), novelty: { type: 'string' } },
  });
  expect(await check(cluster(later, kustomization('apps', { novelty: 'on' })))).toMatchObject({ verdict: 'holds' });
});

it('takes a variable that it cannot see to fit its field', async () => {
  const unseen = (name) => ['$', `{${name}}`].join('');
  const apps = kustomization('apps', { postBuild: { substituteFrom: [{ kind: 'Secret', name: 'vars' }] } });
  const source = gitRepository('default/a', `${unseen('HOST')}/a.git`, {
    interval: `${unseen('MINUTES')}m`,
    provider: unseen('CLOUD'),
    recurseSubmodules: unseen('DEEP'),
  });
  expect(await check({ ...cluster(apps), 'apps/a.yaml': [source] })).toMatchObject({ verdict: 'holds' });
});

it('holds with a manifest that its CRD takes', async () => {
  expect(await check(cluster(fluxCrd, kustomization('apps', { wait: true })))).toMatchObject({ verdict: 'holds' });
});

it.each([
  ['in the repository', [secret('flux-system/vars', { NS: 'shop' })]],
  ['made elsewhere', []],
])('takes a namespace to exist that a Secret %s names', async (_, secrets) => {
  const apps = kustomization('apps', { postBuild: { substituteFrom: [{ kind: 'Secret', name: 'vars' }] } });
  const inNamespace = (name) => check({ ...cluster(apps, ...secrets), 'apps/a.yaml': [configMap(`${name}/a`)] });
  expect(await inNamespace(['$', '{NS}'].join(''))).toMatchObject({ verdict: 'holds' });
  expect(await inNamespace('shop')).toMatchObject({ verdict: 'violated' });
});
