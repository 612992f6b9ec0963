import fc from 'fast-check';
import { expect, it } from 'vitest';
import { findings, forAll, helmRelease, helmRepository, seconds } from '../test/scenarios/small-clusters.js';

const url = 'oci://registry.example.com/charts';

it('is violated exactly when the process shares one auth cache and the registry does not answer 401', () => {
  const arbitraries = {
    flux: fc.constantFrom('0.31.0', '0.31.2', '0.31.3', '2.1.0'),
    expiredStatus: fc.constantFrom(400, 401, 403),
    hours: fc.integer({ min: 1, max: 6 }),
    laps: fc.integer({ min: 2, max: 4 }),
  };
  forAll(arbitraries, ({ flux, expiredStatus, hours, laps }) => {
    const remotes = {
      registry: { url, auth: { ttl: seconds(3600 * hours * laps), expiredStatus }, charts: { web: ['1.0.0'] } },
    };
    const timeline = [
      { at: '0s', every: seconds(3600 * hours), issueToken: { remote: 'registry', secret: 'default/auth' } },
      { at: '0s', apply: [helmRepository({ type: 'oci', url, secretRef: { name: 'auth' } }), helmRelease()] },
    ];
    const isStale = ['0.31.0', '0.31.2'].includes(flux) && expiredStatus !== 401;
    const found = findings({ flux, remotes, timeline, properties: { 'eventually-ready': false } }, 'replay');
    expect(found).toEqual(isStale ? ['fresh-credentials HelmChart/default/default-web'] : []);
  });
});

it('does not blame a controller for a token that nobody renews', () => {
  const remotes = { registry: { url, auth: 'ecr', charts: { web: ['1.0.0'] } } };
  const timeline = [
    { at: '0s', issueToken: { remote: 'registry', secret: 'default/auth' } },
    { at: '0s', apply: [helmRepository({ type: 'oci', url, secretRef: { name: 'auth' } }), helmRelease()] },
  ];
  expect(findings({ remotes, timeline })).toEqual(['eventually-ready HelmChart/default/default-web']);
});
