import { isWithin, RELEASES, type Release, type ReleaseRange } from '../../../model/flux/releases.js';
import { withPendingCommit } from '../flux/hypotheses/pending.js';
import { hypothesesOn } from '../hypotheses/families.js';
import { type Hypothesis, ideaOf } from '../hypotheses/hypothesis.js';
import { asShown } from '../hypotheses/references.js';
import type { ClusterEvidence } from '../read/cluster-evidence.js';
import type { Symptom } from '../symptoms/symptom.js';
import type { Simulator } from '../watch.js';
import type { Installed } from './candidate-releases.js';
import { recovers, runTrial, type Trial } from './trial.js';

export interface Inquiry {
  readonly cluster: ClusterEvidence;
  readonly simulator: Simulator;
  readonly installed: Installed | undefined;
  /** The releases that the evidence names. Of those that a sentence names, any may be the one that fails. */
  readonly named: readonly Release[];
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
const SAME_WORDS = 0.97;

/**
 * Runs a hypothesis for each unknown of the symptom, and stops at the first tier that reproduces the evidence: the cluster
 * as shown, a common cause, a rare one.
 */
export function tryHypotheses(inquiry: Inquiry, symptom: Symptom): Explanations {
  if (!symptom.needs) return { fitting: [], runs: 0, cutShort: false };
  const { cluster, simulator } = inquiry;
  const context = { cluster, symptom, draft: symptom.draft(), simulator, observations: symptom.observations };
  const releases = releasesFor(inquiry, symptom);
  const trials: Trial[] = [];
  let cutShort = false;
  const isDone = (hypothesis: Hypothesis): boolean =>
    trials.some(({ hypothesis: other, fit }) => ideaOf(other) === ideaOf(hypothesis) && (fit?.score ?? 0) > SAME_WORDS);
  const tryAll = (hypotheses: readonly Hypothesis[]): void => {
    for (const hypothesis of hypotheses) {
      for (const release of releases) {
        if (isDone(hypothesis)) break;
        cutShort ||= inquiry.outOfTime();
        if (!cutShort)
          trials.push({ ...runTrial(context, hypothesis, release), assumesRelease: release !== releases[0] });
      }
    }
  };
  const hypotheses = hypothesesOn(symptom.needs, context);
  tryAll(withPendingCommit(context, asShown(context)));
  if (!trials.some((trial) => trial.fit && (trial.hypothesis.idea !== '' || !recovers(trial))))
    tryAll(hypotheses.filter(({ rare }) => !rare));
  if (!trials.some(({ fit }) => fit)) tryAll(hypotheses.filter(({ rare }) => rare));
  return { fitting: closest(trials), runs: trials.length, cutShort };
}

/** The installed release. Or else the newest that fits the evidence, and the last that has each known cause. */
function releasesFor({ installed, plausible }: Inquiry, { explanation, leftover }: Symptom): readonly Release[] {
  const saysIt = ({ flux }: Release): boolean =>
    [explanation?.site, explanation?.sequel].every((site) => isWithin(flux, site ?? {}));
  if (installed && (installed.basis !== 'stated' || saysIt(installed.release))) return [installed.release];
  const possible = (plausible.some(saysIt) ? plausible : RELEASES).filter(saysIt);
  const ranges = [
    {},
    ...(explanation?.site.causes ?? []).filter(({ as }) => as),
    ...(leftover ? [{ until: '0.26.0' }] : []),
  ];
  const lastIn = (range: ReleaseRange) => [...RELEASES, ...possible].findLast(({ flux }) => isWithin(flux, range));
  return [...new Set(ranges.flatMap((range) => lastIn(range) ?? []))];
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
