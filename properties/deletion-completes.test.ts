import fc from 'fast-check';
import { expect, it } from 'vitest';
import { findings, flux, forAll, GIT, seconds } from '../test/scenarios/small-clusters.js';

it('is violated exactly when a finalizer has no controller, whenever the deletion comes', () => {
  const arbitraries = { release: fc.constantFrom('0.25.1', '0.41.2', '2.9.4'), isHeld: fc.boolean(), at: fc.nat(3) };
  forAll(arbitraries, ({ release, isHeld, at }) => {
    const repository = flux(
      'source',
      'GitRepository',
      'fleet',
      { url: GIT },
      { finalizers: isHeld ? ['example.com/backup'] : [] },
    );
    const timeline = [
      { at: '0s', apply: [repository] },
      { at: seconds(at), delete: 'GitRepository/default/fleet' },
    ];
    const found = findings({ flux: release, remotes: { fleet: { url: GIT, files: {} } }, timeline }, 'replay');
    expect(found).toEqual(isHeld ? ['deletion-completes GitRepository/default/fleet'] : []);
  });
});
