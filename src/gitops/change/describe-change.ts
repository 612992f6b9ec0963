import { fluxKindOf } from '../../../model/flux/kinds.js';
import { displayKey, keyOf, type ObjectKey, parseKey } from '../../../model/kubernetes/object.js';
import type { Files } from '../../../model/remotes/content.js';
import type { BrokenBuild, ChangeFacts, EvidentFault } from '../../../model/world/repository.js';
import type { Scenario } from '../../../model/world/scenario.js';
import { type Json, jsonEqual } from '../../engine/json.js';
import type { Survey } from '../assume/survey.js';
import { listAt } from '../read/fields.js';
import { documentsOrNone } from '../read/manifests.js';
import type { Tree } from '../read/tree.js';
import type { Difference } from './difference.js';
import { Links } from './links.js';
import { newlyMistypedClaims } from './mistyped-claims.js';
import { newlyMistyped } from './mistyped-variables.js';
import { Reach } from './reach.js';
import { unlistedIn } from './unlisted.js';
import { newlyUnmatched } from './unmatched-entries.js';

/** To run so small a cluster whole costs next to nothing, and shows all that was wrong before. */
const MOST_FLUX_OBJECTS_RUN_WHOLE = 30;

/** The others are violated only by a change, so no base can have their findings. */
const HAD_BY_A_BASE = ['eventually-ready', 'settles'];

export interface Comparison {
  readonly ref: string;
  readonly difference: Difference;
  /** The cluster's folder, from the root. */
  readonly folder: string;
  /** The settings file, from the root. */
  readonly settingsPath?: string;
  /** The errors of the base's builds for which an earlier commit stands in. */
  readonly mended: ReadonlyMap<ObjectKey, string>;
}

interface Compiled {
  readonly commits: readonly [base: Files, head: Files];
  readonly provided: readonly ObjectKey[];
  readonly flags: readonly [base: Scenario['controllers'], head: Scenario['controllers']];
  /** The change upgrades Flux, or stops or starts one of its controllers. */
  readonly altersFlux: boolean;
}

/** The facts of a change, and the objects that it touches. */
export function describeChange(
  { ref, difference, folder, mended }: Comparison,
  { commits, provided, flags, altersFlux }: Compiled,
): { facts: ChangeFacts; touched: ReadonlySet<ObjectKey> } {
  const { base, head, files } = difference;
  const args = flags.flatMap((byController) => Object.values(byController).flatMap((one) => one.args));
  const accounts = args.flatMap((flag) => /^--default-service-account=(.+)/.exec(flag)?.[1] ?? []);
  const reach = new Reach(difference, new Links(difference, [...new Set(accounts)]), commits, new Set(provided));
  const hasOtherFlags = !jsonEqual(flags[0] as Json, flags[1] as Json);
  const reachesAll = altersFlux || hasOtherFlags;
  const isSmall = head.manifests.filter(fluxKindOf).length <= MOST_FLUX_OBJECTS_RUN_WHOLE;
  const facts: ChangeFacts = {
    base: ref,
    creates: difference.created,
    updates: difference.updated,
    removes: difference.removed,
    hasEffect: reachesAll || reach.hasEffect,
    carriers: [...reach.carriers],
    near: reach.near,
    ...(!reachesAll && !isSmall && { around: reach.around }),
    ...(hasOtherFlags && { controllers: flags[0] }),
    brokenBuilds: brokenBuilds(base, head, mended),
    faults: [
      ...crashes(base, head),
      ...unlistedIn(files, head, folder),
      ...newlyMistyped(difference),
      ...newlyMistypedClaims(difference),
      ...newlyUnmatched(difference),
    ],
  };
  return { facts, touched: reach.touched };
}

/** An old entry is for an old failure, which needs no excuse. So only one that the change adds excuses a new failure. */
export function knownForChange(
  { difference: { files }, settingsPath = '' }: Comparison,
  known: Scenario['known'],
): Scenario['known'] {
  const entriesIn = (tree: Tree): readonly Json[] => {
    const file = tree.files.get(settingsPath);
    return listAt(file && documentsOrNone(file)[0]?.value, 'known');
  };
  const [before, after] = [entriesIn(files.before), entriesIn(files.after)];
  const isAdded = (entry: Json | undefined): boolean =>
    entry !== undefined && !before.some((old) => jsonEqual(old, entry));
  return known.filter(({ property }, index) => !HAD_BY_A_BASE.includes(property) || isAdded(after[index]));
}

/** The controllers that the change makes exit at start. What they had made Ready stays so, and shows nothing. */
function crashes(base: Survey, { walk }: Survey): EvidentFault[] {
  const { stopped, looks } = walk.controllers;
  return [...stopped].flatMap(([name, explanation]) => {
    const key = looks.find(({ into }) => parseKey(into).name === name)?.into;
    if (!key || base.walk.controllers.stopped.has(name)) return [];
    return [
      {
        property: 'eventually-ready',
        object: displayKey(key),
        explanation,
        location: walk.inventory.get(key)?.location,
      },
    ];
  });
}

function brokenBuilds(base: Survey, head: Survey, mended: Comparison['mended']): BrokenBuild[] {
  const errorsIn = ({ walk }: Survey): [ObjectKey, string][] =>
    walk.builds.flatMap(({ kustomization, outcome }) =>
      outcome.type === 'failed' ? [[keyOf(kustomization.manifest), outcome.failure.message]] : [],
    );
  const still = new Map(errorsIn(head));
  return [...new Map([...mended, ...errorsIn(base)])].map(([object, error]) => ({
    object,
    error,
    isMended: !still.has(object),
  }));
}
