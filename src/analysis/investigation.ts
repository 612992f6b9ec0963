import { Checker, type Collector, type Counterexample, type Proof, type ProofOptions } from '../engine/checker.js';
import { LimitReached } from '../engine/errors.js';
import { asFarAsItGoes } from '../engine/run/counterexample.js';
import type { Run } from '../engine/run/simulation.js';
import type { Schedule } from '../engine/schedule.js';
import type { Boot, System } from '../engine/system.js';
import type { Violation } from '../engine/violation.js';
import type { Result } from '../report/report.js';
import { type AnalysisOptions, type CompletedOptions, completed } from './options.js';
import type { Case, ResultBuilder, RootCause } from './result-builder.js';

/** The pipeline that every analysis goes through. A cluster and a system of plain machines each fill in their parts. */
export abstract class Investigation<S extends System = System, C extends Case = Case> {
  readonly checker: Checker;
  readonly options: CompletedOptions;

  constructor(
    readonly system: S,
    readonly results: ResultBuilder<C>,
    options: AnalysisOptions,
  ) {
    this.options = completed(options);
    this.checker = new Checker(system, {
      deadline: performance.now() + this.options.timeout,
      onProgress: (states) => this.options.onProgress(`${states} states`),
    });
  }

  /** Searches every order. */
  abstract check(): void;

  /** Explores, and then tries remedies. A limit ends either stage with what it has found. */
  run(explore: () => void): Result {
    const { results, checker, options } = this;
    untilLimit(explore, (limit) => results.inconclusiveReasons.add(checker.describe(limit)));
    options.onResult(this.report(true), true);
    untilLimit(
      () => options.remedies && this.tryRemedies(),
      ({ message }) => results.notes.add(`not all remedies were tried: ${message}`),
    );
    return this.report(true);
  }

  /** Makes one run. If the schedule no longer fits, that run says nothing of the saved finding, so a search follows. */
  replay(boot: Boot, collector: Collector, saved?: Schedule): Run {
    const { results, checker } = this;
    const { schedule = saved } = this.options;
    const drawn = schedule && 'faults' in schedule ? checker.scheduleOf(boot, schedule) : schedule;
    const counterexample = asFarAsItGoes(() => checker.confirm(boot, drawn));
    results.bounds.orders = 'one run, until its state repeats';
    results.stats.transitions = counterexample.run.instants.reduce((sum, { steps }) => sum + steps.length, 0);
    collector.add(counterexample);
    if (counterexample.cutBy) throw counterexample.cutBy;
    if (!counterexample.strayed) return counterexample.run;
    const instead = results.fails ? 'which went on in the default order' : 'so every order was searched in its place';
    results.notes.add(`the saved schedule does not fit this run, ${instead}`);
    if (!results.fails) this.check();
    return counterexample.run;
  }

  /** One search, counted in the result. Its inconclusive reasons are the caller's to weigh. */
  prove(boot: Boot, options: Omit<ProofOptions, 'reduce'>): Proof {
    const proof = this.checker.prove(boot, { ...options, reduce: this.options.reduce });
    this.results.countWork(options.budget);
    const judged = [...(proof.searched?.judged ?? [])].filter(({ mode }) => mode !== 'sometimes');
    this.results.countJudged([...judged, ...this.checker.happened]);
    return proof;
  }

  /** Makes one case of each root cause among the violations that count. */
  protected collecting(
    caseOf: (counterexample: Counterexample, cause: RootCause) => C,
    counts = (_: Violation) => true,
  ): Collector {
    const { results } = this;
    const ignores = (violation: Violation): boolean => !counts(violation) || results.has(violation);
    const newCauses = (run: Run, violations: readonly Violation[]): RootCause[] =>
      violations.every(ignores)
        ? []
        : this.causesIn(run, violations.filter(counts)).filter(({ root }) => !results.has(root));
    return {
      ignores,
      isNew: ({ run, violations }) => newCauses(run, violations).length > 0,
      add: (counterexample) => {
        const causes = newCauses(counterexample.run, counterexample.violations);
        const counted = { ...counterexample, violations: counterexample.violations.filter(counts) };
        this.observe(counterexample.run);
        results.cases.push(...causes.map((cause) => caseOf(counted, cause)));
        if (causes.length > 0) this.options.onResult(this.report(false), false);
      },
    };
  }

  protected causesIn(_: Run, violations: readonly Violation[]): RootCause[] {
    return violations.map((root) => ({ root, affects: [], circle: [] }));
  }

  /** Notes what a run judged, whatever it showed. */
  protected observe(run: Run): void {
    this.results.countJudged(run.space.judged);
  }

  protected tryRemedies(): void {}

  protected report(finished: boolean): Result {
    return this.results.build(finished);
  }
}

function untilLimit(work: () => unknown, onLimit: (limit: LimitReached) => void): void {
  try {
    work();
  } catch (error) {
    if (!(error instanceof LimitReached)) throw error;
    onLimit(error);
  }
}
