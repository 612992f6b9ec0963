import fc from 'fast-check';
import { expect, it } from 'vitest';
import { findings, forAll, helmRelease, helmRepository } from '../test/scenarios/small-clusters.js';

const url = 'oci://registry.example.com/charts';

it("is violated exactly when the release does not repeat its chart's error", () => {
  forAll(
    { flux: fc.constantFrom('0.31.3', '2.1.0', '2.3.0', '2.9.4'), auth: fc.constantFrom('none', 'password') },
    ({ flux, auth }) => {
      const found = findings({
        flux,
        remotes: { registry: { url, auth, charts: { web: ['1.0.0'] } } },
        timeline: [{ at: '0s', apply: [helmRepository({ type: 'oci', url }), helmRelease()] }],
        properties: { 'errors-surface': true, 'eventually-ready': false },
      });
      const isHidden = auth === 'password' && ['0.31.3', '2.1.0'].includes(flux);
      expect(found).toEqual(isHidden ? ['errors-surface HelmRelease/default/web'] : []);
    },
  );
});
