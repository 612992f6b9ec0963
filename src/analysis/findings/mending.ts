import { isFluxGroup } from '../../../model/flux/kinds.js';
import { intentsOf } from '../../../model/flux/kustomize/intent.js';
import { serving } from '../../../model/kubernetes/cluster/server.js';
import {
  CRD_KIND,
  type GroupKind,
  groupKindOf,
  keyOf,
  type ObjectKey,
  parseKey,
} from '../../../model/kubernetes/object.js';
import type { Scenario } from '../../../model/world/scenario.js';
import type { Counterexample } from '../../engine/checker.js';
import { type Json, valueAt } from '../../engine/json.js';
import type { Violation } from '../../engine/violation.js';
import type { ClusterSystem } from '../cluster-system.js';
import type { RootCause } from '../result-builder.js';
import { Lacks } from './lacks.js';

/** Whether any of the keys was new. */
const addAll = (set: Set<ObjectKey>, keys: readonly ObjectKey[]): boolean =>
  keys.filter((key) => !set.has(key) && set.add(key)).length > 0;

/** The scenario as it would be if some failures were mended. */
export class Mending {
  /** Objects that could not be mended, and were taken for Ready. What else is wrong with them stays unseen. */
  readonly passedOver = new Set<ObjectKey>();
  readonly #provided = new Set<ObjectKey>();
  readonly #kinds = new Set<GroupKind>();
  /** Objects for which `dependsOn` no longer waits. */
  readonly #skipped = new Set<ObjectKey>();
  /** An object was passed over whose manifests were never built, so it might have created anything. */
  #mayLackAnything = false;

  constructor(private readonly system: ClusterSystem) {}

  /** Supplies what the objects lack, or else breaks their circles, or else takes them for Ready. False if nothing is left. */
  mend(counterexample: Counterexample, causes: readonly RootCause[]): boolean {
    const subjects = causes.map(({ root }) => root.subject);
    const lacked = causes.map(({ root }) => this.lackedBy(counterexample, root));
    const supplied = lacked.map(({ objects, kinds }) => [addAll(this.#provided, objects), addAll(this.#kinds, kinds)]);
    const circles = causes.flatMap(({ circle }) => (circle.length > 1 ? circle : []));
    if (supplied.flat().includes(true) || addAll(this.#skipped, circles)) return true;
    const view = counterexample.run.space.view(counterexample.run.last.state);
    this.#mayLackAnything ||= subjects.some((key) => intentsOf(view, key).length === 0);
    addAll(this.passedOver, subjects);
    addAll(this.#skipped, subjects);
    return addAll(this.#provided, subjects);
  }

  /** Whether the object still waits for one that was passed over, or may only lack what that would have created. */
  isToBlame(counterexample: Counterexample, failure: Violation): boolean {
    if (this.#skipped.size === 0) return false;
    const { reads } = new Lacks(counterexample.run, this.system.world, failure);
    if (reads.some(({ object, managed }) => !managed && this.passedOver.has(object))) return true;
    const written = new Set(this.system.world.manifests.map(keyOf));
    const { objects, kinds } = this.lackedBy(counterexample, failure);
    const crds = kinds.map((kind) => this.system.world.awaitedCrd(kind) ?? kind);
    return [...objects, ...crds].some((key) => this.#mayLackAnything || written.has(key));
  }

  /** The absent objects and kinds that the failing object needs, and that were not supplied yet. */
  lackedBy({ run }: Counterexample, failure: Violation): { objects: ObjectKey[]; kinds: GroupKind[] } {
    const { world } = this.system;
    const { cluster, absent } = new Lacks(run, world, failure);
    // No request is sent for a kind that the server lacks, so only the message shows it.
    const named = world.manifests.filter(({ kind }) => String(failure.detail).includes(`"${kind}"`)).map(groupKindOf);
    const isAbsent = (kind: GroupKind): boolean =>
      !this.#kinds.has(kind) && !isFluxGroup(kind) && !serving(cluster, kind).served;
    return {
      objects: absent.filter((key) => !this.#provided.has(key) && parseKey(key).groupKind !== CRD_KIND),
      kinds: [...new Set(named)].filter(isAbsent),
    };
  }

  get scenario(): Scenario {
    const { scenario } = this.system;
    const skipped = [...this.#skipped].map(parseKey);
    const withoutSkipped = (_: string, value: Json): Json => {
      const dependsOn = valueAt(value, 'spec', 'dependsOn');
      if (!Array.isArray(dependsOn)) return value;
      const isSkipped = (entry: Json): boolean =>
        skipped.some(({ kind, name }) => kind === valueAt(value, 'kind') && name === valueAt(entry, 'name'));
      Object.assign(valueAt(value, 'spec') as object, { dependsOn: dependsOn.filter((entry) => !isSkipped(entry)) });
      return value;
    };
    const [timeline, remotes] = JSON.parse(JSON.stringify([scenario.timeline, scenario.remotes]), withoutSkipped);
    const { provides } = scenario.cluster;
    const objects = [...new Set([...provides.objects, ...this.#provided])];
    const cluster = { ...scenario.cluster, provides: { objects, kinds: [...provides.kinds, ...this.#kinds] } };
    return { ...scenario, timeline, remotes, cluster };
  }
}
