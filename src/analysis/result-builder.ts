import type { Counterexample } from '../engine/checker.js';
import type { Property } from '../engine/system.js';
import { type Violation, violationKey } from '../engine/violation.js';
import { joinAssumptions } from '../report/assumptions.js';
import type { Assumption, Change, Finding, Result } from '../report/report.js';

/** A violation that no other explains. */
export interface RootCause {
  readonly root: Violation;
  /** The objects that wait for it, or are caught up in it. */
  readonly affects: readonly string[];
  /** The objects that wait for each other in a circle, or take turns to change something. The root is among them. */
  readonly circle: readonly string[];
}

export interface Reported {
  readonly cause: RootCause;
  readonly finding: Finding;
}

/** A finding, with the confirmed run that shows it. */
export interface Case extends Reported {
  readonly counterexample: Counterexample;
}

/** Gathers what runs and searches show into one result. It holds only if it is finished, with no reason left not to. */
export class ResultBuilder<C extends Reported = Case> {
  readonly cases: C[] = [];
  readonly inconclusiveReasons = new Set<string>();
  readonly notes = new Set<string>();
  readonly bounds: Record<string, string> = {};
  readonly stats: { states: number; transitions: number; runs?: number } = { states: 0, transitions: 0 };
  expectations: Result['expectations'] = { passed: 0, failed: [] };
  assumptions: readonly Assumption[] = [];
  coverage: Result['coverage'];
  depth: Result['depth'];
  checked: Result['checked'];
  suggestedSettings: Result['suggestedSettings'];
  seed: number | null = null;
  private change: Change | undefined;
  /** The findings that need no run. */
  private evident: readonly Finding[] = [];
  private readonly judged = new Set<Property>();
  private readonly started = performance.now();

  constructor(
    private readonly heading: Pick<Result, 'name' | 'mode' | 'flux'>,
    private readonly properties: readonly Property[],
    private readonly known: readonly { readonly property: string; readonly object?: string }[] = [],
  ) {}

  /** Whether there is a finding that is not `known`. */
  get fails(): boolean {
    return this.cases.some(({ finding }) => !finding.known);
  }

  /** The case of the finding that the result lists first. */
  get first(): C | undefined {
    return this.cases.toSorted((a, b) => this.order(a.finding, b.finding))[0];
  }

  has(violation: Violation): boolean {
    return this.cases.some(({ cause }) => violationKey(cause.root) === violationKey(violation));
  }

  countJudged(properties: Iterable<Property>): void {
    for (const property of properties) this.judged.add(property);
  }

  countWork({ states, transitions }: { states: number; transitions: number }): void {
    this.stats.states += states;
    this.stats.transitions += transitions;
  }

  /** Makes it the result of a change. One that reaches nothing holds, although no property has anything to judge. */
  judgeChange(change: Change, evident: readonly Finding[]): void {
    this.change = change;
    this.evident = evident;
  }

  amend(entry: C, changes: Partial<Finding>): void {
    this.cases[this.cases.indexOf(entry)] = { ...entry, finding: { ...entry.finding, ...changes } };
  }

  /** `finished`: nothing more is going to be tried. */
  build(finished: boolean): Result {
    const { expectations } = this;
    const isClean = finished && this.inconclusiveReasons.size === 0;
    const findings = [
      ...this.cases.map(({ finding }) => finding),
      ...this.evident,
      ...(isClean ? this.neverHappened() : []),
    ];
    findings.sort((a, b) => this.order(a, b));
    const isVacuous =
      isClean &&
      !this.change &&
      this.judged.size + findings.length + expectations.passed + expectations.failed.length === 0;
    const complete = isClean && !isVacuous;
    const last = isVacuous
      ? ['nothing was checked: no property had anything to judge']
      : complete && !this.change
        ? this.absences()
        : [];
    return {
      ...this.heading,
      verdict: findings.length > 0 ? 'violated' : complete ? 'holds' : 'inconclusive',
      complete,
      bounds: { ...this.bounds },
      ...joinAssumptions(this.assumptions),
      notes: [...this.inconclusiveReasons, ...this.notes, ...last],
      seed: this.seed,
      findings,
      expectations,
      coverage: this.coverage,
      depth: this.depth,
      checked: this.checked,
      change: this.change,
      suggestedSettings: this.suggestedSettings,
      stats: { ...this.stats, milliseconds: Math.round(performance.now() - this.started) },
    };
  }

  private order(a: Finding, b: Finding): number {
    const place = ({ property }: Finding): number => this.properties.findIndex(({ name }) => name === property);
    return place(a) - place(b);
  }

  private unjudged(): Property[] {
    return this.properties.filter((property) => !this.judged.has(property));
  }

  private neverHappened(): Finding[] {
    return this.unjudged()
      .filter(({ mode }) => mode === 'sometimes')
      .map(({ name }) => ({
        property: name,
        object: this.heading.name,
        affects: [],
        explanation: `${name} happens in no run, so the other properties may hold only because nothing put them to the test.`,
        assumes: [],
        known: this.known.some(({ property, object }) => property === name && !object),
        remedies: [],
        trace: { actions: [], prefix: [], loop: [] },
      }));
  }

  private absences(): string[] {
    const idle = this.unjudged().flatMap(({ name, mode }) => (mode === 'sometimes' ? [] : [name]));
    const gone = this.known.filter(
      ({ property, object }) =>
        !this.cases.some(
          ({ finding }) => finding.property === property && (object ?? finding.object) === finding.object,
        ),
    );
    return [
      ...(idle.length > 0 ? [`nothing to judge for ${idle.join(', ')}`] : []),
      ...gone.map(
        ({ property, object }) => `the known finding ${property}${object ? ` of ${object}` : ''} no longer occurs`,
      ),
    ];
  }
}
