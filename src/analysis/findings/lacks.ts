import { conditionOf } from '../../../model/flux/common/conditions.js';
import type { KeyReference } from '../../../model/flux/kinds/define.js';
import { createdBy, fluxKindOf, referencedBy } from '../../../model/flux/kinds.js';
import { plannedBy } from '../../../model/flux/offered.js';
import { storedKeys, storedObject } from '../../../model/kubernetes/cluster/stored-object.js';
import {
  CRD_KIND,
  groupKindOf,
  type KubeObject,
  keyOf,
  type ObjectKey,
  objectKey,
  parseKey,
} from '../../../model/kubernetes/object.js';
import { asObject } from '../../../model/kubernetes/plain-data.js';
import { allNeedsOf, needsOf } from '../../../model/kubernetes/workloads/needs.js';
import { isWorkload } from '../../../model/kubernetes/workloads/rollout.js';
import { hasUnseenKeys } from '../../../model/kubernetes/workloads/unseen-keys.js';
import type { ClusterView, World } from '../../../model/runtime/definition.js';
import { valueAt } from '../../engine/json.js';
import type { Run } from '../../engine/run/simulation.js';
import type { Violation } from '../../engine/violation.js';
import { nearNames } from './near-names.js';
import { factsIn, latestReconciles } from './run-facts.js';

/** The objects that a Flux object or a workload names. */
export const namedBy = (object: KubeObject): ObjectKey[] =>
  isWorkload(object) ? needsOf(object) : referencedBy(object);

export const keysNamedBy = (object: KubeObject): KeyReference[] =>
  isWorkload(object)
    ? allNeedsOf(object).flatMap(({ object, key }) => (key === undefined ? [] : [{ object, key }]))
    : (fluxKindOf(object)?.keyReferences?.(object) ?? []);

const keysIn = ({ data, binaryData }: KubeObject): string[] =>
  Object.keys({ ...asObject(data), ...asObject(binaryData) });

/** A manifest as it is written may leave its namespace to an overlay. */
export function isManifestOf(manifest: KubeObject, key: ObjectKey): boolean {
  const { kind, namespace, name } = parseKey(key);
  const { metadata } = manifest;
  return (
    manifest.kind === kind && metadata.name === name && (!namespace || (metadata.namespace ?? namespace) === namespace)
  );
}

/** What a failing object asked for in its last reconciles and did not get, as the cluster stands at the end of a run. */
export class Lacks {
  readonly cluster: ClusterView;
  readonly subject: ObjectKey;
  /** What it read, apart from itself. */
  readonly reads;

  constructor(
    readonly run: Run,
    world: World,
    readonly failure: Violation,
  ) {
    this.cluster = { tx: run.space.view(run.last.state), world };
    this.subject = failure.subject;
    this.reads = factsIn(latestReconciles(run, failure, this.subject), 'read').filter(
      ({ by, object }) => by === this.subject && object !== by,
    );
  }

  stored(key: ObjectKey): KubeObject | undefined {
    return (key.includes('/') && storedObject(this.cluster.tx, key)) || undefined;
  }

  /** The absent objects that it asked for, with the namespaces and CRDs of those that it applies. */
  get absent(): ObjectKey[] {
    const needed = this.reads.flatMap(({ object, managed }) => {
      const { groupKind, namespace } = parseKey(object);
      return [
        !managed && object,
        namespace && objectKey('Namespace', '', namespace),
        this.cluster.world.awaitedCrd(groupKind),
      ];
    });
    return [...new Set(needed.flatMap((key) => (key && !this.stored(key) ? [key] : [])))];
  }

  /** The CRDs that the scenario has for the kinds which it installs. */
  get definitions(): ObjectKey[] {
    const object = this.stored(this.subject);
    const planned = object && fluxKindOf(object)?.installs ? plannedBy(this.cluster, object) : [];
    return [...new Set(planned.flatMap((manifest) => this.cluster.world.awaitedCrd(groupKindOf(manifest)) ?? []))];
  }

