import { fluxKindOf } from '../../model/flux/kinds.js';
import { CONTROLLERS } from '../../model/flux/releases.js';
import {
  displayKey,
  type GroupKind,
  type KubeObject,
  type ObjectKey,
  objectKey,
  parseKey,
} from '../../model/kubernetes/object.js';
import { matchRemote, segmentsOf } from '../../model/remotes/address.js';
import { SAME_END_STATE } from '../../model/world/programs.js';
import type { Scenario } from '../../model/world/scenario.js';
import { PROPERTY_NAMES } from '../../properties/settings.js';
import { refuse } from './input-error.js';
import { Kinds } from './kinds.js';
import { KnownObjects, withNamespace } from './known-objects.js';
import { allManifests } from './scenario-manifests.js';
import { choose, meantFor, suggest } from './suggest.js';

/** What the user's own code adds to a scenario. */
export interface Extensions {
  readonly controllers?: readonly string[];
  readonly processes?: readonly string[];
  readonly properties?: readonly string[];
  /** As `Kind.group`. */
  readonly kinds?: readonly GroupKind[];
  /** Those of them that have no namespace. */
  readonly clusterScoped?: readonly GroupKind[];
}

/** Resolves the names that a scenario uses, and refuses those that mean nothing. */
export class Names {
  private readonly kinds: Kinds;
  /** The addresses that the scenario's sources read. */
  private readonly urls: readonly string[];
  private known: KnownObjects | undefined;

  /** `draft` has its names as written. `unloaded`: the scenario has modules, whose names are not known yet. */
  constructor(
    private readonly draft: Scenario,
    private readonly extensions: Extensions | 'unloaded',
  ) {
    const { objects, kinds } = draft.cluster.provides;
    const qualified = [...objects, ...kinds]
      .map((name) => name.split('/')[0] ?? '')
      .filter((kind) => kind.includes('.'));
    const { kinds: own = [], clusterScoped } = extensions === 'unloaded' ? {} : extensions;
    const manifests = allManifests(draft);
    this.kinds = new Kinds(manifests, [...qualified, ...own], clusterScoped);
    this.urls = manifests.flatMap((manifest) => fluxKindOf(manifest)?.address?.(manifest) ?? []);
  }

  /** Made on first use, so that a mistake in `provides` is thrown while the schema runs, which adds its line. */
  private get objects(): KnownObjects {
    if (this.known) return this.known;
    const { objects, kinds } = this.draft.cluster.provides;
    const provides = {
      objects: objects.map((name) => this.provided(name)),
      kinds: kinds.map((name) => this.kind(name)),
    };
    this.known = new KnownObjects({ ...this.draft, cluster: { ...this.draft.cluster, provides } }, this.kinds);
    return this.known;
  }

  private get processes(): readonly string[] {
    const defined = this.extensions === 'unloaded' ? [] : (this.extensions.processes ?? []);
    return [...(this.draft.processes ?? []).map(({ name }) => name), ...defined];
  }

  /** A user's controller may create anything. */
  private get isOpen(): boolean {
    return this.extensions === 'unloaded' || Boolean(this.extensions.controllers?.length) || this.processes.length > 0;
  }

  object(name: string): ObjectKey {
    const candidates = this.candidates(name);
    const known = candidates.filter((key) => this.objects.has(key));
    if (known.length > 0 || this.isOpen) return only(name, known.length > 0 ? known : candidates);
    const [sameName, another] = [...this.objects.keys].filter((key) => name.endsWith(`/${parseKey(key).name}`));
    const hint =
      sameName && !another
        ? `; did you mean "${displayKey(sameName)}"?`
        : suggest(name, [...this.objects.keys].map(displayKey));
    return refuse(`unknown object "${name}": nothing in the scenario creates it${hint}`);
  }

  /** An entry of `cluster.provides`. It exists from the start, so nothing in the scenario has to create it. */
  provided(name: string): ObjectKey | GroupKind {
    return name.includes('/') ? only(name, this.candidates(name)) : this.kind(name);
  }

  kind(name: string): GroupKind {
    return only(name, this.kindsNamed(name));
  }

  remote(name: string): string {
    return choose('remote', name, Object.keys(this.draft.remotes));
  }

  /** Refuses a remote's URL that nearly matches a source's. The source would ignore the remote, and wrongly pass. */
  url(url: string): string {
    // What --save wrote has no typing errors, and must keep opening.
    if (this.draft.schedule || this.urls.some((each) => matchRemote({ remote: { url } }, each))) return url;
    const own = segmentsOf(url);
    const start = (each: string): string => segmentsOf(each).slice(0, own.length).join('/');
    const meant = this.urls.find((it) => meantFor(own.join('/'), [start(it)]) && !matchRemote(this.draft.remotes, it));
    if (!meant) return url;
    return refuse(`no source reads it, but one reads "${start(meant)}"; correct one, or give that a remote too`);
  }

  controller(name: string): string {
    if (this.extensions === 'unloaded') return name;
    if (this.processes.length > 0) return choose('process', name, this.processes);
    return choose('controller', name, [...CONTROLLERS, ...(this.extensions.controllers ?? [])]);
  }

  property(name: string, ...path: string[]): string {
    if (this.extensions === 'unloaded') return name;
    const ofPrograms = this.processes.length > 0 ? [SAME_END_STATE] : [];
    return choose('property', name, [...PROPERTY_NAMES, ...ofPrograms, ...(this.extensions.properties ?? [])], ...path);
  }

  applied(manifest: KubeObject): KubeObject {
    return withNamespace(manifest, this.kinds);
  }

  private candidates(written: string): ObjectKey[] {
    const [, kind, namespace, name] = /^([^/]+)\/(?:([^/]+)\/)?([^/]+)$/.exec(written) ?? [];
    if (!kind || !name) refuse(`"${written}" is not Kind/namespace/name or Kind/name`);
    return this.kindsNamed(kind).map((groupKind) =>
      objectKey(groupKind, this.kinds.isNamespaced(groupKind) ? (namespace ?? 'default') : '', name),
    );
  }

  private kindsNamed(name: string): GroupKind[] {
    const kinds = this.kinds.matching(name);
    if (kinds.length > 0) return kinds;
    if (this.extensions === 'unloaded' || (this.isOpen && name.includes('.'))) return [name];
    return refuse(`unknown kind "${name}"${suggest(name, this.kinds.names())}`);
  }
}

/** The one candidate. Of several, the core group's wins, because a user has no way to spell that group. */
function only(written: string, candidates: readonly string[]): string {
  const chosen = candidates.length === 1 ? candidates[0] : candidates.find((key) => parseKey(key).group === '');
  const kinds = candidates.map((key) => parseKey(key).groupKind);
  return chosen ?? refuse(`"${written}" is ambiguous; write its kind as ${kinds.join(' or ')}`);
}
