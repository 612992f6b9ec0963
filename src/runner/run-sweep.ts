import { FLUX_KINDS, fluxKindOf, isFluxKind } from '../../model/flux/kinds.js';
import { RELEASES } from '../../model/flux/releases.js';
import { isSupported } from '../../model/flux/source/supported.js';
import { displayKey, type KubeObject, keyOf } from '../../model/kubernetes/object.js';
import type { Scenario } from '../../model/world/scenario.js';
import { behaviourKey } from '../analysis/remedies/behaviour-key.js';
import { onRelease, untranslatable } from '../scenario/on-release.js';
import { allManifests } from '../scenario/scenario-manifests.js';
import type { Job } from './run-subject.js';

/**
 * The job on every release. Most releases change nothing that a given scenario touches, so neighbours that the models
 * can't tell apart share one job.
 */
export function onEveryRelease(job: Job): Job[] {
  const { subject } = job;
  if (subject.kind !== 'scenario' || subject.flux === null) return [job];
  const { releases, notes } = applicableReleases(subject.scenario);
  const groups: { key: string; scenario: Scenario; releases: string[] }[] = [];
  for (const flux of releases) {
    const scenario = { ...onRelease(subject.scenario, flux), changedBy: '--flux' };
    const key = releaseKey(scenario);
    const last = groups.at(-1);
    if (last?.key === key) last.releases.push(flux);
    else groups.push({ key, scenario, releases: [flux] });
  }
  return groups.map(({ scenario, releases }) => ({
    ...job,
    subject: { ...subject, flux: scenario.flux, scenario },
    sweep: { releases, notes },
  }));
}

/** A release that lacks one of the scenario's kinds fails for that alone, which says nothing about the scenario. */
function applicableReleases(scenario: Scenario): { releases: string[]; notes: string[] } {
  const needed = allManifests(scenario).filter((manifest) => isSupported(scenario.flux, manifest));
  const lackedBy = (flux: string): KubeObject | undefined =>
    needed.find((manifest) => !isSupported(flux, manifest)) ?? untranslatable(scenario, flux);
  const all = RELEASES.map(({ flux }) => flux);
  const releases = all.filter((flux) => !lackedBy(flux));
  const lacked = all.flatMap((flux) => lackedBy(flux) ?? []).at(-1);
  if (!lacked) return { releases, notes: [] };
  const which =
    releases.length === all.length - all.indexOf(releases[0] ?? '')
      ? `releases before ${releases[0]}`
      : 'some releases';
  const note = `${which} are left out: they do not support ${displayKey(keyOf(lacked))}`;
  return { releases, notes: [note] };
}

function releaseKey(scenario: Scenario): string {
  // A user's controller may make any kind, and kubectl looks a name up among all of them.
  if (scenario.modules?.length || scenario.timeline.some(({ action }) => action.type === 'kubectlGet')) {
    return behaviourKey(scenario, scenario.flux);
  }
  const kinds = new Set(
    allManifests(scenario).flatMap((each) => [each.kind, fluxKindOf(each)?.creates?.kind ?? each.kind]),
  );
  const controllers = new Set([...kinds].flatMap((kind) => (isFluxKind(kind) ? [FLUX_KINDS[kind].controller] : [])));
  return behaviourKey(scenario, scenario.flux, controllers);
}
