import { expect, it } from 'vitest';
import { bump, deployment, object, play } from './helm-stories.js';

const failedUpgrade = (flux: string, ...later: object[]) => {
  const chart = [[deployment()], [deployment('missing')]];
  const { findings } = play({ flux, chart, steps: [bump('1m'), ...later], remedies: true });
  return Object.fromEntries(findings[0].remedies.map(({ action, outcome }) => [action, outcome]));
};
const mended = { at: '1h', apply: [object('Secret', 'missing')] };

it('recreates a release with the spec that it has come to have', () => {
  expect(failedUpgrade('2.7.5')).toMatchObject({ recreate: 'no-effect', 'reconcile-reset': 'no-effect' });
});

it('resets or forces a release whose cause of failure has gone, where Flux can', () => {
  expect(failedUpgrade('2.7.5', mended)).toMatchObject({
    reconcile: 'no-effect',
    'reconcile-reset': 'cures',
    'reconcile-force': 'cures',
  });
  expect(failedUpgrade('2.1.2', mended)).not.toHaveProperty('reconcile-reset');
});
