import { textAt } from '../../../model/flux/kinds/references.js';
import { fluxKindOf } from '../../../model/flux/kinds.js';
import { type KubeObject, keyOf, type ObjectKey, parseKey } from '../../../model/kubernetes/object.js';
import { gapsOf, type KustomizationBuild } from '../build/walk.js';
import { sourceOf } from '../read/fields.js';
import { isTenant, type Survey } from './survey.js';

/** Something that applies objects to this cluster which can't be seen. */
export interface Unseen {
  readonly key: ObjectKey;
  /** It was not built in full, as against being another repository, which is taken to apply cleanly. */
  readonly isGap: boolean;
  /** Its name, its path and its addresses: all that hints at what it holds. */
  readonly hints: string;
  /** Whether it could be what creates an object that `holder` needs. */
  mayMake(key: ObjectKey, holder?: KubeObject): boolean;
}

export function unseenIn(survey: Survey): Unseen[] {
  const { walk, manifests, looks } = survey;
  const builds = walk.builds.filter(
    ({ kustomization, outcome }) =>
      !kustomization.manifest.spec?.kubeConfig &&
      (outcome.type === 'elsewhere' || gapsOf(outcome).length > 0) &&
      !(outcome.type === 'built' && outcome.hasAllObjects),
  );
  const templates = manifests.filter((manifest) => manifest.spec?.pathPattern);
  const releases = new Set(survey.releases.map(({ manifest }) => keyOf(manifest)));
  return [
    ...builds.map((build) => unseenBuild(survey, build)),
    ...templates.map((manifest): Unseen => {
      const mayMake = (key: ObjectKey): boolean => parseKey(key).kind === fluxKindOf(manifest)?.creates?.kind;
      return { key: keyOf(manifest), isGap: false, hints: '', mayMake };
    }),
    ...looks.flatMap(({ into, gaps = [], mayMake }) =>
      mayMake && !releases.has(into) ? [{ key: into, isGap: gaps.length > 0, hints: into, mayMake }] : [],
    ),
  ];
}

function unseenBuild(survey: Survey, { kustomization: { manifest }, outcome }: KustomizationBuild): Unseen {
  const own = keyOf(manifest);
  const gaps = gapsOf(outcome);
  const path = textAt(manifest, 'spec', 'path') ?? '';
  const url = textAt(survey.walk.inventory.get(sourceOf(manifest))?.manifest, 'spec', 'url') ?? '';
  const isGap = gaps.length > 0;
  const holdsOnlyCrds = !isGap && /\bcrds?\b/i.test(`${manifest.metadata.name} ${path} ${url}`);
  const mayMake = (key: ObjectKey, holder?: KubeObject): boolean => {
    const { kind, namespace, name } = parseKey(key);
    if (isGap) return true;
    if (kind === 'CustomResourceDefinition') return !isTenant(manifest);
    if (holdsOnlyCrds || (holder && own === keyOf(holder) && !holder.spec?.healthChecks)) return false;
    const confinedTo =
      textAt(manifest, 'spec', 'targetNamespace') ?? (isTenant(manifest) ? manifest.metadata.namespace : undefined);
    if (confinedTo && confinedTo !== (kind === 'Namespace' ? name : namespace || confinedTo)) return false;
    // A mistyped source or dependency must not pass because some unrelated repository is in use.
    return !fluxKindOf(key) || (holder !== undefined && survey.upstreamOf(keyOf(holder)).has(own));
  };
  const addresses = gaps.flatMap((gap) => /\S+(?= from the network)/.exec(gap) ?? []);
  return { key: own, isGap, hints: [manifest.metadata.name, path, ...(isGap ? addresses : [url])].join(' '), mayMake };
}
