import { CONTROLLERS } from '../../model/flux/releases.js';
import {
  displayKey,
  type GroupKind,
  type KubeObject,
  type ObjectKey,
  objectKey,
  parseKey,
} from '../../model/kubernetes/object.js';
import type { Scenario } from '../../model/world/scenario.js';
import { PROPERTY_NAMES } from '../../properties/settings.js';
import type { Field } from './field.js';
import { Kinds } from './kinds.js';
import { KnownObjects, withNamespace } from './known-objects.js';
import { appliedManifests, remoteManifests } from './scenario-manifests.js';
import { suggest } from './suggest.js';

/** What the user's own code adds to a scenario. */
export interface Extensions {
  readonly controllers?: readonly string[];
  readonly properties?: readonly string[];
  /** As `Kind.group`. */
  readonly kinds?: readonly GroupKind[];
  /** Those of them that have no namespace. */
  readonly clusterScoped?: readonly GroupKind[];
}

/** Resolves the names that a scenario uses. */
export interface Names {
  object(field: Field): ObjectKey;
  /** An object that exists by being named. */
  providedObject(field: Field): ObjectKey;
  kind(field: Field): GroupKind;
  remote(field: Field): string;
  controller(field: Field): string;
  property(field: Field): string;
  applied(manifest: KubeObject): KubeObject;
}

const asWritten = (field: Field): string => field.text();

/** For the first reading, which finds out what there is to name. */
export const UNRESOLVED: Names = {
  object: asWritten,
  providedObject: asWritten,
  kind: asWritten,
  remote: asWritten,
  controller: asWritten,
  property: asWritten,
  applied: (manifest) => manifest,
};

export class ScenarioNames implements Names {
  private readonly kinds: Kinds;
  private readonly objects: KnownObjects;

  /** `unloaded`: the scenario has modules, whose names are not known yet. */
  constructor(
    private readonly draft: Scenario,
    provides: readonly Field[],
    private readonly extensions: Extensions | 'unloaded',
  ) {
    const qualified = provides.map((field) => field.text().split('/')[0] ?? '').filter((kind) => kind.includes('.'));
    const own = extensions === 'unloaded' ? [] : (extensions.kinds ?? []);
    const unscoped = extensions === 'unloaded' ? [] : extensions.clusterScoped;
    this.kinds = new Kinds([...appliedManifests(draft), ...remoteManifests(draft)], [...qualified, ...own], unscoped);
    const cluster = { ...draft.cluster, provides: readProvides(provides, this) };
    this.objects = new KnownObjects({ ...draft, cluster }, this.kinds);
  }

  /** A user's controller may create anything. */
  private get isOpen(): boolean {
    return this.extensions === 'unloaded' || Boolean(this.extensions.controllers?.length);
  }

  object(field: Field): ObjectKey {
    const candidates = this.candidates(field);
    const known = candidates.filter((key) => this.objects.has(key));
    if (known.length > 0 || this.isOpen) return only(field, known.length > 0 ? known : candidates);
    const sameName = [...this.objects.keys].filter((key) => field.text().endsWith(`/${parseKey(key).name}`));
    const hint =
      sameName.length === 1 && sameName[0]
        ? `; did you mean "${displayKey(sameName[0])}"?`
        : suggest(field.text(), [...this.objects.keys].map(displayKey));
    return field.fail(`unknown object "${field.text()}": nothing in the scenario creates it${hint}`);
  }

  providedObject(field: Field): ObjectKey {
    return only(field, this.candidates(field));
  }

  kind(field: Field): GroupKind {
    return only(field, this.kindsNamed(field.text(), field));
  }

  remote(field: Field): string {
    return field.oneOf('remote', Object.keys(this.draft.remotes));
  }

  controller(field: Field): string {
    if (this.extensions === 'unloaded') return field.text();
    return field.oneOf('controller', [...CONTROLLERS, ...(this.extensions.controllers ?? [])]);
  }

  property(field: Field): string {
    if (this.extensions === 'unloaded') return field.text();
    return field.oneOf('property', [...PROPERTY_NAMES, ...(this.extensions.properties ?? [])]);
  }

  applied(manifest: KubeObject): KubeObject {
    return withNamespace(manifest, this.kinds);
  }

  private candidates(field: Field): ObjectKey[] {
    const [, kind, namespace, name] = /^([^/]+)\/(?:([^/]+)\/)?([^/]+)$/.exec(field.text()) ?? [];
    if (!kind || !name) field.fail(`"${field.text()}" is not Kind/namespace/name or Kind/name`);
    return this.kindsNamed(kind, field).map((groupKind) =>
      objectKey(groupKind, this.kinds.isNamespaced(groupKind) ? (namespace ?? 'default') : '', name),
    );
  }

  private kindsNamed(name: string, field: Field): GroupKind[] {
    const kinds = this.kinds.matching(name);
    if (kinds.length > 0) return kinds;
    if (this.extensions === 'unloaded' || (this.isOpen && name.includes('.'))) return [name];
    return field.fail(`unknown kind "${name}"${suggest(name, this.kinds.names())}`);
  }
}

export function readProvides(provides: readonly Field[], names: Names): Scenario['cluster']['provides'] {
  const isObject = (field: Field): boolean => field.text().includes('/');
  return {
    objects: provides.filter(isObject).map((field) => names.providedObject(field)),
    kinds: provides.filter((field) => !isObject(field)).map((field) => names.kind(field)),
  };
}

/** The core group has no name to write, so it wins a clash. */
function only(field: Field, candidates: readonly string[]): string {
  const chosen = candidates.length === 1 ? candidates[0] : candidates.find((key) => parseKey(key).group === '');
  const kinds = candidates.map((key) => parseKey(key).groupKind);
  return chosen ?? field.fail(`"${field.text()}" is ambiguous; write its kind as ${kinds.join(' or ')}`);
}
