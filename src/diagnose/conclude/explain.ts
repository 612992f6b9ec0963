import { RELEASES, type Release } from '../../../model/flux/releases.js';
import { withPendingCommit } from '../flux/hypotheses/pending.js';
import { combined, type Hypothesis } from '../hypotheses/hypothesis.js';
import { asShown } from '../hypotheses/references.js';
import type { ClusterEvidence } from '../read/cluster-evidence.js';
import type { Simulator } from '../rebuild/run.js';
import type { Symptom } from '../symptoms/symptom.js';
import { hypothesesFor } from './all-hypotheses.js';
import { coveringReleases, type Installed } from './candidate-releases.js';
import { runTrial, type Trial } from './trial.js';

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

/** A hypothesis is dropped if its messages match this much worse than the best one's. */
const TOLERANCE = 0.06;
const EXACT = 0.999;
const MOST_PAIRS = 12;

/**
 * Runs hypotheses on the models, and stops at the first tier that reproduces the evidence: the cluster as shown, one
 * common cause, one rare cause, two causes. Releases that do not fit the evidence are tried last.
 */
export function explain(inquiry: Inquiry, symptom: Symptom): Explanations {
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
  const hypotheses = symptom.selfEvident ? [] : hypothesesFor(context);
  const likely = installed ? [installed.release] : coveringReleases(draft, plausible);
  const unlikely = (): Release[] =>
    symptom.speculative || (installed && installed.basis !== 'stated') ? [] : coveringReleases(draft, RELEASES, likely);
  const [common, rare] = [hypotheses.filter(({ rare }) => !rare), hypotheses.filter(({ rare }) => rare)];
  const anyFits = (): boolean => trials.some(({ fit }) => fit);
  const found = (): boolean =>
    trials.some(({ fit, hypothesis }) => fit && (hypothesis.idea !== '' || fit.endsWithin === undefined));
  for (const releasesOf of [() => likely, unlikely]) {
    const releases = anyFits() ? [] : releasesOf();
    tryAll(plain, releases);
    if (!found()) tryAll(common, releases);
    if (!anyFits()) tryAll(rare, releases);
    if (!anyFits()) tryAll(pairsOf(trials), releases);
  }
  return { fitting: closest(trials), runs: trials.length, cutShort };
}

const ideaOf = ({ idea, text }: Hypothesis): string => idea ?? text;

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
  const ends = ({ fit }: Trial): boolean => fit?.endsWithin !== undefined;
  const isNeedless = (trial: Trial): boolean =>
    distinct.some((simpler) => {
      const builtOn = simpler.hypothesis.idea === '' || trial.hypothesis.beyond?.includes(ideaOf(simpler.hypothesis));
      return simpler !== trial && builtOn && ends(simpler) === ends(trial);
    });
  return distinct.filter((trial) => !isNeedless(trial));
}
