import { displayKey, type KubeObject, keyOf, type ObjectKey } from '../../../model/kubernetes/object.js';
import { groupBy } from '../../engine/collections.js';
import type { BuildOutcome } from '../build/walk.js';
import type { BroughtKind } from './crds.js';
import { REASONS, type Reason } from './objects.js';
import type { Survey } from './survey.js';

export interface Sentence {
  readonly text: string;
  /** It is unlikely to hide a fault. */
  readonly isRoutine?: boolean;
}

const nameOf = (manifest: KubeObject): string => displayKey(keyOf(manifest));

function listing(sentence: string, items: readonly string[]): string[] {
  return items.length > 0 ? [`${sentence}: ${[...new Set(items)].sort().join(', ')}.`] : [];
}

export function describeObjects(assumed: ReadonlyMap<ObjectKey, Reason>): { text: string; reason: Reason }[] {
  return [...groupBy(assumed, ([, reason]) => reason)].flatMap(([reason, entries]) => {
    const names = entries.map(([key]) => displayKey(key));
    return listing(REASONS[reason], names).map((text) => ({ text, reason }));
  });
}

export function describeKinds(kinds: readonly BroughtKind[]): string[] {
  const byRelease = groupBy(kinds, ({ releases }) => releases.map(displayKey).join(' or '));
  return [...byRelease].flatMap(([releases, brought]) =>
    listing(
      releases
        ? `The chart of ${releases} brings the CRDs of these kinds, whose objects are healthy`
        : 'The CRDs of these kinds come from a chart or from outside, and their objects are healthy',
      brought.map(({ kind }) => kind),
    ),
  );
}

/** `isAtStake` tells the objects that the verdict is about: all of them, or those that a change touches. */
export function describeRepository(
  { walk, charts, manifests, ownSources }: Survey,
  isAtStake: (key: ObjectKey) => boolean,
): Sentence[] {
  const { isSynthetic, root, source } = walk.bootstrap;
  const routine = (text: string): Sentence => ({ text, isRoutine: true });
  const about = (keys: readonly ObjectKey[], sentence: string): Sentence[] => [
    ...listing(sentence, keys.filter(isAtStake).map(displayKey)).map((text) => ({ text })),
    ...listing(sentence, keys.filter((key) => !isAtStake(key)).map(displayKey)).map(routine),
  ];
  const withOutcome = (type: BuildOutcome['type'], sentence: string): Sentence[] =>
    about(
      walk.builds.flatMap(({ kustomization, outcome }) =>
        outcome.type === type ? [keyOf(kustomization.manifest)] : [],
      ),
      sentence,
    );
  const isOwn = (one: KubeObject): boolean => walk.sources.deliversWorkingTree(one, walk.inventory);
  const bootstrap = `Flux is bootstrapped with ${nameOf(root.manifest)}, which applies ${root.manifest.spec?.path}`;
  return [
    ...(isSynthetic ? [routine(`${bootstrap} from ${nameOf(source.manifest)}.`)] : []),
    ...listing('These sources deliver the working tree', ownSources.filter(isOwn).map(nameOf)).map(routine),
    ...listing('These sources are mapped or fetched', ownSources.filter((one) => !isOwn(one)).map(nameOf)).map(routine),
    ...charts.assumptions.flatMap(({ sentence, releases }) => about(releases, sentence)),
    ...(manifests.some(({ sops }) => sops) ? [routine('Values encrypted with SOPS decrypt.')] : []),
    ...withOutcome('elsewhere', 'These read other repositories, which exist and apply cleanly'),
    ...withOutcome('other-cluster', 'These build, and apply cleanly to the other cluster that their kubeConfig names'),
  ];
}

/** `carriers` are the objects through which a change reaches the cluster. */
export function describeSuspended({ walk }: Survey, carriers: readonly ObjectKey[]): Sentence[] {
  const suspended = carriers.filter((key) => walk.inventory.get(key)?.manifest.spec?.suspend === true);
  const sentence = 'These stay suspended, so the change below them is neither applied nor checked';
  return listing(sentence, suspended.map(displayKey)).map((text) => ({ text }));
}
