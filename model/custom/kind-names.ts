import { ModelMistake } from '../../src/engine/errors.js';
import { valueAt } from '../../src/engine/json.js';
import { fluxKindsBeside } from '../flux/kinds.js';
import { BUILTIN_RESOURCES } from '../kubernetes/builtin/catalog.js';
import {
  formatApiVersion,
  type GroupKind,
  groupKindOf,
  type KubeObject,
  type ObjectKey,
  objectKey,
} from '../kubernetes/object.js';
import { asList, asObject } from '../kubernetes/plain-data.js';
import type { Key, KindName } from './kind.js';
import type { Modelled } from './needs.js';

export type KnownKind = Exclude<KindName, string>;

function definedBy({ spec }: KubeObject): KnownKind {
  const version = asList(spec?.versions)
    .map(asObject)
    .find(({ storage }) => storage)?.name;
  const apiVersion = formatApiVersion(String(spec?.group ?? ''), String(version ?? 'v1'));
  return { apiVersion, kind: String(valueAt(spec, 'names', 'kind')), namespaced: spec?.scope !== 'Cluster' };
}

/** What the kinds that users' code names stand for in one scenario. */
export class KindNames {
  private readonly known = new Map<GroupKind, KnownKind>();

  constructor(
    manifests: readonly KubeObject[],
    declared: readonly KnownKind[],
    private readonly modelled: Modelled,
  ) {
    const kinds: KnownKind[] = [
      ...BUILTIN_RESOURCES.map((each) => ({ ...each, apiVersion: formatApiVersion(each.group, each.version) })),
      ...manifests.filter(({ kind }) => kind === 'CustomResourceDefinition').map(definedBy),
      ...declared,
      ...manifests.map(({ apiVersion, kind }) => ({ apiVersion, kind, namespaced: true })),
    ];
    const flux = fluxKindsBeside(kinds.map(({ kind }) => kind));
    kinds.push(...flux.map(({ kind, group }) => ({ apiVersion: `${group}/v1`, kind, namespaced: true })));
    for (const kind of kinds) if (!this.known.has(groupKindOf(kind))) this.known.set(groupKindOf(kind), kind);
  }

  resolve(name: KindName): KnownKind {
    const kind = this.find(name);
    if (['Pod', 'PersistentVolumeClaim'].includes(groupKindOf(kind))) this.modelled.require('pods');
    return kind;
  }

  /** The core group has no name to write, so it wins a clash. */
  private find(name: KindName): KnownKind {
    if (typeof name !== 'string') {
      if (typeof name?.apiVersion !== 'string') throw new ModelMistake(`names ${JSON.stringify(name)} as a kind`);
      const { namespaced } = this.known.get(groupKindOf(name)) ?? name;
      return { apiVersion: name.apiVersion, kind: name.kind, namespaced };
    }
    const exact = this.known.get(name);
    const [only, other] = exact ? [exact] : [...this.known.values()].filter(({ kind }) => kind === name);
    if (only && other)
      throw new ModelMistake(`names the kind ${name}, which may be ${[only, other].map(groupKindOf).join(' or ')}`);
    if (only) return only;
    const [kind = '', ...group] = name.split('.');
    if (group.length > 0) return { apiVersion: `${group.join('.')}/v1`, kind, namespaced: true };
    throw new ModelMistake(`names the kind ${name}, which the scenario does not have: check it, or use defineKind`);
  }

  groupKind(name: KindName): GroupKind {
    return groupKindOf(this.resolve(name));
  }

  key(name: KindName, key: Key): ObjectKey {
    const kind = this.resolve(name);
    if (typeof key?.name !== 'string' || key.name === '') {
      throw new ModelMistake(`names a ${kind.kind} without a name. Only create takes a generateName`);
    }
    return objectKey(groupKindOf(kind), kind.namespaced ? key.namespace || 'default' : '', key.name);
  }
}
