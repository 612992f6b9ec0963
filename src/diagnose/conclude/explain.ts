import { RELEASES, type Release } from '../../../model/flux/releases.js';
import { coOwners } from '../flux/hypotheses/co-owners.js';
import {
  brokenBuilds,
  changedContent,
  lostDefinitions,
  markedMembers,
  refusedWrites,
} from '../flux/hypotheses/content.js';
import { drift } from '../flux/hypotheses/drift.js';
import { withPendingCommit } from '../flux/hypotheses/pending.js';
import { interruptions, lostWrites, overtakenDependencies, unreadyWorkloads } from '../flux/hypotheses/rollouts.js';
import { periodicReplacer, restarts, surroundings, unseenChanges } from '../hypotheses/controllers.js';
import { combined, type Hypothesis, type HypothesisFamily, ideaOf } from '../hypotheses/hypothesis.js';
import { absentReferences, asShown } from '../hypotheses/references.js';
import { agedTokens, failingRemotes } from '../hypotheses/remotes.js';
import type { ClusterEvidence } from '../read/cluster-evidence.js';
import type { Symptom } from '../symptoms/symptom.js';
import type { Simulator } from '../watch.js';
import { coveringReleases, type Installed } from './candidate-releases.js';
import { recovers, runTrial, type Trial } from './trial.js';

export interface Inquiry {
  readonly cluster: ClusterEvidence;
  readonly simulator: Simulator;
  readonly installed: Installed | undefined;
  readonly plausible: readonly Release[];
  outOfTime(): boolean;
}

export interface Explanations {
  /** The causes that reproduce the evidence, the closest first. */
  readonly fitting: readonly Trial[];
  readonly runs: number;
  /** Time ran out before every cause was tried. */
  readonly cutShort: boolean;
}

const FAMILIES: readonly HypothesisFamily[] = [
  absentReferences,
  agedTokens,
  failingRemotes,
  changedContent,
  brokenBuilds,
  markedMembers,
  drift,
  unreadyWorkloads,
  interruptions,
  lostWrites,
  overtakenDependencies,
  unseenChanges,
  restarts,
  refusedWrites,
  lostDefinitions,
  periodicReplacer,
  surroundings,
];

/** A hypothesis is dropped if its messages match this much worse than the best one's. */
const TOLERANCE = 0.06;
const EXACT = 0.999;
const MOST_PAIRS = 12;

/**
 * Runs hypotheses on the models, and stops at the first tier that reproduces the evidence: the cluster as shown, one
 * common cause, one rare cause, two causes. Releases that do not fit the evidence are tried last.
 */
export function tryHypotheses(inquiry: Inquiry, symptom: Symptom): Explanations {
  const { cluster, simulator, installed, plausible } = inquiry;
  const draft = symptom.draft();
  const context = { cluster, symptom, draft, simulator, observations: symptom.observations };
  const trials: Trial[] = [];
  let cutShort = false;
  const tryAll = (hypotheses: readonly Hypothesis[], releases: readonly Release[]): void => {
    for (const hypothesis of hypotheses) {
      for (const release of releases) {
        if (trials.some((other) => ideaOf(other.hypothesis) === ideaOf(hypothesis) && (other.fit?.score ?? 0) > EXACT))
          break;
        if (trials.some((other) => other.hypothesis === hypothesis && other.unrelated && !hypothesis.foreignWords))
          break;
        cutShort ||= inquiry.outOfTime();
        if (!cutShort) trials.push(runTrial(context, hypothesis, release));
      }
    }
  };
  const plain = withPendingCommit(context, asShown(context));
  // After a sync every object is Ready, and all other families would make one fail visibly.
  const families = symptom.afterSync ? [coOwners, refusedWrites] : FAMILIES;
  const hypotheses = symptom.selfEvident ? [] : families.flatMap((family) => family(context));
  const likely = installed ? [installed.release] : coveringReleases(draft, plausible);
  const unlikely = (): Release[] =>
    symptom.speculative || (installed && installed.basis !== 'stated') ? [] : coveringReleases(draft, RELEASES, likely);
  const [common, rare] = [hypotheses.filter(({ rare }) => !rare), hypotheses.filter(({ rare }) => rare)];
  const anyFits = (): boolean => trials.some(({ fit }) => fit);
  const found = (): boolean => trials.some((trial) => trial.fit && (trial.hypothesis.idea !== '' || !recovers(trial)));
  for (const releasesOf of [() => likely, unlikely]) {
    const releases = anyFits() ? [] : releasesOf();
    tryAll(plain, releases);
    if (!found()) tryAll(common, releases);
    if (!anyFits()) tryAll(rare, releases);
    if (!anyFits()) tryAll(pairsOf(trials), releases);
  }
  return { fitting: closest(trials), runs: trials.length, cutShort };
}

/** Two causes, each of which shows a part of the evidence that the other does not. */
function pairsOf(trials: readonly Trial[]): Hypothesis[] {
  const pairs = new Map<string, Hypothesis>();
  const partial = trials.filter(({ shown, hypothesis }) => hypothesis.idea !== '' && shown.includes(false));
  for (const first of partial.filter(({ shown }) => shown[0])) {
    for (const second of partial.filter(({ release }) => release === first.release)) {
      const hypothesis = combined(first.hypothesis, second.hypothesis);
      const covers = first.shown.every((shown, index) => shown || second.shown[index]);
      if (covers && !pairs.has(ideaOf(hypothesis))) pairs.set(ideaOf(hypothesis), hypothesis);
    }
  }
  return [...pairs.values()].slice(0, MOST_PAIRS);
}

function closest(trials: readonly Trial[]): Trial[] {
  const scoreOf = ({ fit }: Trial): number => fit?.score ?? 0;
  const ranked = trials.filter(({ fit }) => fit).sort((a, b) => Math.round(100 * (scoreOf(b) - scoreOf(a))));
  const near = ranked.filter((trial) => ranked[0] && scoreOf(trial) >= scoreOf(ranked[0]) - TOLERANCE);
  const distinct = near.filter(
    (trial, index) => near.findIndex((other) => ideaOf(other.hypothesis) === ideaOf(trial.hypothesis)) === index,
  );

  const isNeedless = (trial: Trial): boolean =>
    distinct.some((simpler) => {
      const builtOn = simpler.hypothesis.idea === '' || trial.hypothesis.beyond?.includes(ideaOf(simpler.hypothesis));
      return simpler !== trial && builtOn && recovers(simpler) === recovers(trial);
    });
  return distinct.filter((trial) => !isNeedless(trial));
}
