import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import { displayKey } from '../../model/kubernetes/object.js';
import { allows } from '../../model/runtime/faults.js';
import type { InjectedFault } from '../../model/world/programs.js';
import { FAULT_KINDS } from '../../model/world/scenario.js';
import { faultCount } from '../analysis/bounds.js';
import { type AnalysisOptions, type CompletedOptions, completed } from '../analysis/options.js';
import type { Reported, ResultBuilder } from '../analysis/result-builder.js';
import { plural } from '../report/terminal.js';
import { Confirmer, struckIn } from './confirmation.js';
import { Norm } from './end-state.js';
import { BUDGET_OF, drawFaults, planFaults } from './fault-plan.js';
import { describeFault, findingOf, rootsIn, troubleNotes } from './findings.js';
import { timeText } from './journal.js';
import type { Observed } from './judge.js';
import { type RunPlan, type RunRecord, runOnce } from './run.js';
import type { Setting } from './stage.js';

export interface ProgramCase extends Reported {
  readonly faults: readonly InjectedFault[];
}

const DEFAULT_BUDGETS = { any: 2 };
const RANDOM_RUNS = 10;
/** Runs mostly wait, so more of them than cores go side by side. */
const RUNS_PER_CORE = 2;
const MOST_SIDE_BY_SIDE = 8;
const PAUSE_MARGIN = 1.25;
/** Far enough from the first that no uid or generated name is the same. */
const OTHER_REVISION = 500_000;

/** Makes the runs of `replay` or `fuzz`, and reports only what happens twice. */
export class ProgramInvestigation {
  private readonly options: CompletedOptions;
  private readonly inTurn: ReturnType<typeof pLimit>;
  private readonly running = new Set<Promise<unknown>>();
  private readonly confirmer = new Confirmer((faults) => this.run({ faults }));
  private usual: RunPlan['usual'];
  private hasTrouble = false;

  constructor(
    private readonly setting: Setting,
    private readonly results: ResultBuilder<ProgramCase>,
    private readonly given: AnalysisOptions,
    private readonly onFinding: () => void,
  ) {
    this.options = completed(given);
    this.inTurn = pLimit(
      Math.max(1, given.workers ?? Math.min(RUNS_PER_CORE * availableParallelism(), MOST_SIDE_BY_SIDE)),
    );
  }

  async replay(): Promise<void> {
    const { results } = this;
    const faults = this.setting.scenario.inject ?? [];
    results.bounds.orders = 'one run in real time';
    results.bounds.faults = faults.map(describeFault).join('; ') || 'none';
    const first = faults.length === 0 ? await this.withoutFaults(false) : await this.learn();
    if (!first || faults.length === 0) return;
    const run = await this.run({ faults });
    await this.judge(run);
    for (const fault of faults.filter((each) => !run.struck.has(each)))
      results.inconclusiveReasons.add(
        `the saved fault never struck (${describeFault(fault)}); the program has changed, so run fuzz`,
      );
  }

  async fuzz(): Promise<void> {
    const { results, options, given } = this;
    const { faults: written } = this.setting.scenario;
    const budgets = Object.keys(written).length > 0 ? written : DEFAULT_BUDGETS;
    const unknown = FAULT_KINDS.filter((kind) => written[kind] && !Object.values(BUDGET_OF).includes(kind));
    if (unknown.length > 0) results.inconclusiveReasons.add(`${unknown.join(' and ')} can't strike a real program`);
    results.seed = options.seed;
    results.bounds.orders = 'those that the runs happened to take, in real time';
    results.bounds.faults = 'none';
    const first = await this.learn();
    if (!first || !this.usual) return;
    const plan = planFaults(first, this.usual.norm, budgets);
    const { runs = plan.singles.length + RANDOM_RUNS } = given;
    const { index, count } = options.shard;
    const share = <Item>(all: readonly Item[]): Item[] => all.filter((_, at) => at % count === index);
    const singles = plan.singles.slice(0, runs);
    const made = await this.tryAll(share(singles).map((fault) => [fault]));
    const drawn = results.fails ? [] : drawFaults(plan, budgets, runs - singles.length, options.seed);
    await this.tryAll(share(drawn));
    const missed = made.filter((hasStruck) => !hasStruck).length;
    const kinds = Object.entries(BUDGET_OF).flatMap(([name, kind]) =>
      allows(budgets, kind) && singles.some(({ fault }) => fault === name) ? name : [],
    );
    const random =
      drawn.length > 0 ? `, then ${plural(drawn.length, 'random run')} with up to ${faultCount(budgets)}` : '';
    if (singles.length > 0)
      results.bounds.faults = `${plural(singles.length, 'single fault')} (${kinds.join(', ')})${random}`;
    if (singles.length < plan.singles.length)
      results.notes.add(
        `only ${singles.length} of the ${plan.singles.length} single faults were tried; raise --runs for the rest`,
      );
    if (missed > 0)
      results.notes.add(
        `${plural(missed, 'single fault')} never struck, as the program does not make the same requests in every run`,
      );
  }

  /** Waits for the runs that are being ended, and notes what was seen only once. */
  async finish(): Promise<void> {
    await Promise.allSettled(this.running);
    for (const doubt of this.confirmer.doubts) this.results.inconclusiveReasons.add(doubt);
  }

