import type { Unknown } from '../../../model/flux/errors/site.js';
import { coOwners } from '../flux/hypotheses/co-owners.js';
import { changedContent, emptiedFolder, refusedDeletions } from '../flux/hypotheses/content.js';
import {
  interruptions,
  lostWrites,
  overtakenDependencies,
  slowRollouts,
  unreadyWorkloads,
} from '../flux/hypotheses/rollouts.js';
import { agedAccount, onK3s, periodicReplacer, restarts, unseenChanges } from './controllers.js';
import type { Hypothesis, HypothesisContext, HypothesisFamily } from './hypothesis.js';
import { absentReferences } from './references.js';
import { agedTokens, bareRemotes, refusingRemotes, unreachableRemotes } from './remotes.js';

/** For each unknown, the ways to bring it about: so from the start, so for a while, or so from some time on. */
const FAMILIES: Readonly<Record<Unknown, HypothesisFamily>> = {
  absent: absentReferences,
  unreachable: unreachableRemotes,
  refused: refusingRemotes,
  expired: (context) => agedTokens(context).filter(({ idea }) => idea !== 'cached'),
  cached: (context) => agedTokens(context).filter(({ idea }) => idea === 'cached'),
  lacking: bareRemotes,
  changed: changedContent,
  emptied: emptiedFolder,
  slow: slowRollouts,
  unready: unreadyWorkloads,
  killed: interruptions,
  lostWrite: lostWrites,
  overtaken: overtakenDependencies,
  unseen: unseenChanges,
  restarted: restarts,
  replaced: periodicReplacer,
  undeletable: refusedDeletions,
  coOwned: coOwners,
  aged: agedAccount,
  k3s: onK3s,
};

export const hypothesesOn = (unknowns: readonly Unknown[], context: HypothesisContext): Hypothesis[] =>
  [...new Set(unknowns)].flatMap((unknown) => FAMILIES[unknown](context).map((each) => ({ ...each, unknown })));
