import { expect, it } from 'vitest';
import { diagnosed, sample } from './samples.js';

const of = (...names) => diagnosed(names.map((name) => sample(`cluster/${name}`).text).join('\n'));

it('gives one answer for a dump in YAML and in JSON, and accuses no healthy object', () => {
  const [yaml, json] = [of('all.managed.yaml'), of('all.managed.json')];
  const answer = ({ cases, result }) => [cases.map(({ evidence, ...rest }) => rest), result.findings, result.notes];
  expect(answer(json)).toEqual(answer(yaml));
  expect(yaml.cases).toMatchObject([
    {
      outcome: 'stuck',
      object: 'HelmChart/flux-system/apps-storefront',
      affects: ['HelmRelease/apps/storefront'],
      candidates: [{ cause: expect.stringContaining('an earlier token') }],
    },
    {
      outcome: 'stuck',
      object: 'ImageRepository/flux-system/storefront',
      candidates: [{ cause: expect.stringMatching(/^spec\.secretRef was .* kubectl-client-side-apply/) }],
    },
    {
      outcome: 'recovers',
      object: 'GitRepository/flux-system/payments',
      affects: ['Kustomization/flux-system/payments'],
    },
  ]);
  expect(yaml.result.notes).toContainEqual(expect.stringMatching(/dashboards: no managedFields/));
});

it('gives what it can from tables, and asks for the rest', () => {
  const { cases, result } = of('flux-get-all.txt');
  expect(cases.map(({ object, affects }) => [object, ...affects]).sort()).toEqual([
    ['GitRepository/flux-system/payments', 'Kustomization/flux-system/payments'],
    ['HelmChart/flux-system/apps-storefront', 'HelmRelease/apps/storefront'],
  ]);
  expect(cases.flatMap(({ next }) => next)).toContain('kubectl get secrets payments-git-auth -n flux-system');
  expect(result.diagnosis.healthy).toContain('ImageRepository/flux-system/storefront');
});

it.each(['collision.crds.txt', 'collision.api-resources.txt'])('finds the name that two CRDs share in %s', (name) => {
  expect(of(name, 'collision.get-helmcharts.yaml').outcomes).toEqual([
    'stuck CustomResourceDefinition/helmcharts.helm.cattle.io',
  ]);
});
