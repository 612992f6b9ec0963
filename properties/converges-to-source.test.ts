import fc from 'fast-check';
import { expect, it } from 'vitest';
import { configMap, findings, forAll, GIT, gitRepository, kustomization } from '../test/scenarios/small-clusters.js';

it('is violated exactly when another manager shares the removed field and Flux does not take it over', () => {
  const arbitraries = {
    flux: fc.constantFrom('0.25.1', '0.26.2', '2.9.4'),
    manager: fc.constantFrom(undefined, 'kubectl', 'terraform'),
  };
  forAll(arbitraries, ({ flux, manager }) => {
    const full = configMap('settings', { kept: '1', dropped: '2' });
    const timeline = [
      { at: '0s', apply: [gitRepository, kustomization('apps')] },
      ...(manager ? [{ at: '2m', apply: { manager, manifests: [full] } }] : []),
      { at: '30m', commit: { remote: 'fleet', files: { 'apps/map.yaml': [configMap('settings', { kept: '1' })] } } },
    ];
    const stays = manager === 'terraform' || (manager === 'kubectl' && flux === '0.25.1');
    const found = findings({ flux, remotes: { fleet: { url: GIT, files: { 'apps/map.yaml': [full] } } }, timeline });
    expect(found).toEqual(stays ? ['converges-to-source ConfigMap/default/settings'] : []);
  });
});