  private async run(plan: RunPlan): Promise<RunRecord> {
    const { results, options } = this;
    const running = this.inTurn(() => runOnce(this.setting, { usual: this.usual, ...plan }));
    this.running.add(running);
    const run = await running.finally(() => this.running.delete(running));
    results.stats.runs = (results.stats.runs ?? 0) + 1;
    results.countJudged(run.judged);
    options.onProgress(plural(results.stats.runs, 'run'));
    return run;
  }

  /** Judges the timeline as it is. Gives the runs, unless they went wrong. */
  private async withoutFaults(isPatient: boolean): Promise<[RunRecord, RunRecord] | undefined> {
    const { results } = this;
    const another = (): Promise<RunRecord> => this.run({ faults: [], isPatient, firstRevision: OTHER_REVISION });
    const [first, early] = await Promise.all([this.run({ faults: [], isPatient }), isPatient ? another() : undefined]);
    const isFailed = [...first.expectations.values()].some(Boolean) || first.violations.length > 0;
    const second = early ?? (isFailed && !first.trouble ? await another() : first);
    const failed = [...first.expectations].flatMap(([number, failure]) => {
      const once = failure ?? second.expectations.get(number);
      if (failure && second.expectations.get(number)) return [failure];
      if (once) results.inconclusiveReasons.add(`step ${number} failed in only one of two runs: ${once.message}`);
      return [];
    });
    results.expectations = { passed: [...first.expectations.values()].filter((failure) => !failure).length, failed };
    await this.judge(first, second === first ? undefined : second);
    if (second !== first) await this.judge(second, first);
    if (first.trouble || second.trouble) return undefined;
    for (const [request, code] of first.failing)
      results.inconclusiveReasons.add(`a request still fails at the end, without faults: ${request} gets ${code}`);
    if (!first.calls.some(({ isWrite }) => isWrite) && results.expectations.passed === 0)
      results.inconclusiveReasons.add(
        'the programs changed nothing in the cluster; if they are slow to act, raise "quiet"',
      );
    return [first, second];
  }

  /** Learns what runs without faults are like. If those fail, there is nothing that faults could add. */
  private async learn(): Promise<RunRecord | undefined> {
    const { results } = this;
    const [first, second] = (await this.withoutFaults(true)) ?? [];
    if (!first || !second) return undefined;
    if (
      results.fails ||
      results.expectations.failed.length > 0 ||
      first.violations.some(({ property }) => property.name === 'settles')
    ) {
      results.inconclusiveReasons.add('no fault was tried, since the timeline fails without any');
      return undefined;
    }
    // A program that is known to pause for longer than the quiet time could make its mistake after such a pause.
    const lastQuiet = Math.max(this.setting.quiet, PAUSE_MARGIN * Math.max(first.longestPause, second.longestPause));
    if (lastQuiet > this.setting.quiet)
      results.notes.add(
        `a program went on after ${timeText(lastQuiet / PAUSE_MARGIN)} of quiet, so each run ends with ${timeText(lastQuiet)} of it`,
      );
    this.usual = { norm: new Norm(first.snapshots, second.snapshots), watches: first.watches, lastQuiet };
    this.noteUnstable();
    return first;
  }

  private noteUnstable(): void {
    this.results.assumptions = [...(this.usual?.norm.unstable ?? [])].flatMap(([object, paths]) =>
      [...paths].map((path) => ({
        text: `${path || 'whether it exists'} differs between runs without faults, so it is not compared`,
        objects: [displayKey(object)],
      })),
    );
  }

  /** Says for each run whether its faults struck. A few are started at a time, so that a confirmation need not wait for all. */
  private tryAll(plans: readonly InjectedFault[][]): Promise<boolean[]> {
    return pLimit(this.inTurn.concurrency).map(plans, async (faults) => {
      const run = await this.run({ faults });
      await this.judge(run);
      return run.struck.size === faults.length;
    });
  }

  /** `again` is another run with the same faults, if there is one already. */
  private async judge(run: RunRecord, again?: RunRecord): Promise<void> {
    const { results, setting } = this;
    if (run.trouble && !this.hasTrouble)
      for (const note of troubleNotes(run.trouble, struckIn(run))) results.inconclusiveReasons.add(note);
    this.hasTrouble ||= run.trouble !== undefined;
    const repeats = again ? [again] : [];
    for (const violation of rootsIn(run, setting.scenario)) {
      const confirmation = await this.confirmer.confirm(run, violation, repeats);
      if (confirmation.is === 'confirmed') this.report(confirmation.run, violation);
      if (confirmation.is !== 'chance') continue;
      this.usual?.norm.ignore(violation.subject, violation.path ?? '');
      this.noteUnstable();
      // Another difference in the same run may be real.
      return this.judge({ ...run, violations: run.violations.filter((each) => each !== violation) }, repeats.at(-1));
    }
  }

  private report(run: RunRecord, root: Observed): void {
    if (this.results.has(root)) return;
    const finding = findingOf(this.setting, run, root);
    this.results.cases.push({ finding, cause: { root, affects: [], circle: [] }, faults: struckIn(run) });
    this.onFinding();
  }
}
