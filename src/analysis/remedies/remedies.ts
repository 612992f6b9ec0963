import type { Checker } from '../../engine/checker.js';
import { dropsVersion } from '../../scenario/on-release.js';
import type { ClusterSystem } from '../cluster-system.js';
import type { ClusterCase } from '../findings/findings.js';
import { type Remedies, tryEdits } from './edits/try-edits.js';
import { lastReleaseIn, type Treatment, treatmentsFor } from './remedy-catalogue.js';
import { Trial } from './trial.js';
import { upgradeCommand } from './upgrade-command.js';

/** Finds what helps by running each remedy from the stuck loop. */
export function remediesFor(
  entry: ClusterCase,
  system: ClusterSystem,
  checker: Checker,
  extra: readonly Treatment[],
): Remedies {
  const trial = new Trial(entry, system, checker);
  if (trial.places.length === 0) return { remedies: [], unbuilt: [] };
  const remedies = [...extra, ...treatmentsFor(entry, system.world)].map((treatment) => trial.remedy(treatment));
  const restartCures = remedies.some(({ action, outcome }) => action === 'restart' && outcome === 'cures');
  const warning = restartCures
    ? 'the restart that comes with it is enough, so that release may get stuck too'
    : undefined;
  const upgrades = trial.upgrade().map((remedy) => {
    const advice = remedy.to && upgradeCommand(system.world, remedy.to).advice;
    const isConverted = remedy.to && dropsVersion(system.scenario, lastReleaseIn(entry, system.world), remedy.to);
    const conversion =
      isConverted && 'the manifests must be converted to API versions that it serves, as they were here';
    return {
      ...remedy,
      warning: [remedy.warning ?? warning, advice, conversion].filter(Boolean).join('; ') || undefined,
    };
  });
  const edits = tryEdits(entry, system, trial, checker.limits);
  return { ...edits, remedies: [...edits.remedies, ...remedies, ...upgrades] };
}
