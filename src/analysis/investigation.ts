import { LimitReached } from '../engine/errors.js';
import { type Collector, type Proof, type ProofOptions, Prover, type Witness } from '../engine/prove.js';
import type { Run } from '../engine/run/simulation.js';
import type { Schedule } from '../engine/schedule.js';
import type { Boot, System } from '../engine/system.js';
import type { Breach, Violation } from '../engine/violation.js';
import type { Result } from '../report/report.js';
import { type AnalysisOptions, type CompletedOptions, completed } from './options.js';
import type { Case, ResultBuilder, RootCause } from './result-builder.js';

/** The pipeline that every analysis goes through. A cluster and a system of plain machines each fill in their parts. */
export abstract class Investigation<C extends Case = Case> {
  readonly prover: Prover;
  readonly options: CompletedOptions;

  constructor(
    system: System,
    readonly results: ResultBuilder<C>,
    options: AnalysisOptions,
  ) {
    this.options = completed(options);
    this.prover = new Prover(system, {
      deadline: performance.now() + this.options.timeout,
      onProgress: (states) => this.options.onProgress(`${states} states`),
    });
  }

  /** Searches every order. */
  abstract check(): void;

  /** Explores, and then tries remedies. A limit ends either stage with what it has found. */
  run(explore: () => void): Result {
    const { results, prover, options } = this;
    untilLimit(explore, (limit) => results.inconclusiveReasons.add(prover.describe(limit)));
    options.onResult(this.report(true), true);
    untilLimit(
      () => options.remedies && this.tryRemedies(),
      ({ message }) => results.notes.add(`not all remedies were tried: ${message}`),
    );
    return this.report(true);
  }

  /** Makes one run. If the schedule no longer fits, that run says nothing of the saved finding, so a search follows. */
  replay(boot: Boot, collector: Collector, saved?: Schedule): Run {
    const { results, prover } = this;
    const { schedule = saved } = this.options;
    const drawn = schedule && 'faults' in schedule ? prover.scheduleOf(boot, schedule) : schedule;
    const witness = prover.confirm(boot, drawn);
    results.bounds.orders = 'one run, until its state repeats';
    results.stats.transitions = witness.run.instants.reduce((sum, { steps }) => sum + steps.length, 0);
    collector.add(witness);
    if (!witness.strayed) return witness.run;
    const instead = results.fails ? 'which went on in the default order' : 'so every order was searched in its place';
    results.notes.add(`the saved schedule does not fit this run, ${instead}`);
    if (!results.fails) this.check();
    return witness.run;
  }

  /** One search, counted in the result. Its doubts are the caller's to weigh. */
  prove(boot: Boot, options: Omit<ProofOptions, 'reduce'>): Proof {
    const proof = this.prover.prove(boot, { ...options, reduce: this.options.reduce });
    this.results.countWork(options.budget);
    const judged = [...(proof.searched?.judged ?? [])].filter(({ mode }) => mode !== 'sometimes');
    this.results.countJudged([...judged, ...this.prover.happened]);
    return proof;
  }

  /** Makes one case of each root cause among the violations that count. */
  protected collecting(caseOf: (witness: Witness, cause: RootCause) => C, counts = (_: Breach) => true): Collector {
    const { results } = this;
    const ignores = (breach: Breach): boolean => !counts(breach) || results.has(breach);
    const newCauses = (run: Run, violations: readonly Violation[]): RootCause[] =>
      violations.every(ignores)
        ? []
        : this.causesIn(run, violations.filter(counts)).filter(({ root }) => !results.has(root));
    return {
      ignores,
      isNew: ({ run, violations }) => newCauses(run, violations).length > 0,
      add: (witness) => {
        const causes = newCauses(witness.run, witness.violations);
        const counted = { ...witness, violations: witness.violations.filter(counts) };
        this.observe(witness.run);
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
