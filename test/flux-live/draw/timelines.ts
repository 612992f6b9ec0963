import fc from 'fast-check';
import { helmReleases } from './helm-releases.js';
import { images } from './images.js';
import { kustomizations } from './kustomizations.js';
import { since } from './parts.js';

/** Away from the intervals and from the retries at 24, 48 and 96 s, where latency would decide the order. */
const TIMES = ['51s', '92s', '133s'];

/** Scenario documents for one release, with drawn actions and with manifests that are valid or slightly wrong. */
export function timelines(flux: string): fc.Arbitrary<object> {
  const plots = fc.oneof(
    { weight: 5, arbitrary: kustomizations(flux) },
    { weight: 5, arbitrary: helmReleases(flux) },
    ...since(flux, '2.7.0', images).map((draw) => ({ weight: 1, arbitrary: draw(flux) })),
  );
  // Unbiased, since fast-check otherwise favours the first choices, and here every run is costly.
  return fc.noBias(plots).map(({ remotes, start, actions }) => ({
    apiVersion: 'stuckcheck/v1',
    kind: 'Scenario',
    flux,
    remotes,
    timeline: [{ at: '0s', apply: start }, ...actions.map((action, index) => ({ at: TIMES[index], ...action }))],
  }));
}
