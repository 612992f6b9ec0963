import { fluxKindOf } from '../../../model/flux/kinds.js';
import { displayKey, keyOf, type ObjectKey } from '../../../model/kubernetes/object.js';
import { groupBy } from '../../engine/collections.js';
import { gapsOf, MAX_ROUNDS, type Outcome } from '../build/walk.js';
import type { BroughtKind } from './crds.js';
import { REASONS, type Reason } from './objects.js';
import type { Survey } from './survey.js';

function listing(sentence: string, items: readonly string[]): string[] {
  return items.length > 0 ? [`${sentence}: ${[...new Set(items)].sort().join(', ')}.`] : [];
}

export function describeObjects(assumed: ReadonlyMap<ObjectKey, Reason>): string[] {
  return Object.entries(REASONS).flatMap(([reason, sentence]) =>
    listing(
      sentence,
      [...assumed].filter(([, why]) => why === reason).map(([key]) => displayKey(key)),
    ),
  );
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

export function describeRepository({ walk, releases, objects }: Survey): string[] {
  const { isSynthetic, root, source } = walk.bootstrap;
  const withOutcome = (type: Outcome['type']): string[] =>
    walk.builds
      .filter(({ outcome }) => outcome.type === type)
      .map(({ kustomization }) => displayKey(keyOf(kustomization.manifest)));
  const bootstrap = `Flux is bootstrapped with ${displayKey(keyOf(root.manifest))}, which applies ${root.manifest.spec?.path}`;
  const ours = objects.filter(({ manifest }) => walk.sources.isThisRepository(manifest, walk.inventory));
  return [
    ...(isSynthetic ? [`${bootstrap} from ${displayKey(keyOf(source.manifest))}.`] : []),
    ...listing(
      'These sources deliver the working tree',
      ours.map(({ manifest }) => displayKey(keyOf(manifest))),
    ),
    ...(releases.length > 0
      ? ['Charts are opaque: they exist, their values are valid, and what they install is healthy.']
      : []),
    ...(objects.some(({ manifest }) => manifest.sops) ? ['Values encrypted with SOPS decrypt.'] : []),
    ...listing('These read other repositories, which exist and apply cleanly', withOutcome('elsewhere')),
    ...listing(
      'These build, and apply cleanly to the other cluster that their kubeConfig names',
      withOutcome('other-cluster'),
    ),
  ];
}

/** What could not be built, and why. */
export function describeUnchecked({ walk }: Survey): string[] {
  const patterns = walk.objects.filter(({ manifest }) => fluxKindOf(manifest)?.creates && manifest.spec?.pathPattern);
  return [
    ...walk.builds.flatMap(({ kustomization, outcome }) =>
      gapsOf(outcome).map(
        (gap) =>
          `${displayKey(keyOf(kustomization.manifest))} was not built${outcome.type === 'built' ? ' in full' : ''}: ${gap}.`,
      ),
    ),
    ...(walk.isCutShort ? [`The Kustomizations still built something new after ${MAX_ROUNDS} rounds.`] : []),
    ...patterns.map(
      ({ manifest }) => `${displayKey(keyOf(manifest))} was not built: spec.pathPattern is not modelled.`,
    ),
  ];
}
