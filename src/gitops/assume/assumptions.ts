import { fluxKindOf } from '../../../model/flux/kinds.js';
import { displayKey, type KubeObject, keyOf, type ObjectKey } from '../../../model/kubernetes/object.js';
import { groupBy } from '../../engine/collections.js';
import { type BuildOutcome, gapsOf, MAX_ROUNDS } from '../build/walk.js';
import type { BroughtKind } from './crds.js';
import { REASONS, type Reason } from './objects.js';
import type { Survey } from './survey.js';

const nameOf = (manifest: KubeObject): string => displayKey(keyOf(manifest));

function listing(sentence: string, items: readonly string[]): string[] {
  return items.length > 0 ? [`${sentence}: ${[...new Set(items)].sort().join(', ')}.`] : [];
}

export function describeObjects(assumed: ReadonlyMap<ObjectKey, Reason>): string[] {
  const withReason = (reason: string): string[] => [...assumed.keys()].filter((key) => assumed.get(key) === reason);
  return Object.entries(REASONS).flatMap(([reason, sentence]) => listing(sentence, withReason(reason).map(displayKey)));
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

export function describeRepository({ walk, releases, manifests, ownSources }: Survey): string[] {
  const { isSynthetic, root, source } = walk.bootstrap;
  const withOutcome = (type: BuildOutcome['type']): string[] =>
    walk.builds
      .filter(({ outcome }) => outcome.type === type)
      .map(({ kustomization }) => nameOf(kustomization.manifest));
  const bootstrap = `Flux is bootstrapped with ${nameOf(root.manifest)}, which applies ${root.manifest.spec?.path}`;

  return [
    ...(isSynthetic ? [`${bootstrap} from ${nameOf(source.manifest)}.`] : []),
    ...listing('These sources deliver the working tree', ownSources.map(nameOf)),
    ...(releases.length > 0
      ? ['Charts are opaque: they exist, their values are valid, and what they install is healthy.']
      : []),
    ...(manifests.some(({ sops }) => sops) ? ['Values encrypted with SOPS decrypt.'] : []),
    ...listing('These read other repositories, which exist and apply cleanly', withOutcome('elsewhere')),
    ...listing(
      'These build, and apply cleanly to the other cluster that their kubeConfig names',
      withOutcome('other-cluster'),
    ),
  ];
}

/** What could not be built, and why. */
export function describeUnchecked({ walk, manifests }: Survey): string[] {
  const patterns = manifests.filter((manifest) => fluxKindOf(manifest)?.creates && manifest.spec?.pathPattern);
  return [
    ...walk.builds.flatMap(({ kustomization, outcome }) => {
      const extent = outcome.type === 'built' ? ' in full' : '';
      return gapsOf(outcome).map((gap) => `${nameOf(kustomization.manifest)} was not built${extent}: ${gap}.`);
    }),
    ...(walk.isCutShort ? [`The Kustomizations still built something new after ${MAX_ROUNDS} rounds.`] : []),
    ...patterns.map((manifest) => `${nameOf(manifest)} was not built: spec.pathPattern is not modelled.`),
  ];
}
