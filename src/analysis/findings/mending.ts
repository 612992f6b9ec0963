import { intentsOf } from '../../../model/flux/kustomize/intent.js';
import { keyOf, type ObjectKey, parseKey } from '../../../model/kubernetes/object.js';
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
  /** Objects for which `dependsOn` no longer waits. */
  readonly #skipped = new Set<ObjectKey>();
  /** An object was passed over whose manifests were never built, so it might have created anything. */
  #mayLackAnything = false;

  constructor(private readonly system: ClusterSystem) {}

  /** Supplies what the objects lack, or else breaks their circles, or else takes them for Ready. False if nothing is left. */
  mend(counterexample: Counterexample, causes: readonly RootCause[]): boolean {
    const subjects = causes.map(({ root }) => root.subject);
    const lacked = causes.flatMap(({ root }) => this.#lackedBy(counterexample, root));
    const circles = causes.flatMap(({ circle }) => (circle.length > 1 ? circle : []));
    if (addAll(this.#provided, lacked) || addAll(this.#skipped, circles)) return true;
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
    return this.#lackedBy(counterexample, failure).some((key) => this.#mayLackAnything || written.has(key));
  }

  #lackedBy({ run }: Counterexample, failure: Violation): ObjectKey[] {
    return new Lacks(run, this.system.world, failure).absent.filter((key) => !this.#provided.has(key));
  }

  get scenario(): Scenario {
    const { scenario, world } = this.system;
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
    const kinds = world.manifests
      .map((manifest) => parseKey(keyOf(manifest)).groupKind)
      .filter((kind) => this.#provided.has(world.awaitedCrd(kind) ?? ''));
    const crds = kinds.map(world.awaitedCrd);
    const { provides } = scenario.cluster;
    const objects = [...provides.objects, ...[...this.#provided].filter((key) => !crds.includes(key))];
    const cluster = { ...scenario.cluster, provides: { objects, kinds: [...provides.kinds, ...new Set(kinds)] } };
    return { ...scenario, timeline, remotes, cluster };
  }
}
