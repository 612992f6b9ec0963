import { fluxKindOf } from '../../../model/flux/kinds.js';
import { type KubeObject, keyOf, type ObjectKey } from '../../../model/kubernetes/object.js';
import type { Files } from '../../../model/remotes/content.js';
import { builderOf, isInternal } from '../../../model/remotes/prebuilt.js';
import type { Extent } from '../../../model/world/repository.js';
import { type Json, jsonEqual } from '../../engine/json.js';
import { KUSTOMIZE_CONFIG } from '../../scenario/kinds.js';
import { manifestsOf } from '../read/manifests.js';
import type { Difference } from './difference.js';
import type { Link, Links } from './links.js';

/** Everything that can be reached from the keys, with the keys themselves. */
function closure(keys: Iterable<ObjectKey>, next: (key: ObjectKey) => readonly ObjectKey[]): Set<ObjectKey> {
  const found = new Set(keys);
  for (const key of found) for (const other of next(key)) found.add(other);
  return found;
}

/** What a change can reach, and the parts of the cluster that it takes to judge that. */
export class Reach {
  /** The changed objects, those that may miss or misread one of them, and the owners of both. */
  readonly touched: ReadonlySet<ObjectKey>;
  readonly carriers: ReadonlySet<ObjectKey>;
  readonly #altered: ReadonlySet<ObjectKey>;
  readonly #builders: ReadonlySet<ObjectKey>;

