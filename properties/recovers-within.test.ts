import fc from 'fast-check';
import { expect, it } from 'vitest';
import { findings, forAll, helmRepository, seconds } from '../test/scenarios/small-clusters.js';

const url = 'https://charts.example.com';

/** The wait from a moment until the next retry, at 0.75 s doubling to 15 min. */
function waitFrom(moment) {
  let retry = 0;
  for (let delay = 0.75; retry <= moment; delay = Math.min(2 * delay, 900)) retry += delay;
  return retry - moment;
}

it('is violated exactly when the next retry comes after the limit', () => {
  const arbitraries = {
    late: fc.noBias(fc.integer({ min: 1, max: 5000 })),
    limit: fc.noBias(fc.integer({ min: 30, max: 900 })),
  };
  forAll(
    arbitraries,
    ({ late, limit }) => {
      const timeline = [
        { at: '0s', apply: [helmRepository({ url, secretRef: { name: 'auth' } })] },
        { at: seconds(late), issueToken: { remote: 'charts', secret: 'default/auth' } },
      ];
      const remotes = { charts: { url, auth: 'password', charts: {} } };
      const found = findings(
        { flux: '2.0.1', remotes, timeline, properties: { 'recovers-within': seconds(limit) } },
        'replay',
      );
      expect(found).toEqual(waitFrom(late) > limit ? ['recovers-within HelmRepository/default/charts'] : []);
    },
    30,
  );
});
