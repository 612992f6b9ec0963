import { createdBy } from '../../model/flux/kinds.js';
import {
  CRD_KIND,
  type GroupKind,
  groupKindOf,
  type KubeObject,
  keyOf,
  kindDefinedBy,
  type ObjectKey,
  objectKey,
  parseKey,
} from '../../model/kubernetes/object.js';
import type { Model, Settings, World } from '../../model/runtime/definition.js';
import { ALLOWANCE, BUDGET } from '../../model/runtime/faults.js';
import { addNeighbours } from '../../model/runtime/neighbours.js';
import { startProcess } from '../../model/runtime/process.js';
import { runtimeModel } from '../../model/runtime/runtime-model.js';
import { restrictTo } from '../../model/runtime/scope.js';
import { keepWatchesInOrder } from '../../model/runtime/watch-order.js';
import { profileObjects, setUpCluster } from '../../model/world/initial-cluster.js';
import { CLUSTER_MODELS, MODELS } from '../../model/world/models.js';
import type { Scenario, TimelineStep } from '../../model/world/scenario.js';
import { Timelines } from '../../model/world/timeline.js';
import { propertiesSwitchedOn } from '../../properties/catalogue.js';
import type { PropertyReads } from '../../properties/custom/reads.js';
import { memoize } from '../engine/collections.js';
import { ModelMistake } from '../engine/errors.js';
import type { Boot, Component, Fact, Property, System, Transaction } from '../engine/system.js';
import { allManifests } from '../scenario/scenario-manifests.js';
import type { OwnCode } from './slicing/own-slices.js';

/** What users' code adds to a scenario. */
export interface Extension {
  readonly models?: readonly Model[];
  /** The scenario has no use for Flux, so it is not installed. */
  readonly withoutFlux?: boolean;
  /** The names of the controllers and services in the models. */
  readonly actors?: readonly string[];
  readonly properties?: readonly Property[];
  /** What those properties read. Without it, they may read anything. */
  readonly reads?: PropertyReads;
  /** Without it, the actors may reach anything. */
  readonly code?: OwnCode;
}

export interface BootOptions {
  /** In place of the scenario's own. */
  readonly timeline?: readonly TimelineStep[];
  /** The only objects to reconcile. */
  readonly slice?: Iterable<ObjectKey>;
  /** What the slice waits for, and does not hold, is taken to be healthy. */
  readonly isCut?: boolean;
  /** For a slice of users' objects: the informers that those outside it can start. */
  readonly informers?: readonly string[];
}

function worldOf(scenario: Scenario, models: readonly Model[]): World {
  const manifests = allManifests(scenario);
  const schemas = models.find((model) => model.schemas)?.schemas;
  const installed = schemas?.names ?? new Map<GroupKind, string>();
  const groups = new Set([...installed.keys()].map((kind) => parseKey(`${kind}//`).group));
  const kept = new Map<GroupKind, KubeObject | undefined>();
  for (const constant of manifests) Object.freeze(constant);
  const definitions = [...profileObjects(scenario), ...manifests].filter(
    (manifest) => groupKindOf(manifest) === CRD_KIND,
  );
  const awaited = new Map(definitions.map((crd) => [kindDefinedBy(crd), keyOf(crd)]));
  const actedOn = scenario.timeline.flatMap(({ action }) => ('object' in action ? [action.object] : []));
  for (const [kind, name] of installed) {
    const key = objectKey(CRD_KIND, '', name);
    if (actedOn.includes(key)) awaited.set(kind, key);
  }
  const processes = models.flatMap((model) => model.processes ?? []);
  const reconciled = processes.flatMap(({ controllers }) => controllers.map(({ kind }) => kind));
  const isOpenEnded = models.some(({ isUsers }) => isUsers);
  const kinds = new Set(
    manifests.flatMap((manifest) => [
      groupKindOf(manifest),
      ...createdBy(manifest).map((key) => parseKey(key).groupKind),
    ]),
  );
  const settings = new Map<string, Settings | undefined>();
  const settingsOf: World['settingsOf'] = (process, flux) => {
    const key = `${process.name} ${flux}`;
    if (!settings.has(key)) settings.set(key, Object.freeze(process.settings(flux, scenario)));
    return settings.get(key);
  };
  return {
    scenario,
    settingsOf,
    hasWork: memoize(({ controllers }) => isOpenEnded || controllers.some(({ kind }) => kinds.has(kind))),
    manifests,
    models,
    processes,
    reconciledKinds: [...new Set([...installed.keys(), ...reconciled])],
    installedCrd(kind) {
      if (installed.has(kind) && !kept.has(kind)) kept.set(kind, schemas?.kept(kind, scenario));
      return kept.get(kind);
    },
    isInstalledGroup: (group) => groups.has(group),
    awaitedCrd: (kind) => awaited.get(kind),
  };
}

/** A scenario as a system of machines. */
export class ClusterSystem implements System {
  readonly world: World;
  readonly properties: readonly Property[];
  readonly allowance = ALLOWANCE;
  readonly narrow = keepWatchesInOrder;
  private readonly listeners: readonly NonNullable<Model['onFact']>[];
  private readonly timelines = new Timelines();

  constructor(
    readonly scenario: Scenario,
    readonly extension: Extension = {},
  ) {
    const builtIn = propertiesSwitchedOn(scenario);
    const monitors = builtIn.flatMap(({ monitor }) => monitor ?? []);
    const world = worldOf(scenario, [
      runtimeModel,
      this.timelines.model,
      ...(extension.withoutFlux ? CLUSTER_MODELS : MODELS),
      ...(extension.models ?? []),
      ...monitors,
    ]);
    this.world = world;
    this.listeners = [
      ...world.models.map(({ comment }) => comment),
      ...world.models.map(({ onFact }) => onFact),
    ].filter((listener) => listener !== undefined);
    this.properties = [
      ...builtIn.map(({ name, judging }) => ({ name, ...judging(world) })),
      ...(extension.properties ?? []),
    ];
  }

  component(at: string): Component {
    const [name = ''] = at.split(' ', 1);
    const family = this.world.models.find(({ families }) => families?.[name])?.families?.[name];
    if (!family) throw new ModelMistake(`no model has a component '${at}'`);
    return family.component(at.slice(name.length + 1), this.world);
  }

  onFact(fact: Fact, tx: Transaction): void {
    const cluster = { tx, world: this.world };
    for (const listener of this.listeners) listener(fact, cluster);
  }

  boot({ timeline = this.scenario.timeline, slice, isCut, informers }: BootOptions = {}): Boot {
    const { world } = this;
    const order = this.timelines.register(timeline);
    return (tx) => {
      const cluster = { tx, world };
      if (slice) restrictTo(cluster, slice, isCut);
      if (informers) addNeighbours(tx, informers);
      for (const model of world.models) model.boot?.(cluster);
      for (const process of world.processes) startProcess(cluster, process);
      setUpCluster(cluster);
      if (Object.values(this.scenario.faults).some(Boolean)) tx.start(BUDGET);
      this.timelines.start(tx, order);
    };
  }
}