  /** `commits` are the files of both, as the model sees them. `provided` exists from the start. */
  constructor(
    private readonly difference: Difference,
    private readonly links: Links,
    private readonly commits: readonly [base: Files, head: Files],
    private readonly provided: ReadonlySet<ObjectKey>,
  ) {
    const { changed, rebuilt, removed, base, head } = difference;
    this.#builders = new Set(
      [...base.walk.builds, ...head.walk.builds].map((one) => keyOf(one.kustomization.manifest)),
    );
    const delivering = [...rebuilt, ...this.#changedFiles().flatMap((path) => builderOf(path) ?? [])];
    this.#altered = new Set([...changed, ...delivering.filter((key) => links.keys.has(key))]);
    const gone = new Set(removed);
    // A source or a dependency that changes is searched itself, and so is not searched again with each of its readers.
    const isData = ({ key, role }: Link): boolean => !fluxKindOf(key) && role !== 'namespace' && role !== 'definition';
    const readers = this.#readers((link) => gone.has(link.key) || (changed.has(link.key) && isData(link)));
    const direct = [...this.#altered, ...readers];
    this.touched = new Set([...direct, ...direct.flatMap((key) => this.#ownersOfChange(key))]);
    const sourcesOf = (key: ObjectKey): ObjectKey[] => (this.#builders.has(key) ? this.#linked(key, 'source') : []);
    const appliers = [...this.#altered].flatMap((key) => (this.#builders.has(key) ? [key] : links.ownersOf(key)));
    this.carriers = closure(
      appliers.filter((key) => this.#builders.has(key)),
      (key) => [...links.ownersOf(key), ...sourcesOf(key)],
    );
  }

  get hasEffect(): boolean {
    return this.touched.size > 0 || this.#changedFiles().length > 0;
  }

  /** What is searched. Whatever the touched objects only wait for is Ready, as it is in a running cluster. */
  get near(): Extent {
    const { head } = this.difference;
    const isAtRest = (key: ObjectKey): boolean => ![...head.upstreamOf(key)].some((one) => this.touched.has(one));
    return this.#extent(this.touched, new Set(), isAtRest);
  }

  /** The touched folders whole, with all that they wait for, and whatever reads a changed object. */
  get around(): Extent {
    const { links, difference } = this;
    const readers = this.#readers(({ key, role }) => role !== 'namespace' && this.#altered.has(key));
    const hasOtherMarkers = this.#changedFiles().some((path) => !links.keys.has(builderOf(path) ?? ''));
    const automations = hasOtherMarkers
      ? [...links.keys].filter((key) => fluxKindOf(key)?.controller.startsWith('image-'))
      : [];
    const seeds = [...this.touched, ...readers, ...automations];
    const upstream = closure(seeds, (key) => [...links.ownersOf(key), ...this.#linked(key, 'dependency')]);
    const awaited = [...upstream].flatMap((key) => this.#linked(key, 'dependency'));
    const waits = (key: ObjectKey): boolean => difference.versionsOf(key).some(({ manifest }) => manifest.spec?.wait);
    const whole = closure([...this.touched, ...awaited], (key) =>
      waits(key) ? links.contentsOf(key).filter(waits) : [],
    );
    const isSuspended = (key: ObjectKey): boolean =>
      difference.versionsOf(key).some(({ manifest }) => manifest.spec?.suspend);
    return this.#extent(seeds, whole, isSuspended);
  }

  #changedFiles(): string[] {
    const [base, head] = this.commits;
    return Object.keys({ ...base, ...head }).filter((path) => !jsonEqual(base[path] as Json, head[path] as Json));
  }

  /** A build that comes out otherwise makes no difference to the owner of its Kustomization. */
  #ownersOfChange(key: ObjectKey): ObjectKey[] {
    return this.#builders.has(key) && !this.difference.changed.has(key) ? [] : this.links.ownersOf(key);
  }

  #linked(key: ObjectKey, role: Link['role']): ObjectKey[] {
    return this.links.of(key).flatMap((link) => (link.role === role ? [link.key] : []));
  }

  #readers(isAffected: (link: Link) => boolean): ObjectKey[] {
    return this.#altered.size === 0 ? [] : [...this.links.keys].filter((key) => this.links.of(key).some(isAffected));
  }

  /** The seeds with all that they need. Of the builds in `whole`, nothing is left out. */
  #extent(seeds: Iterable<ObjectKey>, whole: ReadonlySet<ObjectKey>, isReady: (key: ObjectKey) => boolean): Extent {
    const { links, difference } = this;
    const ready = new Set<ObjectKey>();
    const needed = (key: ObjectKey): ObjectKey[] => {
      const readsMore = JSON.stringify(
        manifestsOf(difference.versionsOf(key)).map(({ spec }) => spec?.dependsOn),
      ).includes('readyExpr');
      return links.of(key).flatMap(({ key: other, role }) => {
        if (!links.keys.has(other) || (role === 'namespace' && this.provided.has(other))) return [];
        const onlyWaits = role === 'healthCheck' || (role === 'dependency' && !readsMore);
        if (!onlyWaits || this.touched.has(other) || !isReady(other)) return [other];
        ready.add(other);
        return [];
      });
    };
    const bootstraps = [difference.base, difference.head].flatMap(({ walk }) => [
      walk.bootstrap.source,
      walk.bootstrap.root,
    ]);
    const kept = closure([...seeds, ...manifestsOf(bootstraps).map(keyOf)], (key) => [
      ...links.ownersOf(key),
      ...needed(key),
      // A chart is installed whole.
      ...(whole.has(key) || !this.#builders.has(key) ? links.contentsOf(key) : []),
    ]);
    return { builds: this.#cutDown(kept, whole), provides: [...ready].filter((key) => !kept.has(key)) };
  }

  #cutDown(kept: ReadonlySet<ObjectKey>, whole: ReadonlySet<ObjectKey>): Extent['builds'] {
    const builds: Record<ObjectKey, ObjectKey[]> = {};
    for (const [path, manifests] of this.commits.flatMap((files) => Object.entries(files))) {
      const builder = builderOf(path) ?? '';
      const isWhole = kept.has(builder) && (whole.has(builder) || !this.#builders.has(builder));
      if (isWhole || !this.links.keys.has(builder)) continue;
      const stays = (manifest: KubeObject): boolean => {
        const isError = isInternal(manifest) || manifest.apiVersion.startsWith(KUSTOMIZE_CONFIG);
        if (isError) return this.touched.has(builder) || this.carriers.has(builder);
        const written = this.difference.head.scoped(keyOf(manifest));
        if (!written.includes('${')) return kept.has(written);
        const parts = written.split(/\$\{[^}]*\}+/);
        return this.links.contentsOf(builder).some((key) => kept.has(key) && parts.every((part) => key.includes(part)));
      };
      builds[builder] = [...(builds[builder] ?? []), ...(kept.has(builder) ? manifests.filter(stays).map(keyOf) : [])];
    }
    return builds;
  }
}
