import { textAt } from '../../../model/flux/kinds/references.js';
import { createdBy, referencedBy } from '../../../model/flux/kinds.js';
import {
  type GroupKind,
  type KubeObject,
  keyOf,
  kindDefinedBy,
  type ObjectKey,
  parseKey,
} from '../../../model/kubernetes/object.js';
import { Kinds } from '../../scenario/kinds.js';
import type { Applied, BuildOutcome, Walk } from '../build/walk.js';
import { isFlux } from '../read/fields.js';
import { manifestsOf } from '../read/manifests.js';
import type { Charts, Look } from './look.js';
import { Tooling } from './tooling.js';

const BUILT_IN_GROUPS = [
  ...[
    'admissionregistration',
    'apiextensions',
    'apiregistration',
    'certificates',
    'coordination',
    'discovery',
    'events',
  ],
  ...['flowcontrol.apiserver', 'networking', 'node', 'rbac.authorization', 'resource', 'scheduling', 'storage'],
].map((name) => `${name}.k8s.io`);

/** The objects of one commit, and the questions about them that decide what to assume. */
export class Survey {
  readonly objects: readonly Applied[];
  readonly manifests: readonly KubeObject[];
  /** The objects, and what their charts were seen to install. */
  readonly all: readonly Applied[];
  /** The files that went into them, as reports name them. */
  readonly filesRead: ReadonlySet<string>;
  /** The sources that deliver this repository. */
  readonly ownSources: readonly KubeObject[];
  readonly releases: readonly Applied[];
  readonly created: ReadonlySet<ObjectKey>;
  readonly definedKinds: ReadonlySet<GroupKind>;
  readonly #kinds: Kinds;
  readonly tooling: Tooling;
  readonly looks: readonly Look[];
  readonly #upstream = new Map<ObjectKey, Set<ObjectKey>>();

  constructor(
    readonly walk: Walk,
    readonly charts: Charts,
  ) {
    this.looks = [...walk.looks, ...charts.looks];
    this.objects = walk.objects;
    const manifests = manifestsOf(this.objects);
    this.manifests = manifests;
    this.ownSources = manifests.filter((manifest) => walk.sources.isThisRepository(manifest, walk.inventory));
    const made = this.looks.flatMap(({ into, makes = [] }) => {
      const location = walk.inventory.get(into)?.location ?? walk.bootstrap.root.location;
      return makes.map((manifest) => ({ manifest, location, by: into }));
    });
    this.all = [...this.objects, ...made];
    const all = manifestsOf(this.all);
    this.filesRead = new Set([
      ...walk.builds.flatMap(({ outcome }) => filesReadFor(outcome)),
      ...this.looks.flatMap(({ files = [] }) => files),
    ]);
    this.#kinds = new Kinds(all);
    this.releases = this.objects.filter(
      ({ manifest }) => isFlux(manifest, 'HelmRelease') && !manifest.spec?.kubeConfig,
    );
    const crds = all.filter(({ kind }) => kind === 'CustomResourceDefinition');
    this.definedKinds = new Set(crds.map(kindDefinedBy));
    this.created = new Set(
      all.flatMap((manifest) => [keyOf(manifest), ...generatedBy(manifest)]).map((key) => this.scoped(key)),
    );
    this.tooling = new Tooling(walk.bootstrap.tree);
  }

  /** The key under which the server would store it. */
  scoped(key: ObjectKey): ObjectKey {
    const { groupKind, kind, name } = parseKey(key);
    const isGlobal = this.isFromOutside(groupKind) ? soundsClusterScoped(kind) : !this.#kinds.isNamespaced(groupKind);
    return isGlobal ? `${groupKind}//${name}` : key;
  }

  /** A custom kind whose definition is neither Flux's nor in the repository. */
  isFromOutside(kind: GroupKind): boolean {
    const { group } = parseKey(kind);
    const isKnown =
      !group.includes('.') || BUILT_IN_GROUPS.includes(group) || /\.(toolkit|extensions)\.fluxcd\.io$/.test(group);
    return !isKnown && !this.definedKinds.has(kind);
  }

  /** What must be applied before the object is reconciled: those above it, their dependencies, and so on. */
  upstreamOf(key: ObjectKey): ReadonlySet<ObjectKey> {
    const found = this.#upstream.get(key) ?? upstreamIn(this.walk, key);
    this.#upstream.set(key, found);
    return found;
  }
}

export function upstreamIn({ inventory }: Walk, key: ObjectKey): Set<ObjectKey> {
  const found = new Set([key]);
  for (const next of found) {
    const object = inventory.get(next);
    if (object?.by) found.add(object.by);
    for (const dependency of object ? referencedBy(object.manifest, 'dependency') : []) found.add(dependency);
  }
  return found;
}

/** The files that a build read, as reports name them. */
export const filesReadFor = (outcome: BuildOutcome): readonly string[] =>
  (outcome.type === 'failed' ? outcome.failure : outcome).files ?? [];

/** Whether a Kustomization impersonates an account of its own namespace, which is taken to have no rights outside it. */
export function isTenant(kustomization: KubeObject): boolean {
  return (
    Boolean(textAt(kustomization, 'spec', 'serviceAccountName')) && kustomization.metadata.namespace !== 'flux-system'
  );
}

/** The scope of a kind from outside is not written anywhere, but such names give it away. */
export function soundsClusterScoped(kind: string): boolean {
  return /^Cluster[A-Z]|[a-z]Class$/.test(kind);
}

/** What controllers create for an object. */
function generatedBy(manifest: KubeObject): ObjectKey[] {
  return manifest.kind === 'Namespace' ? [`ServiceAccount/${manifest.metadata.name}/default`] : createdBy(manifest);
}
