import { expect, it } from 'vitest';
import { cliNounIn, createdBy, FLUX_KINDS, fluxKindOf, referencedBy, versionIn } from '../../model/flux/kinds.js';
import { displayKey } from '../../model/kubernetes/object.js';

const object = (kind, spec) => ({
  apiVersion: FLUX_KINDS[kind].apiVersion,
  kind,
  metadata: { name: 'a', namespace: 'ns' },
  spec,
});

it.each([
  [
    'GitRepository',
    { include: [{ repository: { name: 'b' } }], secretRef: { name: 's' } },
    ['GitRepository/ns/b', 'Secret/ns/s'],
  ],
  ['ImagePolicy', { imageRepositoryRef: { name: 'b', namespace: 'other' } }, ['ImageRepository/other/b']],
  [
    'Kustomization',
    { sourceRef: 'typo', dependsOn: [{ name: 'b' }, 7], serviceAccountName: 'sa', kubeConfig: {} },
    ['Kustomization/ns/b'],
  ],
  [
    'HelmRelease',
    {
      values: { secretRef: { name: 'no' } },
      valuesFrom: [
        { kind: 'Secret', name: 'no', optional: true },
        { kind: 'ConfigMap', name: 'v' },
      ],
    },
    ['ConfigMap/ns/v'],
  ],
])('lists what a %s refers to', (kind, spec, expected) => {
  expect(referencedBy(object(kind, spec)).map(displayKey)).toEqual(expected);
});

it("puts a release's HelmChart beside its source", () => {
  const release = object('HelmRelease', { chart: { spec: { sourceRef: { name: 'charts', namespace: 'flux' } } } });
  expect(createdBy(release).map(displayKey)).toEqual(['HelmChart/flux/ns-a']);
});

it('does not take a namesake in another group for a Flux kind', () => {
  expect(fluxKindOf('HelmChart.helm.cattle.io/kube-system/traefik')).toBeUndefined();
});

it('knows the version and the command of each release', () => {
  expect(['0.31.0', '2.5.1', '2.6.0'].map((flux) => versionIn(FLUX_KINDS.OCIRepository, flux))).toEqual([
    undefined,
    'v1beta2',
    'v1',
  ]);
  expect(['2.6.4', '2.7.0'].map((flux) => cliNounIn(FLUX_KINDS.ImagePolicy, flux))).toEqual([
    undefined,
    'image policy',
  ]);
});
