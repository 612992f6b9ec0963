import fc from 'fast-check';
import { expect, it } from 'vitest';
import {
  configMap,
  findings,
  forAll,
  GIT,
  gitRepository,
  helmRepository,
  kustomization,
  seconds,
} from '../test/scenarios/small-clusters.js';

const url = 'https://charts.example.com';

it('holds however late the Secret comes, on any release and interval', () => {
  const arbitraries = {
    flux: fc.constantFrom('0.20.0', '0.38.0', '2.0.1', '2.9.4'),
    late: fc.nat(7200),
    interval: fc.integer({ min: 10, max: 3600 }),
  };
  forAll(arbitraries, ({ flux, late, interval }) => {
    const timeline = [
      { at: '0s', apply: [helmRepository({ url, interval: seconds(interval), secretRef: { name: 'auth' } })] },
      { at: seconds(late), issueToken: { remote: 'charts', secret: 'default/auth' } },
    ];
    expect(findings({ flux, remotes: { charts: { url, auth: 'password', charts: {} } }, timeline })).toEqual([]);
  });
});

it('is violated once for a circle of dependsOn, and not for a chain', () => {
  forAll({ length: fc.integer({ min: 2, max: 3 }), closed: fc.boolean() }, ({ length, closed }) => {
    const names = ['a', 'b', 'c'].slice(0, length);
    const next = (index) => names[index + 1] ?? (closed ? 'a' : undefined);
    const objects = names.map((name, index) =>
      kustomization(name, { dependsOn: next(index) ? [{ name: next(index) }] : [] }),
    );
    const files = Object.fromEntries(names.map((name) => [`${name}/map.yaml`, [configMap(name, {})]]));
    const scenario = {
      remotes: { fleet: { url: GIT, files } },
      timeline: [{ at: '0s', apply: [gitRepository, ...objects] }],
    };
    expect(findings(scenario, 'replay')).toEqual(closed ? ['eventually-ready Kustomization/default/a'] : []);
  });
});
