import { expect, it } from 'vitest';
import { NEWEST } from '../../model/flux/releases.js';
import { guessRelease } from '../../src/gitops/assume/guess-release.js';
import { manifest } from './repository.js';

const release = (version) => manifest(`helm.toolkit.fluxcd.io/${version}`, 'HelmRelease', 'apps/web');
const policy = manifest('image.toolkit.fluxcd.io/v1', 'ImagePolicy', 'apps/web');

it.each([
  ['the newest that serves an old version', [release('v2beta1')], undefined, '2.6.4'],
  ['the newest of all, if none serves every version', [release('v2beta1'), policy], undefined, NEWEST.flux],
  ['the newest of all, for a version that never was', [release('v3')], undefined, NEWEST.flux],
  ['that of the base, when a change brings an old version', [release('v2beta1')], NEWEST.flux, NEWEST.flux],
  ['that of the base, while it serves the change', [release('v2')], '2.6.4', '2.6.4'],
  ['a later one, when the change needs it', [release('v2beta2'), policy], '2.6.4', '2.7.5'],
])('takes %s', (_, objects, earlier, flux) => {
  expect(guessRelease(objects, earlier)).toBe(flux);
});
