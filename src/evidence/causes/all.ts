import { DAY } from '../../engine/duration.js';
import { type Cause, type CauseFamily, type Context, STRIKES } from './cause.js';
import { brokenBuilds, changedContent, lostDefinitions, markedMembers, refusedWrites } from './content.js';
import { drift } from './drift.js';
import { absentReferences } from './references.js';
import { agedTokens, failingRemotes } from './remotes.js';
import { interruptions, lostWrites, overtakenDependencies, restarts, unreadyWorkloads, unseenChanges } from './work.js';
import { coOwners, periodicReplacer } from './writers.js';

const surroundings: CauseFamily = ({ picture }) => [
  {
    text: 'Flux was upgraded from the release before, with its storage kept.',
    rare: true,
    plant: (draft) => ({ ...draft, upgradedAt: STRIKES }),
  },
  {
    text: 'The controller has been running for longer than its service account token lasts.',
    check: 'kubectl get pods -n flux-system',
    takes: 400 * DAY,
    rare: true,
    plant: (draft) => draft,
  },
  ...(picture.facts.profiles.length > 0 ? [] : (['k3s'] as const)).map(
    (profile): Cause => ({
      text: `The cluster is ${profile}, which comes with CRDs of its own.`,
      check: 'kubectl get crds',
      rare: true,
      plant: (draft) => ({ ...draft, profile }),
    }),
  ),
];

const FAMILIES: readonly CauseFamily[] = [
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

/** All that could have happened to the objects of a draft, given how they are made up. */
export function causesFor(context: Context): Cause[] {
  // The others all end in a failure that shows, and this suspect has none.
  const families = context.suspect.afterSync ? [coOwners, refusedWrites] : FAMILIES;
  return families.flatMap((family) => family(context));
}

export function combined(first: Cause, second: Cause): Cause {
  return {
    text: `${first.text} ${second.text}`,
    idea: `${first.idea ?? first.text} ${second.idea ?? second.text}`,
    check: second.check ?? first.check,
    beyond: first.beyond?.map((idea) => `${idea} ${second.idea ?? second.text}`) ?? [],
    quotes: [...(first.quotes ?? []), ...(second.quotes ?? [])],

    takes: Math.max(first.takes ?? 0, second.takes ?? 0),
    foreignWords: first.foreignWords === true || second.foreignWords === true,
    plant: (draft) => second.plant(first.plant(draft)),
  };
}
