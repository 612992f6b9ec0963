import { KindNames } from '../../model/custom/kind-names.js';
import { Modelled } from '../../model/custom/needs.js';
import { CRD_KIND, type GroupKind, groupKindOf, kindDefinedBy } from '../../model/kubernetes/object.js';
import type { Model, World } from '../../model/runtime/definition.js';
import { SAME_END_STATE } from '../../model/world/programs.js';
import type { Scenario } from '../../model/world/scenario.js';
import { propertiesSwitchedOn } from '../../properties/catalogue.js';
import { monitored } from '../../properties/custom/judging.js';
import { ClusterSystem } from '../analysis/cluster-system.js';
import { type Code, declaredIn } from '../custom/own-code.js';
import type { Fact, Judgement, Property } from '../engine/system.js';
import { type Violation, violationKey } from '../engine/violation.js';
import { allManifests } from '../scenario/scenario-manifests.js';
import type { ClusterFact } from './cluster.js';
import { MonitorState } from './monitor-state.js';
import { JUDGED_BUILT_INS } from './supported.js';

export interface Observed extends Violation {
  /** By the journal's clock, for what is wrong at once. Otherwise it lasted to the end of the run. */
  readonly at?: number;
  /** For a difference from the run without faults: the field. */
  readonly path?: string;
  /** For such a difference before the end: the step that came next. */
  readonly before?: number;
}

/** The properties of a scenario, which all its runs share. */
export class Properties {
  readonly all: readonly Property[];
  readonly monitors: readonly Model[];
  readonly world: World;
  /** The kinds whose objects should become Ready. It grows with the definitions that the runs create. */
  readonly customKinds: GroupKind[] = [];
  /** A run may end before a deadline does. These judge what is then still owed. */
  readonly withoutDeadlines: readonly Property[];

  constructor(scenario: Scenario, code: Code | undefined, hasFaults: boolean) {
    const own = code?.properties.filter(({ name }) => scenario.properties[name] !== false) ?? [];
    const kinds = new KindNames(allManifests(scenario), code ? declaredIn(code) : [], new Modelled());
    const { model, properties } = monitored(own, kinds);
    const builtIn = propertiesSwitchedOn(scenario).filter(({ name }) => JUDGED_BUILT_INS.includes(name));
    const compares = hasFaults && scenario.properties[SAME_END_STATE] !== false;
    this.world = { ...new ClusterSystem(scenario).world, reconciledKinds: this.customKinds };
    this.monitors = [...builtIn.flatMap(({ monitor }) => monitor ?? []), model];
    this.all = [
      ...builtIn.map(({ name, judging }) => ({ name, ...judging(this.world) })),
      ...properties,
      ...(compares ? [{ name: SAME_END_STATE, mode: 'eventually-always' } as const] : []),
    ];
    const timed = own.filter(({ within }) => within !== undefined);
    this.withoutDeadlines = monitored(
      timed.map((each) => ({ ...each, within: undefined })),
      kinds,
    ).properties;
  }

  named(name: string): Property | undefined {
    return this.all.find((property) => property.name === name);
  }
}

/** Judges one run as it goes. */
export class Judge {
  readonly judged = new Set<Property>();
  private readonly atOnce = new Map<string, Observed>();
  private readonly state: MonitorState;

  constructor(
    private readonly properties: Properties,
    private readonly clocks: { journal(): number; programs(): number },
  ) {
    this.state = new MonitorState((fact) => this.follow(fact), clocks.programs);
  }

  onFact(fact: ClusterFact): void {
    const { customKinds } = this.properties;
    if (fact.kind === 'write') this.state.store(fact.object, fact.after);
    const defined =
      fact.kind === 'write' && fact.after && groupKindOf(fact.after) === CRD_KIND && kindDefinedBy(fact.after);
    if (defined && !customKinds.includes(defined)) customKinds.push(defined);
    this.checkDeadlines();
    this.follow(fact);
  }

  /** What has been wrong at some moment, and must never be. */
  immediate(): Observed[] {
    this.checkDeadlines();
    return [...this.atOnce.values()];
  }

  /** What is wrong now, and must not stay so. */
  lasting(): Observed[] {
    const { all, withoutDeadlines } = this.properties;
    return [...all, ...withoutDeadlines].flatMap(({ name, mode, judge }) => {
      const property = this.properties.named(name) as Property;
      const judgements = mode === 'eventually-always' ? (judge?.(this.state) ?? []) : [];
      if (judgements.length > 0) this.judged.add(property);
      return judgements.flatMap(({ status, subject, detail }) =>
        status === 'ok' ? [] : { property, subject, detail },
      );
    });
  }

  private checkDeadlines(): void {
    for (const property of this.properties.all)
      if (property.everyStep) this.record(property, property.judge?.(this.state));
  }

  private follow(fact: Fact): void {
    const { all, monitors, world } = this.properties;
    for (const property of all) this.record(property, property.judgeFact?.(fact));
    for (const monitor of monitors) monitor.onFact?.(fact, { tx: this.state.asTransaction, world });
  }

  private record(property: Property, judgements: readonly Judgement[] = []): void {
    for (const { status, subject, detail } of judgements) {
      this.judged.add(property);
      const violation = { property, subject, detail, at: this.clocks.journal() };
      if (property.mode === 'always' && status === 'bad' && !this.atOnce.has(violationKey(violation)))
        this.atOnce.set(violationKey(violation), violation);
    }
  }
}
