import { textAt } from '../../../model/flux/kinds/references.js';
import type { PostBuild } from '../../../model/flux/kustomize/spec.js';
import { substitute, type Variables, variablesOf } from '../../../model/flux/kustomize/substitute.js';
import { copiedFrom, isDisabled, isResourceSet } from '../../../model/flux/operator/kinds.js';
import { NEWEST } from '../../../model/flux/releases.js';
import { type KubeObject, keyOf, type ObjectKey, objectKey } from '../../../model/kubernetes/object.js';
import { memoize } from '../../engine/collections.js';
import { isJsonObject, valueAt } from '../../engine/json.js';
import type { Look } from '../assume/look.js';
import type { Outside } from '../fetch/outside.js';
import { instanceIn } from '../operator/flux-instance.js';
import { providersOf } from '../operator/inputs.js';
import { expand } from '../operator/resource-set.js';
import { BuildFailure, Unbuildable } from '../read/build-errors.js';
import { appliedFolderOf, isFlux, listAt, sourceOf } from '../read/fields.js';
import { type Located, manifestsOf } from '../read/manifests.js';
import type { Tree } from '../read/tree.js';
import type { Bootstrap } from './bootstrap.js';
import type { Building, Built } from './build.js';
import { type Controllers, controllersIn } from './controllers.js';
import { refusesRemoteBases, releaseOf } from './installation.js';
import { isStandIn } from './secrets.js';
import { type Inventory, Sources } from './sources.js';

export const MAX_ROUNDS = 1000;

export interface Applied extends Located {
  /** The Kustomization that applies it. Absent for what the bootstrap applies. */
  readonly by?: ObjectKey;
  /** Its path, or the template that made it, holds a variable whose value can't be seen. */
  readonly hasGuessedPath?: boolean;
}

export type BuildOutcome =
  | ({ readonly type: 'built' } & Built)
  | { readonly type: 'failed'; readonly failure: BuildFailure }
  | { readonly type: 'unbuildable'; readonly reason: string; readonly files?: readonly string[] }
  | { readonly type: 'elsewhere' | 'absent' | 'other-cluster'; readonly files?: readonly string[] };

/** A ResourceSet counts as a Kustomization here: its build is what its templates expand to. */
export interface KustomizationBuild {
  readonly kustomization: Applied;
  readonly outcome: BuildOutcome;
}

/** Why the build lacks objects that Flux would have. */
export function gapsOf(outcome: BuildOutcome): readonly string[] {
  if (outcome.type === 'unbuildable') return [outcome.reason];
  return outcome.type === 'built' ? outcome.gaps : [];
}

/** Follows Kustomizations down from the bootstrap, through one commit. */
export class Walk {
  readonly sources: Sources;
  /** Every object that some Kustomization would apply if nothing were in its way, with variables substituted. */
  objects: readonly Applied[] = [];
  inventory: ReadonlyMap<ObjectKey, Applied> = new Map();
  builds: readonly KustomizationBuild[] = [];
  /** The objects still changed in the last round. */
  isCutShort = false;
  controllers: Controllers = { stopped: new Map(), absentKinds: [], looks: [] };
  /** The release of Flux, as far as the objects so far show it. */
  #release = NEWEST.flux;
  /** Once seen it stays, as the build that shows the flag may be one that the flag fails. */
  #refusesRemoteBases = false;
  readonly #outcomesOf = memoize((_: Tree) => new Map<string, Promise<BuildOutcome>>());
  readonly #expansions = new Map<string, BuildOutcome>();
  readonly #substitutionsOf = memoize((_: BuildOutcome) => new Map<string, Applied[]>());

  constructor(
    readonly bootstrap: Bootstrap,
    private readonly builder: Building,
    origin: string | undefined,
    outside?: Outside,
  ) {
    this.sources = new Sources(bootstrap, origin, outside);
  }

