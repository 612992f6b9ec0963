import { usersControllers } from '../../model/custom/outcome.js';
import { ASSUMPTIONS } from '../../model/flux/releases.js';
import {
  CRD_KIND,
  displayKey,
  type GroupKind,
  groupKindOf,
  type KubeObject,
  keyOf,
  kindDefinedBy,
  type ObjectKey,
} from '../../model/kubernetes/object.js';
import { builtinType } from '../../model/kubernetes/type-lookup.js';
import { isInternal } from '../../model/remotes/prebuilt.js';
import type { World } from '../../model/runtime/definition.js';
import type { Run } from '../engine/run/simulation.js';
import type { Assumption } from '../report/report.js';
import { KUSTOMIZE_CONFIG } from '../scenario/kinds.js';
import { removedVersionOf } from '../scenario/misspellings.js';
import { describeConversions } from '../scenario/on-release.js';
import { factsIn } from './findings/run-facts.js';

/** What the models take for granted of remotes and credentials is routine. These gaps in the models are not. */
const DOUBTFUL = /not modelled|cannot be evaluated|allowed everything/;

const general = (text: string): Assumption => ({ text, objects: [] });
const isObject = ({ apiVersion }: KubeObject): boolean => !apiVersion.startsWith(KUSTOMIZE_CONFIG);

/** Collects what the runs of one scenario take for granted, and of which objects. */
export class TakenForGranted {
  private readonly noted = new Map<string, Assumption>();
  private readonly seen = new WeakSet<KubeObject>();
  /** The kinds and names of the objects that a run has stored. */
  private readonly stored = new Set<string>();
  /** The kinds that users' controllers have written, and those for which a run has stored a definition. */
  private readonly written = new Set<GroupKind>();
  private readonly defined = new Set<GroupKind>();

  constructor(private readonly world: World) {}

  /** A stored object has its final name, and what patches and variables made of it. */
  observe({ instants }: Run): void {
    for (const { text, object } of factsIn(instants, 'assumption')) {
      this.add(this.rated({ text, objects: object ? [displayKey(object)] : [] }, DOUBTFUL.test(text), object));
    }
    const users = usersControllers(this.world).map(({ process }) => process);
    for (const { after, subresource, actor } of factsIn(instants, 'write')) {
      if (!after || subresource === 'status' || this.seen.has(after)) continue;
      this.seen.add(after);
      if (users.includes(actor)) this.written.add(groupKindOf(after));
      if (groupKindOf(after) === CRD_KIND && users.includes(actor)) this.defined.add(kindDefinedBy(after));
      this.stored.add(`${after.kind} ${after.metadata.name}`);
      for (const assumption of this.about(after)) this.add(assumption);
    }
  }

  all(): Assumption[] {
    const { scenario, manifests } = this.world;
    const applied = manifests.filter((manifest) => !isInternal(manifest));
    // Such a manifest may get its namespace on its way, and is named once it is stored.
    const isUnplaced = ({ kind, metadata }: KubeObject): boolean =>
      !metadata.namespace && this.stored.has(`${kind} ${metadata.name}`);
    return [
      ...scenario.assume.map((name) => this.rated(general(`${name}: ${ASSUMPTIONS[name]}`), false)),
      ...(scenario.assumptions ?? []).map((text) =>
        this.rated(general(text), !scenario.repository?.routine.includes(text)),
      ),
      ...applied.flatMap((manifest) => (isUnplaced(manifest) ? [] : this.about(manifest))),
      ...this.noted.values(),
      ...describeConversions(scenario),
      ...applied.flatMap((manifest) => removedVersionOf(this.world.scenario.flux, manifest)).map(general),
      ...this.missingSchemas(applied).map((text) => this.rated(general(text), false)),
    ];
  }

  /** In a repository, an assumption is routine unless it could hide a fault in an object that the verdict is about. */
  private rated(assumption: Assumption, mayHideFault: boolean, object?: ObjectKey): Assumption {
    const { repository, change } = this.world.scenario;
    const isAtStake = !change || !object || change.alters.includes(object);
    return repository && !(mayHideFault && isAtStake) ? { ...assumption, isRoutine: true } : assumption;
  }

  private add(assumption: Assumption): void {
    this.noted.set(`${assumption.objects} ${assumption.text}`, assumption);
  }

  private about(object: KubeObject): Assumption[] {
    const objects = isObject(object) ? [displayKey(keyOf(object))] : [];
    const texts = this.world.models.flatMap((model) => model.unmodelled?.(object, this.world) ?? []);
    return texts.map((text) => this.rated({ text, objects }, true, keyOf(object)));
  }

  private missingSchemas(applied: readonly KubeObject[]): string[] {
    const { installedCrd, awaitedCrd } = this.world;
    const kinds = [...new Set([...applied.filter(isObject).map(groupKindOf), ...this.written])].filter(
      (kind) =>
        !installedCrd(kind) && !awaitedCrd(kind) && !this.defined.has(kind) && (builtinType(kind)?.schemaless ?? true),
    );
    const listed = kinds.sort().join(', ');
    return listed
      ? [`No schema, so maps merge and lists are replaced, with no defaults or validation: ${listed}.`]
      : [];
  }
}
