import { FLUX_KINDS, isFluxKind, versionIn } from '../../../model/flux/kinds.js';
import { compareVersions, findRelease, RELEASES, type Release } from '../../../model/flux/releases.js';
import { groupBy } from '../../engine/collections.js';
import type { Facts, VersionMention } from '../read/facts.js';
import { stringAt } from '../read/values.js';

export interface Installed {
  readonly release: Release;
  /** `controllers`: their versions are shown. `stated`: only a number that may be the CLI's. `given`: by the caller. */
  readonly basis: 'controllers' | 'stated' | 'given';
}

/** The release that ships most of the controller versions in the evidence, or else the one that it names first. */
export function installedRelease({ versions }: Facts): Installed | undefined {
  const first = [...new Map(versions.toReversed().map((mention) => [mention.component, mention])).values()].reverse();
  const controllers = first.filter(({ component }) => component.endsWith('-controller'));
  const stated = versions.filter(({ component }) => !component.endsWith('-controller'));
  const named =
    stated.find(({ component }) => component === 'flux') ?? stated.find(({ version }) => findRelease(version));
  const namedRelease = findRelease(named?.version ?? '');
  if (controllers.length === 0) {
    const basis = named?.component === 'flux' ? 'controllers' : 'stated';
    return namedRelease && { release: namedRelease, basis };
  }
  const fit = (release: Release): number =>
    controllers.reduce((sum, mention) => sum + closeness(release, mention), release === namedRelease ? 0.1 : 0);
  const release = RELEASES.reduce((best, next) => (fit(next) >= fit(best) && fit(next) > 0 ? next : best));
  return { release, basis: 'controllers' };
}

export function namedReleases(facts: Facts): Release[] {
  const installed = installedRelease(facts);
  const isShown = facts.versions.some(({ component }) => component === 'flux') || facts.versions.length > 3;
  if (installed?.basis === 'controllers' && isShown) return [installed.release];
  const isNamed = (release: Release): boolean =>
    facts.versions.some(
      (each) => findRelease(each.component === 'cli' ? each.version : '') === release || closeness(release, each) === 1,
    );
  return RELEASES.filter((release) => release === installed?.release || isNamed(release));
}

/** A build between two releases behaves as the one before it. */
function closeness(release: Release, { component, version }: VersionMention): number {
  const shipped = (candidate: Release | undefined): string =>
    Object.entries(candidate?.controllers ?? {}).find(([name]) => name === component)?.[1] ?? '999.0.0';
  const order = compareVersions(shipped(release), version.replace(/-rc(\d)/, '-rc.$1'));
  if (order >= 0) return order === 0 ? 1 : 0;
  return compareVersions(shipped(RELEASES[RELEASES.indexOf(release) + 1]), version) > 0 ? 0.5 : 0;
}

/** The releases that the API versions of the live objects allow. All of them, where those disagree. */
export function plausibleReleases({ observed }: Facts): readonly Release[] {
  const sorts = groupBy(observed, ({ form, kind, object }) => `${form} ${kind} ${object.apiVersion}`);
  const shown = [...sorts.values()].flatMap(([{ form, kind, object }]) => {
    const [group, version = ''] = stringAt(object, 'apiVersion')?.split('/') ?? [];
    const flux = form === 'live' && isFluxKind(kind) ? FLUX_KINDS[kind] : undefined;
    return flux && flux.group === group && version in flux.versions ? [{ kind: flux, version }] : [];
  });
  const allowed = RELEASES.filter(({ flux }) => shown.every(({ kind, version }) => versionIn(kind, flux) === version));
  return allowed.length > 0 ? allowed : RELEASES;
}
