import fc from 'fast-check';
import { expect, it } from 'vitest';
import { findings, forAll } from '../test/scenarios/small-clusters.js';

it('is violated exactly when a rival group sorts first and the name does not carry the group', () => {
  const arbitraries = {
    group: fc.stringMatching(/^[a-z]{1,8}\.io$/),
    name: fc.constantFrom('buckets', 'bucket', 'buckets.source.toolkit.fluxcd.io'),
  };
  forAll(
    arbitraries,
    ({ group, name }) => {
      const plural = ['buckets', group].join('.');
      const versions = [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: { type: 'object' } } }];
      const spec = { group, scope: 'Namespaced', names: { kind: 'Bucket', plural: 'buckets' }, versions };
      const timeline = [
        {
          at: '0s',
          apply: [
            {
              apiVersion: 'apiextensions.k8s.io/v1',
              kind: 'CustomResourceDefinition',
              metadata: { name: plural },
              spec,
            },
          ],
        },
        { at: '1m', kubectlGet: { name, means: 'buckets.source.toolkit.fluxcd.io' } },
      ];
      const clashes = group < 'source.toolkit.fluxcd.io' && !name.includes('.');
      expect(findings({ timeline })).toEqual(clashes ? [`names-resolve CustomResourceDefinition/${plural}`] : []);
    },
    30,
  );
});
