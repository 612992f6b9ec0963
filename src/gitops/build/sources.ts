import { refer, textAt } from '../../../model/flux/kinds/references.js';
import { createdBy, fluxKindOf } from '../../../model/flux/kinds.js';
import { aliasOf } from '../../../model/flux/source/copy.js';
import { type KubeObject, keyOf, type ObjectKey } from '../../../model/kubernetes/object.js';
import { hostOf, pathOf } from '../../../model/remotes/address.js';
import { memoize } from '../../engine/collections.js';
import { isJsonObject, type Json, jsonEqual } from '../../engine/json.js';
import type { Outside } from '../fetch/outside.js';
import { BuildFailure, Unbuildable } from '../read/build-errors.js';
import { appliedFolderOf, isFlux, listAt, sourceOf } from '../read/fields.js';
import { type Located, manifestsOf } from '../read/manifests.js';
import { artifactTreeOf } from '../read/source-ignore.js';
import type { Tree } from '../read/tree.js';
import type { Bootstrap } from './bootstrap.js';
import { copiesOf, generateArtifact } from './generate-artifact.js';

/** `elsewhere`: another repository. `absent`: a source that nothing creates. */
export type Delivery = Tree | 'elsewhere' | 'absent' | BuildFailure | Unbuildable;
export type Inventory = ReadonlyMap<ObjectKey, Located>;

const MAIN_BRANCHES = ['main', 'master', 'refs/heads/main', 'refs/heads/master'];

export const urlOf = (source: KubeObject): string => fluxKindOf(source)?.address?.(source) ?? '';

/** An ArtifactGenerator makes artifacts by copying files from other sources. */
export const isGenerator = (object: KubeObject): boolean => isFlux(object, 'ArtifactGenerator');

export const isGenerated = (source: ObjectKey): boolean => fluxKindOf(source)?.kind === 'ExternalArtifact';

/** Tells which sources are this repository, and what each delivers of one commit. */
export class Sources {
  readonly #trees = new Map<string, Delivery>();
  #count = 0;
  readonly #numberOf = memoize((_: Tree) => this.#count++);

  constructor(
    private readonly bootstrap: Bootstrap,
    private readonly origin: string | undefined,
    readonly outside?: Outside,
  ) {}

  /** Whether its files can be seen: it is this repository, or it is mapped or fetched. */
  isThisRepository(source: KubeObject, inventory: Inventory): boolean {
    if (this.deliversWorkingTree(source, inventory)) return true;
    // The model of a registry serves a chart by itself.
    const isChartOf = ({ manifest }: Located): boolean =>
      Boolean(manifest.spec?.chartRef) && sourceOf(manifest) === keyOf(source);
    return this.outside?.contentOf(source, false) !== undefined && ![...inventory.values()].some(isChartOf);
  }

  deliversWorkingTree(source: KubeObject, inventory: Inventory): boolean {
    if (this.outside?.isMapped(source)) return false;
    const { isSynthetic, source: own } = this.bootstrap;
    if (keyOf(source) === keyOf(own.manifest)) return true;
    if (!isFlux(source, 'GitRepository') && !isFlux(source, 'OCIRepository')) return false;
    const known = (inventory.get(keyOf(own.manifest)) ?? own).manifest;
    const hasAddress = [urlOf(known), this.origin].some((url) => url && isSameAddress(url, urlOf(source)));
    if (hasAddress && jsonEqual(source.spec?.ref, known.spec?.ref)) return true;
    if (!isSynthetic) return hasAddress && followsMain(source) && followsMain(known);
    return followsMain(source) && (hasAddress || this.#isAskedForOurFolders(source, inventory));
  }

  /** The working tree is what a source of this repository gets, whatever tag or commit it asks for. */
  unpinned(manifest: KubeObject, inventory: Inventory): KubeObject {
    const { ref, ...spec } = manifest.spec ?? {};
    const isPinned = isJsonObject(ref) && Object.keys(ref).some((field) => field !== 'branch');
    return isPinned && this.isThisRepository(manifest, inventory) ? { ...manifest, spec } : manifest;
  }

  #isAskedForOurFolders(source: KubeObject, inventory: Inventory): boolean {
    const readersOf = (one: KubeObject): KubeObject[] =>
      manifestsOf([...inventory.values()]).filter(
        (manifest) => isFlux(manifest, 'Kustomization') && sourceOf(manifest) === keyOf(one),
      );
    // If the repository already reads itself through the bootstrap's source, a second source is another repository.
    if (readersOf(this.bootstrap.source.manifest).length > 1) return false;
    return readersOf(source).some((manifest) => {
      const path = appliedFolderOf(manifest);
      return path !== '.' && this.bootstrap.tree.isFolder(path);
    });
  }

