import { fluxKindsBeside } from '../../model/flux/kinds.js';
import { BUILTIN_RESOURCES } from '../../model/kubernetes/builtin/catalog.js';
import {
  type GroupKind,
  groupKindOf,
  type KubeObject,
  kindDefinedBy,
  parseKey,
  qualified,
} from '../../model/kubernetes/object.js';

/** The group of kustomize's own files, which are no objects and need no name. */
export const KUSTOMIZE_CONFIG = 'kustomize.config.k8s.io';

/** The kinds that a scenario can name: its own, Flux's and Kubernetes'. */
export class Kinds {
  private readonly all = new Set<GroupKind>();
  private readonly clusterScoped = new Set<GroupKind>();

  constructor(
    manifests: readonly KubeObject[],
    further: readonly GroupKind[] = [],
    clusterScoped: readonly GroupKind[] = [],
  ) {
    for (const { kind, group, namespaced } of BUILTIN_RESOURCES) this.add(qualified(kind, group), namespaced);
    for (const kind of further) this.add(kind, !clusterScoped.includes(kind));
    for (const manifest of manifests) {
      if (!manifest.apiVersion.startsWith(`${KUSTOMIZE_CONFIG}/`)) this.all.add(groupKindOf(manifest));
      if (manifest.kind === 'CustomResourceDefinition')
        this.add(kindDefinedBy(manifest), manifest.spec?.scope !== 'Cluster');
    }
    for (const { groupKind } of fluxKindsBeside([...this.all].map((each) => parseKey(each).kind)))
      this.all.add(groupKind);
  }

  private add(kind: GroupKind, namespaced: boolean): void {
    this.all.add(kind);
    if (!namespaced) this.clusterScoped.add(kind);
  }

  /** What `Kind` or `Kind.group` may mean. */
  matching(name: string): GroupKind[] {
    return [...this.all].filter((kind) => kind === name || parseKey(kind).kind === name);
  }

  names(): string[] {
    return [...this.all].flatMap((kind) => [parseKey(kind).kind, kind]);
  }

  isNamespaced(kind: GroupKind): boolean {
    return !this.clusterScoped.has(kind);
  }
}