  /** As `absent`, with the CRD of a kind that its message names. No request is sent for an unknown kind. */
  get missing(): ObjectKey[] {
    const message = String(conditionOf(this.stored(this.subject), 'Ready')?.message);
    const isNamed = (crd: KubeObject): boolean => message.includes(`"${valueAt(crd.spec, 'names', 'kind')}"`);
    const named = this.cluster.world.manifests
      .filter((each) => groupKindOf(each) === CRD_KIND && isNamed(each))
      .map(keyOf);
    const absent = named.filter((key) => !this.stored(key) && this.definitions.includes(key));
    return [...new Set([...this.absent, ...absent])];
  }

  /** The object for which a controller made it. */
  get creator(): KubeObject | undefined {
    const makers = this.cluster.world.manifests.filter((each) => fluxKindOf(each)?.creates);
    const stored = [...new Set(makers.map(groupKindOf))].flatMap((kind) => storedKeys(this.cluster.tx, kind));
    return stored.flatMap((key) => this.stored(key) ?? []).find((each) => createdBy(each).includes(this.subject));
  }

  /** The object itself, its creator, and those that it waits for. */
  get involved(): KubeObject[] {
    const creators = [this.creator ?? []].flat().map(keyOf);
    const awaited = this.reads.flatMap(({ object, managed }) => (managed ? [] : [object]));
    return [...new Set([this.subject, ...creators, ...awaited])].flatMap((key) => this.stored(key) ?? []);
  }

  /** The keys that are asked of a Secret or a ConfigMap which is there without them. */
  get missingKeys(): (KeyReference & { readonly holder: ObjectKey; readonly present: readonly string[] })[] {
    const holders = this.involved.filter((each) => keyOf(each) === this.subject || isWorkload(each));
    return holders.flatMap((holder) =>
      keysNamedBy(holder).flatMap((need) => {
        const found = this.stored(need.object);
        if (!found || keysIn(found).includes(need.key) || hasUnseenKeys(this.cluster.world, found)) return [];
        return [{ ...need, holder: keyOf(holder), present: keysIn(found) }];
      }),
    );
  }

  isWritten(key: ObjectKey): boolean {
    return this.cluster.world.manifests.some((manifest) => isManifestOf(manifest, key));
  }

  /** The Flux objects, applied or not, that are meant to install an object. */
  makersOf(key: ObjectKey): KubeObject[] {
    if (!this.isWritten(key)) return [];
    const installers = this.cluster.world.manifests.filter((manifest) => fluxKindOf(manifest)?.installs);
    const latest = new Map(installers.map((manifest) => [keyOf(manifest), this.stored(keyOf(manifest)) ?? manifest]));
    return [...latest.values()].filter((maker) =>
      plannedBy(this.cluster, maker).some((each) => isManifestOf(each, key)),
    );
  }

  /** The objects that may have been meant in place of an absent one: under a like name, or elsewhere under the same. */
  likeOf(key: ObjectKey): ObjectKey[] {
    const { groupKind, group, namespace, name } = parseKey(key);
    const all = storedKeys(this.cluster.tx).filter(
      (other) => other !== this.subject && parseKey(other).group === group,
    );
    const sameKind = all.filter((other) => parseKey(other).groupKind === groupKind);
    const beside = sameKind.map(parseKey).filter((other) => other.namespace === namespace);
    const isConfig = (other: ObjectKey): boolean => /^(Secret|ConfigMap)\//.test(other);
    const isAlike = (other: ObjectKey): boolean =>
      fluxKindOf(key)?.isSource ? fluxKindOf(other)?.isSource === true : isConfig(key) && isConfig(other);
    return [
      ...sameKind.filter((other) => parseKey(other).name === name),
      ...all.filter((other) => other.endsWith(`/${namespace}/${name}`) && isAlike(other)),
      ...nearNames(
        name,
        beside.map((other) => other.name),
      ).map((near) => objectKey(groupKind, namespace, near)),
    ];
  }
}