  /**
   * A source or a variable may come from any other Kustomization, so this goes round until nothing changes.
   * `flux` is the release that the user names.
   */
  async run(flux?: string): Promise<this> {
    const start = [this.bootstrap.source, this.bootstrap.root];
    let objects: readonly Applied[] = start;
    for (let round = 0; round < MAX_ROUNDS && !isSame(objects, this.objects); round++) {
      this.objects = objects;
      this.inventory = new Map(objects.map((object) => [keyOf(object.manifest), object]));
      this.#release = flux ?? releaseOf(manifestsOf(objects), this.bootstrap.header).flux;
      this.#refusesRemoteBases ||= refusesRemoteBases(manifestsOf(objects));
      this.builds = await this.buildAll(this.#kustomizations());
      const applied = this.builds.flatMap((build) => this.#appliedBy(build));
      objects = [...start, ...applied, ...(instanceIn(applied)?.deployments ?? [])];
    }
    this.isCutShort = !isSame(objects, this.objects);
    this.controllers = controllersIn(this.objects, this.bootstrap.header, flux);
    return this;
  }

  /** What is not known of Flux's own installation. */
  get looks(): Look[] {
    const instance = instanceIn(this.objects);
    if (!instance) return [...this.controllers.looks];
    const { written, sync, gaps } = instance;
    const path = sync && appliedFolderOf(sync.root.manifest);
    const isFollowed =
      !sync || this.builds.some(({ kustomization }) => appliedFolderOf(kustomization.manifest) === path);
    const elsewhere = isFollowed ? [] : [`it syncs the folder ${path}, which is not the one that is checked`];
    return [...this.controllers.looks, { into: keyOf(written.manifest), gaps: [...gaps, ...elsewhere] }];
  }

  /** The root's own manifest, as its overlay patches it, replaces the one that started it. */
  #kustomizations(): Applied[] {
    const all = this.objects.filter(({ manifest }) => isFlux(manifest, 'Kustomization') || isResourceSet(manifest));
    const current = all.filter((one) => one.by !== undefined || this.inventory.get(keyOf(one.manifest)) === one);
    return [...new Map(current.map((one) => [identityOf(one.manifest), one])).values()];
  }

  async buildAll(
    kustomizations: readonly Applied[],
    inventory: Inventory = this.inventory,
  ): Promise<KustomizationBuild[]> {
    // All are awaited, so that no kustomize outlives an error, and the error is the same every time.
    const builds = kustomizations.map(async (one) => ({
      kustomization: one,
      outcome: await this.#build(one, inventory),
    }));
    const failed = (await Promise.allSettled(builds)).find((result) => result.status === 'rejected');
    if (failed) throw failed.reason;
    return Promise.all(builds);
  }

  async #build(kustomization: Applied, inventory: Inventory): Promise<BuildOutcome> {
    const { manifest } = kustomization;
    if (isResourceSet(manifest)) return this.#expand(kustomization, inventory);
    const tree = this.sources.deliveryOf(sourceOf(manifest), inventory);
    if (tree instanceof Unbuildable) return { type: 'unbuildable', reason: tree.message };
    if (tree instanceof BuildFailure) return { type: 'absent' };
    if (typeof tree === 'string') return { type: tree };
    const ofTree = this.#outcomesOf(tree);
    const outcome = ofTree.get(identityOf(manifest)) ?? this.#buildIn(tree, kustomization);
    ofTree.set(identityOf(manifest), outcome);
    return this.#refusesRemoteBases ? withoutRemoteBases(await outcome) : outcome;
  }

  async #buildIn(tree: Tree, kustomization: Applied): Promise<BuildOutcome> {
    try {
      const built = await this.builder.build(tree, kustomization, this.#release);
      return kustomization.manifest.spec?.kubeConfig
        ? { type: 'other-cluster', files: built.files }
        : { type: 'built', ...built };
    } catch (error) {
      return outcomeOf(error, kustomization.hasGuessedPath && 'its path holds a variable that cannot be seen');
    }
  }

