import { coOwners } from '../flux/hypotheses/co-owners.js';
import {
  brokenBuilds,
  changedContent,
  lostDefinitions,
  markedMembers,
  refusedWrites,
} from '../flux/hypotheses/content.js';
import { drift } from '../flux/hypotheses/drift.js';
import { interruptions, lostWrites, overtakenDependencies, unreadyWorkloads } from '../flux/hypotheses/rollouts.js';
import { periodicReplacer, restarts, surroundings, unseenChanges } from '../hypotheses/controllers.js';
import type { Context, Hypothesis, HypothesisFamily } from '../hypotheses/hypothesis.js';
import { absentReferences } from '../hypotheses/references.js';
import { agedTokens, failingRemotes } from '../hypotheses/remotes.js';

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

/** Every hypothesis that applies to the objects of the draft. */
export function hypothesesFor(context: Context): Hypothesis[] {
  // The other families all make an object fail visibly, and here every object is Ready.
  const families = context.symptom.afterSync ? [coOwners, refusedWrites] : FAMILIES;
  return families.flatMap((family) => family(context));
}
