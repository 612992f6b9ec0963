import { ALL_FLUX_KINDS, createdBy, FLUX_KINDS, fluxKindOf } from '../../model/flux/kinds.js';
import {
  groupKindOf,
  type KubeObject,
  keyOf,
  type ObjectKey,
  objectKey,
  parseKey,
} from '../../model/kubernetes/object.js';
import type { Scenario } from '../../model/world/scenario.js';
import { valueAt } from '../engine/json.js';
import { type Kinds, KUSTOMIZE_CONFIG } from './kinds.js';
import { appliedManifests, remoteManifests } from './scenario-manifests.js';

const HELM_STORAGE_PREFIX = 'sh.helm.release.v1.';

/** Every object that can come to exist in a scenario. A reference to any other is a mistake. */
export class KnownObjects {
  readonly keys = new Set<ObjectKey>();
  /** Kind and name of the objects whose namespace is decided when they are deployed. */
  private readonly inAnyNamespace = new Set<ObjectKey>();
  /** Kinds whose objects may get other names when they are deployed or patched. */
  private readonly underAnyName = new Set<string>();

  constructor(scenario: Scenario, kinds: Kinds) {
    const applied = appliedManifests(scenario).map((manifest) => withNamespace(manifest, kinds));
    const deployed = remoteManifests(scenario);
    const all = [...applied, ...deployed];
    for (const key of all.flatMap((manifest) => [keyOf(manifest), ...createdBy(manifest)])) this.keys.add(key);
    for (const key of scenario.cluster.provides.objects) this.keys.add(key);
    for (const kind of scenario.cluster.provides.kinds) this.underAnyName.add(kind);
    const moved = all.some((manifest) => sets(manifest, ['targetNamespace', 'namespace']));
    const renamed = all.some((manifest) => sets(manifest, ['namePrefix', 'nameSuffix']));
    for (const manifest of deployed) this.addDeployed(manifest, { moved, renamed });
    for (const { action } of scenario.timeline) {
      if (action.type === 'issueToken') this.keys.add(action.secret);
      // The names in a timeline are still as the user wrote them.
      const patched = action.type === 'patch' ? kinds.matching(action.object.split('/')[0] ?? '') : [];
      for (const kind of patched) this.allowAnyCreatedBy(objectKey(kind, '', ''));
    }
  }

  has(key: ObjectKey): boolean {
    const { groupKind, kind, name } = parseKey(key);
    if (this.keys.has(key) || this.inAnyNamespace.has(objectKey(groupKind, '', name))) return true;
    if (groupKind === 'Secret' && name.startsWith(HELM_STORAGE_PREFIX)) return true;
    // Flux and the cluster's profile install CRDs and Namespaces that the scenario does not list.
    return this.underAnyName.has(groupKind) || kind === 'CustomResourceDefinition' || kind === 'Namespace';
  }

  /** The names of what an object creates follow from its own name and spec, which are not known here. */
  private allowAnyCreatedBy(creator: KubeObject | ObjectKey): void {
    const created = ALL_FLUX_KINDS.find(({ kind }) => kind === fluxKindOf(creator)?.creates?.kind);
    if (created) this.underAnyName.add(created.groupKind);
  }

  private addDeployed(manifest: KubeObject, { moved, renamed }: { moved: boolean; renamed: boolean }): void {
    const { name, namespace } = manifest.metadata;
    const anyName = renamed || name.includes('${');
    const anyNamespace = moved || namespace === undefined || namespace.includes('${');
    if (anyName) this.underAnyName.add(groupKindOf(manifest));
    if (anyNamespace) this.inAnyNamespace.add(objectKey(groupKindOf(manifest), '', name));
    if (anyName || anyNamespace) this.allowAnyCreatedBy(manifest);
  }
}

/** Whether a Kustomization, Flux's or kustomize's own, sets one of these fields. */
function sets(manifest: KubeObject, fields: readonly string[]): boolean {
  const settings = manifest.apiVersion.startsWith(KUSTOMIZE_CONFIG) ? manifest : manifest.spec;
  return (
    manifest.kind === FLUX_KINDS.Kustomization.kind && fields.some((field) => valueAt(settings, field) !== undefined)
  );
}

/** As kubectl sends it: in `default` unless it says otherwise, and in no namespace if its kind has none. */
export function withNamespace(manifest: KubeObject, kinds: Kinds): KubeObject {
  const { namespace = 'default', ...metadata } = manifest.metadata;
  const namespaced = kinds.isNamespaced(groupKindOf(manifest));
  return { ...manifest, metadata: namespaced ? { ...metadata, namespace } : metadata };
}
