import { findRelease, NEWEST, RELEASES } from '../../model/flux/releases.js';
import type { Field } from './field.js';

/** A Flux release in full. `2.0` and `2` mean the first final release that starts so. */
export function readRelease(field: Field): string {
  const written = field.text();
  const prefix = `${written.replace(/^v/, '')}.`;
  const release = findRelease(written) ?? RELEASES.find(({ flux }) => flux.startsWith(prefix) && !flux.includes('-'));
  if (release) return release.flux;
  const series = RELEASES.map(({ flux }) => flux).filter((flux) =>
    flux.startsWith(`${prefix.split('.', 2).join('.')}.`),
  );
  const known =
    series.length > 0 ? `that series has ${series.join(', ')}` : `the model has ${RELEASES[0]?.flux} to ${NEWEST.flux}`;
  return field.fail(`unknown Flux release "${written}"; ${known}`);
}
