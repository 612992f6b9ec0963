import { expect, it } from 'vitest';
import { FLUX_KINDS } from '../../model/flux/kinds.js';
import { compareVersions, RELEASES } from '../../model/flux/releases.js';
import { isSupported } from '../../model/flux/source/supported.js';
import { behaviourKey } from '../../src/analysis/remedies/behaviour-key.js';
import { loadScenario } from '../../src/scenario/load.js';
import { onRelease } from '../../src/scenario/on-release.js';
import { appliedManifests, remoteManifests } from '../../src/scenario/scenario-manifests.js';
import { findingsOf, run } from './outcome.js';

const scenario = loadScenario('scenarios/healthy-installation.yaml');
const keys = RELEASES.map(({ flux }) => behaviourKey(scenario, flux));
const distinct = RELEASES.filter((_, index) => keys[index] !== keys[index - 1]).map(({ flux }) => flux);

/** Before 0.31.0 helm-controller's own token goes stale in any installation. */
function knownDefects(flux) {
  const frozenToken = ['eventually-ready HelmRelease/default/web', 'fresh-credentials HelmRelease/default/web'];
  return compareVersions(flux, '0.31.0') < 0 ? frozenToken : [];
}

it('has every kind that is modelled, or what generates it', () => {
  const kinds = new Set([...appliedManifests(scenario), ...remoteManifests(scenario)].map(({ kind }) => kind));
  expect(Object.keys(FLUX_KINDS).filter((kind) => !kinds.has(kind))).toEqual(['HelmChart', 'ExternalArtifact']);
});

it.each(distinct)('holds on Flux %s, with the kinds that it has', (flux) => {
  const timeline = scenario.timeline.filter(({ action }) =>
    (action.manifests ?? []).every((manifest) => isSupported(flux, manifest)),
  );
  const result = run({ ...onRelease(scenario, flux), timeline }, process.env.EVERY_RELEASE ? 'check' : 'replay');
  expect(findingsOf(result)).toEqual(knownDefects(flux));
  expect(result).toMatchObject({ complete: true, expectations: { failed: [] } });
});
