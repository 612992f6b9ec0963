import { expect, it } from 'vitest';
import { stuckcheck } from '../cli/command.js';
import { configMap, kustomization, manifest, repository, secret } from './repository.js';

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
  ['dependson', [kustomization('apps', { dependson: [] })]],
  ['Deploymnet', [manifest('apps/v1', 'Deploymnet', 'default/web')]],
  ['group "app"', [manifest('app/v1', 'Deployment', 'default/web')]],
  ['spec.prune is required', [fluxCrd, kustomization('apps', { prune: undefined })]],
  ['spec.wait must be true or false', [fluxCrd, kustomization('apps', { wait: 'sure' })]],
  ['v1beta2 is not served', [fluxCrd, { ...kustomization('apps'), apiVersion: 'kustomize.toolkit.fluxcd.io/v1beta2' }]],
])('does not hold where a real server would refuse a manifest: %s', async (words, manifests) => {
  expect(await check(cluster(...manifests))).toMatchObject({
    verdict: 'inconclusive',
    notes: expect.arrayContaining([expect.stringContaining(words)]),
  });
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
