import { releaseName, storageNamespace } from '../../../model/flux/helm/spec.js';
import { textAt } from '../../../model/flux/kinds/references.js';
import { createdBy, fluxKindOf } from '../../../model/flux/kinds.js';
import { dependenciesOf, isResourceSet, namedProvidersOf } from '../../../model/flux/operator/kinds.js';
import {
  CRD_KIND,
  groupKindOf,
  type KubeObject,
  keyOf,
  kindDefinedBy,
  type ObjectKey,
  objectKey,
} from '../../../model/kubernetes/object.js';
import { groupBy } from '../../engine/collections.js';
import { type Need, needsIn } from '../assume/objects.js';
import { listAt } from '../read/fields.js';
import { manifestsOf } from '../read/manifests.js';
import type { Difference } from './difference.js';

const RBAC = 'rbac.authorization.k8s.io';

export interface Link {
  readonly key: ObjectKey;
  /** `definition`: the CRD of its kind. `rival`: it installs the same Helm release. */
  readonly role: Need['role'] | 'definition' | 'rival';
}

/** Which objects can make a difference to which, in either commit. */
export class Links {
  /** Every object of either commit, and what controllers create for them. */
  readonly keys: ReadonlySet<ObjectKey>;
  readonly #manifests: readonly KubeObject[];
  readonly #owners = new Map<ObjectKey, Set<ObjectKey>>();
  readonly #contents = new Map<ObjectKey, Set<ObjectKey>>();
  readonly #links = new Map<ObjectKey, Link[]>();
  readonly #definitions: ReadonlyMap<string, ObjectKey>;
  readonly #bindings: readonly KubeObject[];
  readonly #releases: ReadonlyMap<string, readonly KubeObject[]>;

  /** `defaultAccounts` are the names that the controllers' `--default-service-account` gives. */
  constructor(
    private readonly difference: Difference,
    private readonly defaultAccounts: readonly string[],
  ) {
    const { before, after, base, head } = difference;
    for (const [key, versions] of [...before, ...after]) {
      for (const { by, manifest } of versions) {
        if (by) this.#own(by, key);
        for (const generated of createdBy(manifest)) this.#own(key, generated);
      }
    }
    this.keys = new Set([...before.keys(), ...after.keys(), ...this.#owners.keys()]);
    this.#manifests = [...new Set(manifestsOf([...base.all, ...head.all]))];
    const crds = this.#manifests.filter((manifest) => groupKindOf(manifest) === CRD_KIND);
    this.#definitions = new Map(crds.map((crd) => [kindDefinedBy(crd), head.scoped(keyOf(crd))]));
    this.#bindings = this.#manifests.filter((manifest) => groupKindOf(manifest).endsWith(`RoleBinding.${RBAC}`));
    this.#releases = groupBy(manifestsOf([...base.releases, ...head.releases]), storageOf);
  }

  ownersOf(key: ObjectKey): ObjectKey[] {
    return [...(this.#owners.get(key) ?? [])];
  }

  /** What the object applies, installs or generates. */
  contentsOf(key: ObjectKey): ObjectKey[] {
    return [...(this.#contents.get(key) ?? [])];
  }

  of(key: ObjectKey): readonly Link[] {
    const { head } = this.difference;
    const links =
      this.#links.get(key) ??
      [...new Set(manifestsOf(this.difference.versionsOf(key)))]
        .flatMap((manifest) => this.#linksIn(manifest))
        .map((link) => ({ ...link, key: head.scoped(link.key) }));
    this.#links.set(key, links);
    return links;
  }

  #own(owner: ObjectKey, key: ObjectKey): void {
    this.#owners.set(key, (this.#owners.get(key) ?? new Set()).add(owner));
    this.#contents.set(owner, (this.#contents.get(owner) ?? new Set()).add(key));
  }

  #linksIn(manifest: KubeObject): Link[] {
    const definition = this.#definitions.get(groupKindOf(manifest));
    const links: Link[] = [
      ...needsIn(manifest),
      ...(definition ? [{ key: definition, role: 'definition' } as const] : []),
    ];
    const kind = fluxKindOf(manifest);
    if (!kind) return [...links, ...(isResourceSet(manifest) ? this.#linksOfSet(manifest) : [])];
    const { namespace } = manifest.metadata;
    // These count even where they are optional.
    const values = [...listAt(manifest.spec, 'valuesFrom'), ...listAt(manifest.spec, 'postBuild', 'substituteFrom')];
    const isPolicy = (other: KubeObject): boolean =>
      fluxKindOf(other)?.group === kind.group && other.metadata.namespace === namespace;
    const read = [
      ...values.map((one) => objectKey(textAt(one, 'kind') ?? '', namespace, textAt(one, 'name') ?? '')),
      ...(kind.installs ? this.#rightsOf(manifest) : []),
      ...(kind.readsItsGroup ? this.#manifests.filter(isPolicy).map(keyOf) : []),
    ];
    const sharers = this.#releases.get(storageOf(manifest)) ?? [];
    const rivals = sharers.includes(manifest) ? sharers.map(keyOf).filter((key) => key !== keyOf(manifest)) : [];
    return [
      ...links,
      ...read.map((key) => ({ key, role: 'config' }) as const),
      ...rivals.map((key) => ({ key, role: 'rival' }) as const),
    ];
  }

  #linksOfSet(set: KubeObject): Link[] {
    const keys = [...dependenciesOf(set).map(({ key }) => key), ...namedProvidersOf(set), ...this.#rightsOf(set)];
    return keys.map((key) => ({ key, role: 'config' }));
  }

  /** The account that it impersonates, with the bindings that may name it and their roles. */
  #rightsOf({ metadata: { namespace }, spec }: KubeObject): ObjectKey[] {
    const own = textAt(spec, 'serviceAccountName');
    return (own ? [own] : this.defaultAccounts).flatMap((account) => {
      const names = ['system:serviceaccounts', `system:serviceaccounts:${namespace}`];
      const mayName = (binding: KubeObject): boolean =>
        listAt(binding, 'subjects').some((subject) => {
          const name = textAt(subject, 'name') ?? '';
          const home = textAt(subject, 'namespace') ?? binding.metadata.namespace ?? namespace;
          return (
            names.includes(name) ||
            name.endsWith(`:${namespace}:${account}`) ||
            (name === account && home === namespace)
          );
        });
      const roleOf = (binding: KubeObject): ObjectKey => {
        const [kind, name = ''] = ['kind', 'name'].map((field) => textAt(binding, 'roleRef', field));
        return objectKey(`${kind}.${RBAC}`, binding.metadata.namespace, name);
      };
      const bindings = this.#bindings.filter(mayName);
      return [objectKey('ServiceAccount', namespace, account), ...bindings.map(keyOf), ...bindings.map(roleOf)];
    });
  }
}

const storageOf = (release: KubeObject): string => `${storageNamespace(release)}/${releaseName(release)}`;
