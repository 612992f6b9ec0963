import { textAt } from '../../../model/flux/kinds/references.js';
import {
  type GroupKind,
  groupKindOf,
  type KubeObject,
  keyOf,
  type ObjectKey,
  parseKey,
} from '../../../model/kubernetes/object.js';
import { openCrd } from '../../../model/kubernetes/open-crd.js';
import { groupBy } from '../../engine/collections.js';
import { type Applied, gapsOf } from '../build/walk.js';
import { sourceOf } from '../read/fields.js';
import { isTenant, type Survey, soundsClusterScoped } from './survey.js';

/** Clouds and distributions install these, and a network plugin runs before Flux can. */
const PLATFORM_GROUP =
  /(^|\.)(gke\.io|google\.com|k8s\.aws|amazonaws\.com|azure\.com|openshift\.io|cattle\.io|cilium\.io|projectcalico\.org|talos\.dev|controlplane\.io)$/;
const CHART_SUFFIX = /(-(operator|controller|crds?|helm|chart|base|core))+$/;

export interface BroughtKind {
  readonly kind: GroupKind;
  /** The releases of which one must be installed first. Empty if the kind is simply there. */
  readonly releases: readonly ObjectKey[];
  readonly crd: KubeObject;
}

/** Where the definition of each kind from outside is taken to come from. */
export function assumeCrds(survey: Survey): BroughtKind[] {
  const byKind = [...groupBy(survey.objects, ({ manifest }) => groupKindOf(manifest))];
  return byKind
    .filter(([kind]) => survey.isFromOutside(kind))
    .map(([kind, instances]) => ({
      kind,
      releases: bringersOf(survey, kind, instances).map(({ manifest }) => keyOf(manifest)),
      crd: standInCrd(kind, instances),
    }));
}

function bringersOf(survey: Survey, kind: GroupKind, instances: readonly Applied[]): readonly Applied[] {
  const { group } = parseKey(kind);
  if (PLATFORM_GROUP.test(group)) return [];
  const appliers = instances.flatMap(({ by }) => by ?? []);
  // Whether it can be installed without waiting for a Kustomization that applies the kind.
  const isFree = ({ manifest }: Applied): boolean =>
    !appliers.some((one) => survey.upstreamOf(keyOf(manifest)).has(one));
  const project = group.split('.').at(-2) ?? group;
  const namesakes = survey.releases.filter((release) => chartOf(survey, release).replace(CHART_SUFFIX, '') === project);
  const isUnseen = survey.unseen.some(({ kustomization, outcome }) => {
    if (gapsOf(outcome).length > 0) return true;
    const key = keyOf(kustomization.manifest);
    const isLikely = key.includes('crd') || appliers.some((one) => survey.upstreamOf(one).has(key));
    return isFree(kustomization) && !isTenant(kustomization.manifest) && (namesakes.length === 0 || isLikely);
  });
  const { installers } = survey.tooling;
  if (isUnseen || (namesakes.length > 0 ? installers.includes(project) : installers !== '')) return [];
  if (namesakes.length > 0) {
    // A chart that is named after the kind's project brings it, and so may one that only holds CRDs.
    const isRelated = (release: Applied): boolean =>
      /crd/.test(`${release.manifest.metadata.name} ${chartOf(survey, release)}`);
    return survey.releases.filter((release) => namesakes.includes(release) || isRelated(release));
  }
  // Any chart may bring it. That only matters if every release has to wait for a resource of the kind.
  const isAppliedTogether = survey.releases.some(({ by }) => by !== undefined && appliers.includes(by));
  return isAppliedTogether && !survey.releases.some(isFree) ? survey.releases : [];
}

function chartOf({ walk }: Survey, { manifest }: Applied): string {
  const source = walk.inventory.get(sourceOf(manifest))?.manifest;
  const path =
    textAt(manifest, 'spec', 'chart', 'spec', 'chart') ??
    textAt(source, 'spec', 'url') ??
    textAt(source, 'spec', 'chart');
  return path?.split('/').filter(Boolean).at(-1) ?? manifest.metadata.name;
}

function standInCrd(groupKind: GroupKind, instances: readonly Applied[]): KubeObject {
  const { kind, group } = parseKey(groupKind);
  const plural = kind
    .toLowerCase()
    .replace(/([^aeiou])y$/, '$1ie')
    .replace(/(s|x|ch)$/, '$1e')
    .concat('s');
  const versions = [...new Set(instances.map(({ manifest }) => manifest.apiVersion.split('/')[1] ?? 'v1'))];
  const isGlobal = soundsClusterScoped(kind) || instances.some(({ manifest }) => !manifest.metadata.namespace);
  return openCrd(group, { kind, plural }, isGlobal ? 'Cluster' : 'Namespaced', versions);
}
