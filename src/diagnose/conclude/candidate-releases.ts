import { FLUX_KINDS, versionIn } from '../../../model/flux/kinds.js';
import { compareVersions, findRelease, RELEASES, type Release } from '../../../model/flux/releases.js';
import { parseKey } from '../../../model/kubernetes/object.js';
import { MODELS } from '../../../model/world/models.js';
import type { Facts, VersionMention } from '../read/facts.js';
import { isDiagnosedKind } from '../read/kinds.js';
import { stringAt } from '../read/values.js';
import type { Draft } from '../rebuild/draft.js';
import { toScenario } from '../rebuild/to-scenario.js';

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
  const shown = observed.flatMap(({ form, kind, object }) => {
    const [group, version = ''] = stringAt(object, 'apiVersion')?.split('/') ?? [];
    const flux = form === 'live' && isDiagnosedKind(kind) ? FLUX_KINDS[kind] : undefined;
    return flux && flux.group === group && version in flux.versions ? [{ kind: flux, version }] : [];
  });
  const allowed = RELEASES.filter(({ flux }) => shown.every(({ kind, version }) => versionIn(kind, flux) === version));
  return allowed.length > 0 ? allowed : RELEASES;
}

/**
 * A small set of releases in which each behaviour of the draft's controllers is on at least once and off at least once.
 * `tried` are covered already. The newest comes first.
 */
export function coveringReleases(draft: Draft, among: readonly Release[], tried: readonly Release[] = []): Release[] {
  const kinds = [...draft.manifests.keys()].map((key) => parseKey(key).kind).filter(isDiagnosedKind);
  const usable = among.filter(({ flux }) => kinds.every((kind) => compareVersions(flux, FLUX_KINDS[kind].since) >= 0));
  const controllers = new Set<string>(kinds.map((kind) => FLUX_KINDS[kind].controller));
  const processes = MODELS.flatMap((model) => model.processes ?? []).filter(({ name }) => controllers.has(name));
  const scenario = toScenario(draft, '', '');
  const switchedOn = ({ flux }: Release): string[] =>
    processes.flatMap(({ name, settings }) =>
      Object.keys(settings(flux, scenario)?.behaviours ?? {}).map((b) => `${name} ${b}`),
    );
  const on = new Map([...usable, ...tried].map((release) => [release, new Set(switchedOn(release))]));
  const all = [...new Set([...on.values()].flatMap((names) => [...names]))];
  const traits = (release: Release): string[] => all.map((name) => `${name} ${on.get(release)?.has(name)}`);
  const chosen = tried.length === 0 ? usable.slice(-1) : [];
  for (;;) {
    const covered = new Set([...tried, ...chosen].flatMap(traits));
    const gain = (release: Release): number => traits(release).filter((trait) => !covered.has(trait)).length;
    // The oldest release has so many behaviours off that they would mask each other, so it is chosen last.
    const later = usable.map((release) => (release === RELEASES[0] ? 0 : gain(release)));
    const gains = later.some(Boolean) ? later : usable.map(gain);
    const best = Math.max(0, ...gains);
    const next = usable[gains.lastIndexOf(best)];
    if (best === 0 || !next) return chosen.sort((a, b) => compareVersions(b.flux, a.flux));
    chosen.push(next);
  }
}
