import fc from 'fast-check';
import { expect, it } from 'vitest';
import {
  configMap,
  findings,
  forAll,
  GIT,
  gitRepository,
  kustomization,
  seconds,
} from '../test/scenarios/small-clusters.js';

const files = (second) => ({
  'a/map.yaml': [configMap('shared', { by: 'a' })],
  'b/map.yaml': [configMap(second, { by: 'b' })],
});
const properties = { 'converges-to-source': false };
const editing = (every) => ({
  at: '1m',
  every: seconds(every),
  patch: { object: 'ConfigMap/default/shared', merge: { data: { by: 'hand' } } },
});

it('is violated exactly when two Kustomizations apply one object, whether or not a user keeps editing it', () => {
  const arbitraries = {
    isShared: fc.boolean(),
    interval: fc.constantFrom(60, 420, 3600),
    every: fc.option(fc.constantFrom(120, 1800)),
  };
  forAll(arbitraries, ({ isShared, interval, every }) => {
    const timeline = [
      { at: '0s', apply: [gitRepository, kustomization('a'), kustomization('b', { interval: seconds(interval) })] },
      ...(every ? [editing(every)] : []),
    ];
    const found = findings(
      { remotes: { fleet: { url: GIT, files: files(isShared ? 'shared' : 'own') } }, timeline, properties },
      'replay',
    );
    expect(found).toEqual(isShared ? ['settles ConfigMap/default/shared'] : []);
  });
});

it('does not count answers to a repeating step, in any order', () => {
  const timeline = [{ at: '0s', apply: [gitRepository, kustomization('a')] }, editing(1800)];
  expect(findings({ remotes: { fleet: { url: GIT, files: files('own') } }, timeline, properties })).toEqual([]);
});
