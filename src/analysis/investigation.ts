import type { Scenario, TimelineStep } from '../../model/world/scenario.js';
import { valueAt } from '../engine/json.js';
import type { Attempt } from '../engine/moves.js';
import { Prover, type Witness } from '../engine/prove.js';
import { HOT_LOOP_PROPERTY } from '../engine/system.js';
import type { Breach, Violation } from '../engine/violation.js';
import type { Result } from '../report/report.js';
import { ClusterSystem } from './cluster-system.js';
import type { Evidence } from './findings.js';
import { Ledger } from './ledger.js';
import type { AnalysisOptions } from './options.js';

const repeatsForEver = ({ every, until }: TimelineStep): boolean => every !== undefined && until === undefined;

/** The timeline with its repeating steps ended, two laps after its last single step. */
export function withoutRepeats(timeline: readonly TimelineStep[]): TimelineStep[] {
  const end = Math.max(0, ...timeline.map(({ at, latest, until }) => until ?? latest ?? at ?? 0));
  return timeline.map((step) => (repeatsForEver(step) ? { ...step, until: end + 2 * (step.every ?? 0) } : step));
}

/** One analysis of one scenario. */
export class Investigation {
  readonly system: ClusterSystem;
  readonly prover: Prover;
  readonly ledger: Ledger;
  /** Whether controllers kept changing things in a run with repeating steps, which they may only be answering. */
  suspectsRestlessness = false;

  constructor(
    scenario: Scenario,
    mode: Result['mode'],
    readonly options: AnalysisOptions,
  ) {
    const { timeout, onProgress, onResult, extension } = options;
    this.system = new ClusterSystem(scenario, extension);
    this.prover = new Prover(this.system, {
      deadline: timeout === undefined ? undefined : performance.now() + timeout,
      onProgress: onProgress && ((states) => onProgress(`${states} states`)),
    });
    this.ledger = new Ledger(this.system, mode, onResult && (() => onResult(this.ledger.result(false), false)));
  }

  /** Answers to a repeating step don't count against `settles`, which is judged once such steps have stopped. */
  counts(breach: Breach & Partial<Violation>, timeline: readonly TimelineStep[]): boolean {
    const isHot = breach.subject === '' || valueAt(breach.detail, 'hot') === true;
    const excused = breach.property.name === HOT_LOOP_PROPERTY && !isHot && timeline.some(repeatsForEver);
    this.suspectsRestlessness ||= excused && timeline === this.system.scenario.timeline;
    return !excused;
  }

  add(evidence: Evidence): void {
    const violations = evidence.witness.violations.filter((violation) => this.counts(violation, evidence.timeline));
    this.ledger.add({ ...evidence, witness: { ...evidence.witness, violations } });
  }

  /** The default order finds most of what there is to find, and at once. */
  runByDefault(attempted?: Set<Attempt>): Witness {
    const { timeline } = this.system.scenario;
    const boot = this.system.boot();
    const witness = this.prover.run(boot, undefined, attempted);
    this.ledger.observe(witness.run);
    this.ledger.checkExpectations(witness.run);
    if (witness.violations.some((violation) => this.counts(violation, timeline))) {
      this.add({ witness: this.prover.confirm(boot), timeline });
    }
    return witness;
  }

  /** Adds what `settles` finds in the default order, with the repeating steps stopped. */
  runWithoutRepeats(): void {
    const timeline = withoutRepeats(this.system.scenario.timeline);
    const boot = this.system.boot({ timeline });
    if (this.prover.run(boot).violations.some(isRestless))
      this.addRestless({ witness: this.prover.confirm(boot), timeline });
  }

  addRestless({ witness, timeline }: Evidence): void {
    this.ledger.add({ witness: { ...witness, violations: witness.violations.filter(isRestless) }, timeline });
  }
}

export const isRestless = ({ property }: Breach): boolean => property.name === HOT_LOOP_PROPERTY;
