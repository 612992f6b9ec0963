import { RELEASES, type Release } from '../../model/flux/releases.js';
import { coveringReleases, type Installed } from './candidate-releases.js';
import { causesFor, combined } from './causes/all.js';
import type { Cause } from './causes/cause.js';
import { withPendingCommit } from './causes/pending.js';
import { asShown } from './causes/references.js';
import type { Picture } from './picture.js';
import type { Simulator } from './run.js';
import type { Suspect } from './suspects/suspect.js';
import { runTrial, type Trial } from './trial.js';

export interface Inquiry {
  readonly picture: Picture;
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

/** A cause whose wording is further than this from the best one's is about something else. */
const TOLERANCE = 0.06;
const EXACT = 0.999;
const MOST_PAIRS = 12;

/**
 * Tries hidden causes on the models, the simplest first, and stops at the first tier that reproduces the evidence:
 * none at all, one common cause, one rare cause, two causes. Releases that the evidence speaks against come last.
 */
export function explain(inquiry: Inquiry, suspect: Suspect): Explanations {
  const { picture, simulator, installed, plausible } = inquiry;
  const draft = suspect.draft();
  const context = { picture, suspect, draft, simulator, observations: suspect.observations };
  const trials: Trial[] = [];
  let cutShort = false;
  const tryAll = (causes: readonly Cause[], releases: readonly Release[]): void => {
    for (const cause of causes) {
      for (const release of releases) {
        if (trials.some((other) => ideaOf(other.cause) === ideaOf(cause) && (other.fit?.score ?? 0) > EXACT)) break;
        if (trials.some((other) => other.cause === cause && other.astray && !cause.foreignWords)) break;
        cutShort ||= inquiry.outOfTime();
        if (!cutShort) trials.push(runTrial(context, cause, release));
      }
    }
  };
  const plain = withPendingCommit(context, asShown(context));
  const causes = suspect.selfEvident ? [] : causesFor(context);
  const likely = installed ? [installed.release] : coveringReleases(draft, plausible);
  const unlikely = (): Release[] =>
    suspect.speculative || (installed && installed.basis !== 'stated') ? [] : coveringReleases(draft, RELEASES, likely);
  const found = (): boolean =>
    trials.some(({ fit, cause }) => fit && (cause.idea !== '' || fit.endsWithin === undefined));
  for (const releasesOf of [() => likely, unlikely]) {
    const releases = found() || trials.some(({ fit }) => fit) ? [] : releasesOf();
    tryAll(plain, releases);
    if (!found())
      tryAll(
        causes.filter(({ rare }) => !rare),
        releases,
      );
    if (!trials.some(({ fit }) => fit))
      tryAll(
        causes.filter(({ rare }) => rare),
        releases,
      );
    if (!trials.some(({ fit }) => fit)) tryAll(pairsOf(trials), releases);
  }
  return { fitting: closest(trials), runs: trials.length, cutShort };
}

const ideaOf = ({ idea, text }: Cause): string => idea ?? text;

/** Two causes, each of which shows a part of the evidence that the other does not. */
function pairsOf(trials: readonly Trial[]): Cause[] {
  const pairs = new Map<string, Cause>();
  const partial = trials.filter(({ shown, cause }) => cause.idea !== '' && shown.includes(false));
  for (const first of partial.filter(({ shown }) => shown[0])) {
    for (const second of partial.filter(({ release }) => release === first.release)) {
      const cause = combined(first.cause, second.cause);
      const covers = first.shown.every((shown, index) => shown || second.shown[index]);
      if (covers && !pairs.has(ideaOf(cause))) pairs.set(ideaOf(cause), cause);
    }
  }
  return [...pairs.values()].slice(0, MOST_PAIRS);
}

function closest(trials: readonly Trial[]): Trial[] {
  const scoreOf = ({ fit }: Trial): number => fit?.score ?? 0;
  const ranked = trials.filter(({ fit }) => fit).sort((a, b) => Math.round(100 * (scoreOf(b) - scoreOf(a))));
  const near = ranked.filter((trial) => ranked[0] && scoreOf(trial) >= scoreOf(ranked[0]) - TOLERANCE);
  const distinct = near.filter(
    (trial, index) => near.findIndex((other) => ideaOf(other.cause) === ideaOf(trial.cause)) === index,
  );
  const ends = ({ fit }: Trial): boolean => fit?.endsWithin !== undefined;
  const isNeedless = (trial: Trial): boolean =>
    distinct.some((simpler) => {
      const builtOn = simpler.cause.idea === '' || trial.cause.beyond?.includes(ideaOf(simpler.cause));
      return simpler !== trial && builtOn && ends(simpler) === ends(trial);
    });
  return distinct.filter((trial) => !isNeedless(trial));
}