  deliveryOf(key: ObjectKey, inventory: Inventory, visiting: readonly ObjectKey[] = []): Delivery {
    if (isGenerated(key)) return this.#generated(key, inventory, visiting);
    const source = inventory.get(key)?.manifest;
    if (!source) return 'absent';
    const { outside } = this;
    const isOwn = this.deliversWorkingTree(source, inventory);
    const content = isOwn ? this.bootstrap.tree : outside?.contentOf(source, true);
    if (!content) return 'elsewhere';
    if (listAt(source, 'spec', 'include').length > 0)
      return new Unbuildable("its source's spec.include is not modelled");
    const settings = [source.spec?.ignore, source.spec?.sparseCheckout, source.spec?.recurseSubmodules];
    return this.#once([this.#numberOf(content), ...settings], () => {
      const artifact = artifactTreeOf(content, source);
      return outside?.withRemoteBases(artifact) ?? artifact;
    });
  }

  #generated(key: ObjectKey, inventory: Inventory, visiting: readonly ObjectKey[]): Delivery {
    const generator = [...inventory.values()].find(
      ({ manifest }) => isGenerator(manifest) && createdBy(manifest).includes(key),
    );
    if (!generator || visiting.includes(key)) return inventory.has(key) ? 'elsewhere' : 'absent';
    const { manifest, location } = generator;
    const artifact = listAt(manifest, 'spec', 'artifacts')[createdBy(manifest).indexOf(key)] ?? null;
    const used = copiesOf(artifact).map(aliasOf);
    const inputs = listAt(manifest, 'spec', 'sources')
      .filter((reference) => used.includes(textAt(reference, 'alias') ?? ''))
      .map((reference) => ({
        alias: textAt(reference, 'alias') ?? '',
        delivery: this.deliveryOf(refer('source', manifest, reference)[0]?.key ?? '//', inventory, [...visiting, key]),
      }));
    const trees = new Map<string, Tree>();
    for (const { alias, delivery } of inputs) {
      if (typeof delivery === 'string' || delivery instanceof Error) return delivery;
      trees.set(alias, delivery);
    }
    return this.#once([artifact, ...[...trees.values()].map(this.#numberOf)], () =>
      generateArtifact(artifact, trees, location),
    );
  }

  #once(settings: readonly (Json | undefined)[], make: () => Tree): Delivery {
    const key = JSON.stringify(settings);
    try {
      if (!this.#trees.has(key)) this.#trees.set(key, make());
    } catch (error) {
      if (!(error instanceof BuildFailure || error instanceof Unbuildable)) throw error;
      this.#trees.set(key, error);
    }
    return this.#trees.get(key) ?? 'elsewhere';
  }
}

function isSameAddress(a: string, b: string): boolean {
  return hostOf(a) === hostOf(b) && pathOf(a).toLowerCase() === pathOf(b).toLowerCase();
}

function followsMain({ spec }: KubeObject): boolean {
  if (['semver', 'commit', 'digest'].some((pin) => textAt(spec, 'ref', pin))) return false;
  const name = textAt(spec, 'ref', 'name') ?? textAt(spec, 'ref', 'tag') ?? textAt(spec, 'ref', 'branch');
  return name === undefined || name === 'latest' || MAIN_BRANCHES.includes(name);
}
