import { ASSUMPTIONS } from '../../model/flux/releases.js';
import { displayKey, groupKindOf } from '../../model/kubernetes/object.js';
import { builtinType } from '../../model/kubernetes/resource-type.js';
import type { World } from '../../model/runtime/definition.js';
import { isFact } from '../../model/runtime/facts.js';
import type { Scenario } from '../../model/world/scenario.js';
import { waitingSteps } from '../../model/world/timeline.js';
import { formatDuration } from '../engine/duration.js';
import type { Run } from '../engine/run/simulation.js';
import type { Property } from '../engine/system.js';
import { breachKey } from '../engine/violation.js';
import type { FailedExpectation, Finding, Result } from '../report/report.js';
import { misspellingsIn, removedVersionOf } from '../scenario/misspellings.js';
import { maskerOf } from '../secrets/masker.js';
import { boundsOf, type Narrowing } from './bounds.js';
import type { ClusterSystem } from './cluster-system.js';
import { type Case, casesIn, type Evidence, isKnown } from './findings.js';
import { factsIn } from './run-facts.js';

function staticAssumptions({ scenario, manifests, models, installedCrd, awaitedCrd }: World): string[] {
  const kinds = [...new Set(manifests.map(groupKindOf))];
  const schemaless = kinds.filter(
    (kind) => !installedCrd(kind) && !awaitedCrd(kind) && (builtinType(kind)?.schemaless ?? true),
  );
  return [
    ...scenario.assume.map((name) => `${name}: ${ASSUMPTIONS[name]}`),
    ...(scenario.assumptions ?? []),
    ...manifests.flatMap((manifest) => models.flatMap((model) => model.unmodelled?.(manifest) ?? [])),
    ...manifests.flatMap(removedVersionOf),
    ...(schemaless.length > 0
      ? [
          `No schema, so maps merge and lists are replaced, with no defaults or validation: ${schemaless.sort().join(', ')}.`,
        ]
      : []),
  ];
}

/** Gathers what runs and searches show into one result. */
export class Ledger {
  readonly cases: Case[] = [];
  /** The violations shown so far, by `breachKey`. */
  readonly shown = new Set<string>();
  readonly judged = new Set<string>();
  /** Each is a reason why the result can't be `holds`. */
  readonly doubts = new Set<string>();
  readonly remarks = new Set<string>();
  readonly stats: { states: number; transitions: number; runs?: number } = { states: 0, transitions: 0 };
  coverage: Result['coverage'];
  seed: number | null = null;
  readonly narrowing: Narrowing = { takesReconcilesWhole: false, hurriesSources: false };
  private readonly assumptions: Set<string>;
  private expectations: Result['expectations'] = { passed: 0, failed: [] };
  private readonly started = performance.now();

  constructor(
    readonly system: ClusterSystem,
    readonly mode: Result['mode'],
    private readonly onFinding?: () => void,
  ) {
    this.assumptions = new Set(staticAssumptions(system.world));
    const misspelt = system.world.manifests.flatMap(misspellingsIn);
    for (const part of [...(system.scenario.unchecked ?? []), ...misspelt]) this.doubts.add(part);
  }

  get scenario(): Scenario {
    return this.system.scenario;
  }

  /** Notes what a run assumed and judged, whatever it showed. */
  observe(run: Run): void {
    for (const { text } of factsIn(run.instants, 'assumption')) this.assumptions.add(text);
    this.countJudged(run.space.judged);
  }

  countJudged(properties: Iterable<Property>): void {
    for (const { name } of properties) this.judged.add(name);
  }

  add(evidence: Evidence): void {
    const has = (key: string): boolean => this.cases.some(({ cause }) => breachKey(cause.root) === key);
    const fresh = casesIn(this.scenario, evidence, ({ root }) => has(breachKey(root)));
    for (const violation of evidence.witness.violations) this.shown.add(breachKey(violation));
    this.observe(evidence.witness.run);
    this.cases.push(...fresh);
    if (fresh.length > 0) this.onFinding?.();
  }

  amend(entry: Case, changes: Partial<Finding>): void {
    this.cases[this.cases.indexOf(entry)] = { ...entry, finding: { ...entry.finding, ...changes } };
  }

  /** Takes `expect`, `waitFor` and `refused` from a run of the scenario's own timeline. */
  checkExpectations(run: Run): void {
    const { timeline } = this.scenario;
    const outcomes = new Map<string, FailedExpectation | undefined>();
    const record = (position: number, at: number, message: string | undefined): void => {
      const { action, location } = timeline[position] ?? {};
      const key = `${position} ${message}`;
      if (outcomes.has(key) || (action?.type === 'expect' && this.mode !== 'replay')) return;
      outcomes.set(key, message === undefined ? undefined : { time: formatDuration(at), message, location });
    };
    for (const { at, steps } of run.instants) {
      for (const fact of steps.flatMap(({ move }) => move.facts))
        if (isFact(fact, 'expectation')) record(fact.position, at, fact.failure);
    }
    for (const position of waitingSteps(run.space.view(run.last.state))) {
      record(position, run.instants.at(-1)?.at ?? 0, 'the wait never ends, so the steps that follow it never run');
    }
    const failed = [...outcomes.values()].filter((outcome) => outcome !== undefined);
    this.expectations = { passed: outcomes.size - failed.length, failed };
  }

  /** `finished`: nothing more is going to be tried. */
  result(finished: boolean): Result {
    const complete = finished && this.doubts.size === 0;
    const order = this.system.properties.map(({ name }) => name);
    const findings = [...this.cases.map(({ finding }) => finding), ...(complete ? this.neverHappened() : [])];
    findings.sort((a, b) => order.indexOf(a.property) - order.indexOf(b.property));
    return maskerOf(this.scenario).mask({
      name: this.scenario.name,
      mode: this.mode,
      flux: this.system.extension.withoutFlux ? null : this.scenario.flux,
      verdict: findings.length > 0 ? 'violated' : complete ? 'holds' : 'inconclusive',
      complete,
      bounds: boundsOf(this.mode, this.scenario.faults, this.narrowing),
      assumptions: [...this.assumptions],
      notes: [...this.doubts, ...this.remarks, ...(complete ? this.absences() : [])],
      seed: this.seed,
      findings,
      expectations: this.expectations,
      coverage: this.coverage,
      stats: { ...this.stats, milliseconds: Math.round(performance.now() - this.started) },
    });
  }

  private unjudged(): Property[] {
    return this.system.properties.filter(({ name }) => !this.judged.has(name));
  }

  private neverHappened(): Finding[] {
    return this.unjudged()
      .filter(({ mode }) => mode === 'sometimes')
      .map(({ name }) => ({
        property: name,
        object: this.scenario.name,
        affects: [],
        explanation: `${name} happens in no run, so the other properties may hold only because nothing put them to the test.`,
        assumes: [],
        known: isKnown(this.scenario, name, ''),
        remedies: [],
        trace: { actions: [], prefix: [], loop: [] },
      }));
  }

  private absences(): string[] {
    const idle = this.unjudged().flatMap(({ name, mode }) => (mode === 'sometimes' ? [] : [name]));
    const gone = this.scenario.known.filter(
      ({ property, object }) =>
        !this.cases.some(
          ({ cause: { root } }) => root.property.name === property && (object ?? root.subject) === root.subject,
        ),
    );
    return [
      ...(idle.length > 0 ? [`nothing to judge for ${idle.join(', ')}`] : []),
      ...gone.map(
        ({ property, object }) =>
          `the known finding ${property}${object ? ` of ${displayKey(object)}` : ''} no longer occurs`,
      ),
    ];
  }
}