  #expand({ manifest, location, hasGuessedPath }: Applied, inventory: Inventory): BuildOutcome {
    const providers = providersOf(manifest, inventory);
    const files = [location, ...providers.map((provider) => provider.location)].map(({ file }) => file);
    const attempt = (): BuildOutcome => {
      try {
        const { manifests, gaps } = isDisabled(manifest)
          ? { manifests: [], gaps: [] }
          : expand(manifest, manifestsOf(providers));
        const objects = this.builder.masked(manifests.map((made) => ({ manifest: made, location })));
        return { type: 'built', objects, gaps, files };
      } catch (error) {
        if (error instanceof BuildFailure || error instanceof Unbuildable) error.files = files;
        return outcomeOf(error, hasGuessedPath && 'it holds a variable that cannot be seen');
      }
    };
    const key = JSON.stringify([manifest, manifestsOf(providers)]);
    const outcome = this.#expansions.get(key) ?? attempt();
    this.#expansions.set(key, outcome);
    return outcome;
  }

  /** A source of variables that no manifest creates is there, with content that can't be seen. */
  variablesFor(owner: KubeObject): Variables {
    const sources = listAt(owner, 'spec', 'postBuild', 'substituteFrom').flatMap((reference) => {
      const [kind = '', name = ''] = [textAt(reference, 'kind'), textAt(reference, 'name')];
      const found = this.inventory.get(objectKey(kind, owner.metadata.namespace, name))?.manifest;
      const unseen = { apiVersion: 'v1', kind, metadata: { name } };
      const original = found && this.inventory.get(copiedFrom(found) ?? '//')?.manifest;
      return original ?? found ?? (valueAt(reference, 'optional') === true ? [] : unseen);
    });
    const postBuild = owner.spec?.postBuild;
    return variablesOf(isJsonObject(postBuild) ? (postBuild as PostBuild) : {}, sources);
  }

  #appliedBy({ kustomization, outcome }: KustomizationBuild): Applied[] {
    const { manifest: owner } = kustomization;
    if (outcome.type !== 'built') return [];
    const variables = this.variablesFor(owner);
    const isGuessing = variables.open || [...variables.values.values()].some(isStandIn);
    const key = JSON.stringify([variables.open, ...variables.values]);
    const ofOutcome = this.#substitutionsOf(outcome);
    const applied =
      ofOutcome.get(key) ??
      outcome.objects.map(({ manifest, location }): Applied => {
        const result = substitute(manifest, variables);
        const paths = isResourceSet(manifest)
          ? manifest.spec
          : [manifest.spec?.path, manifest.spec?.components, manifest.spec?.chart];
        const isInherited = isResourceSet(owner) && kustomization.hasGuessedPath;
        const hasGuessedPath = isInherited || (isGuessing && JSON.stringify(paths ?? '').includes('${'));
        return {
          manifest: ('manifest' in result && result.manifest) || manifest,
          location,
          by: keyOf(owner),
          hasGuessedPath,
        };
      });
    ofOutcome.set(key, applied);
    return applied;
  }
}

/** Source: kustomize-controller v1.9.4 `build`, whose file system then has no place for a clone. */
function withoutRemoteBases(outcome: BuildOutcome): BuildOutcome {
  if (outcome.type !== 'built' || !outcome.remoteBase) return outcome;
  const message = `kustomize build failed: ${outcome.remoteBase} is a remote base, and the controller runs with --no-remote-bases`;
  return { type: 'failed', failure: Object.assign(new BuildFailure(message), { files: outcome.files }) };
}

/** `doubt` says why a failure may not be Flux's. */
function outcomeOf(error: unknown, doubt: string | false | undefined): BuildOutcome {
  if (error instanceof Unbuildable) return { type: 'unbuildable', reason: error.message, files: error.files };
  if (!(error instanceof BuildFailure)) throw error;
  return doubt ? { type: 'unbuildable', reason: doubt, files: error.files } : { type: 'failed', failure: error };
}

function identityOf(kustomization: KubeObject): string {
  return JSON.stringify([keyOf(kustomization), kustomization.spec]);
}

function isSame(a: readonly Applied[], b: readonly Applied[]): boolean {
  return a.length === b.length && a.every((object, index) => object === b[index]);
}
