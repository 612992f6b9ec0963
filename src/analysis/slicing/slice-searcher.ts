import { displayKey } from '../../../model/kubernetes/object.js';
import type { TimelineStep } from '../../../model/world/scenario.js';
import { Budget } from '../../engine/budget.js';
import type { Collector, Proof } from '../../engine/checker.js';
import type { FaultSort } from '../../engine/run/single-faults.js';
import type { Level } from '../../engine/search/instant-steps.js';
import { Chains } from '../../engine/search/reductions/chains.js';
import { type Searched, search } from '../../engine/search/search.js';
import type { Sparing } from '../../engine/step/moves.js';
import type { Boot } from '../../engine/system.js';
import type { Violation } from '../../engine/violation.js';
import { depthInWords } from '../../report/depth.js';
import { plural } from '../../report/terminal.js';
import type { ClusterSystem } from '../cluster-system.js';
import type { Investigation } from '../investigation.js';
import { ALL, type Task } from '../plan.js';
import type { RootCause } from '../result-builder.js';
import type { Allowance } from './allowances.js';
import { Occurrences } from './occurrence.js';
import type { Slices } from './slices.js';

const STATES_FOR_PHASES = 20_000;
const INSTANTS_FOR_A_SWEEP = 20_000;

/** Makes single searches of one timeline's slices. */
export class SliceSearcher {
  private readonly whole: Boot;
  /** Slices with the same hurried sources share their memoised chains. */
  private readonly chains = new Map<string, Chains>();
  private readonly occurrences: Occurrences;

  constructor(
    private readonly investigation: Investigation<ClusterSystem>,
    private readonly slices: Slices,
    private readonly timeline: readonly TimelineStep[],
    private readonly collector: Collector,
  ) {
    this.whole = investigation.system.boot({ timeline });
    this.occurrences = new Occurrences(investigation.results);
  }

  isWhole({ slice }: Task): boolean {
    return slice.length === this.slices.everything.length;
  }

  /** A subject that is no reconciled object, such as the cluster as a whole, is for the widest slice to show. */
  concerns(task: Task, { root, affects }: RootCause): boolean {
    if (this.slices.own) return this.canJudge(task, root);
    return this.isWhole(task) || [root.subject, ...affects].some((key) => task.slice.includes(key));
  }

  /** Tries each fault at each call of the slice's default run, until there `isEnough`. */
  sweep(task: Task, sort: FaultSort, isEnough: () => boolean): void {
    const [whole, collector] = [this.whole, this.collectorFor(task)];
    const { checker, results, options } = this.investigation;
    options.onProgress('trying each fault in the default order');
    const goesOn = (instants: number): boolean => instants < INSTANTS_FOR_A_SWEEP && !isEnough();
    results.stats.runs =
      (results.stats.runs ?? 0) +
      checker.sweep(this.bootOf(task), { sort, isSpared: this.sparing(task) }, { whole, collector }, goesOn);
  }

  search(task: Task, { states: maxStates, lowered }: Allowance): Proof & { readonly states: number } {
    const { investigation, whole } = this;
    const collector = this.collectorFor(task);
    const { checker, options } = investigation;
    const isBrief = lowered === 'by a finding';
    const budgetOf = (states: number): Budget => new Budget({ ...checker.limits, maxStates: states });
    options.onProgress(`searching ${nameOf(task)}`);
    const [boot, budget] = [this.bootOf(task), budgetOf(maxStates)];
    const orders = { level: this.levelOf(task), isUndisturbed: task.isFaultless };
    const proof = investigation.prove(boot, { budget, whole, collector, isBrief, ...orders });
    const { searched } = proof;
    this.slices.learn(searched?.attempted ?? []);
    if (searched && !searched.limit) {
      const precision = { ...orders, reduce: true, mergesZones: false, keepPhases: true, passesLivelocks: true };
      const again = (): Searched => search(checker.fast, boot, budgetOf(STATES_FOR_PHASES), precision);
      const concerns = (cause: RootCause): boolean => this.concerns(task, cause);
      const isInevitable = (violation: Violation): boolean =>
        this.canJudge(task, violation) && searched.isInevitable(violation);
      this.occurrences.mark(task.interruptions, concerns, { isInevitable }, again);
    }
    return { ...proof, states: budget.states };
  }

  /** Whether the search suspects something that is its to judge, and that is not reported. */
  leavesOpen(task: Task, { searched }: Proof): boolean {
    const { ignores } = this.collectorFor(task);
    const { happened } = this.investigation.checker;
    return searched?.suspects.some((suspect) => !happened.has(suspect.property) && !ignores(suspect)) ?? false;
  }

  private canJudge(task: Task, violation: Violation): boolean {
    return this.isWhole(task) || (this.slices.own?.canJudge(task.slice, violation) ?? true);
  }

  private collectorFor(task: Task): Collector {
    const { collector } = this;
    return { ...collector, ignores: (each) => collector.ignores(each) || !this.canJudge(task, each) };
  }

  private bootOf(task: Task): Boot {
    const { timeline } = this;
    const { slice, isCut } = task;
    if (this.isWhole(task)) return this.whole;
    return this.investigation.system.boot({
      timeline,
      slice,
      isCut,
      informers: this.slices.own?.informersAround(slice),
    });
  }

  private levelOf(task: Task): Level | undefined {
    const { interruptions, hurried } = task;
    if (interruptions === ALL) return undefined;
    const { slices, investigation } = this;
    const chains =
      this.chains.get(String(hurried)) ??
      new Chains(
        investigation.checker.fast,
        hurried.length > 0 ? (offer) => hurried.includes(slices.reconciledIn(offer)) : undefined,
      );
    this.chains.set(String(hurried), chains);
    return { chains, interruptions, isSpared: this.sparing(task) };
  }

  private sparing({ spared }: Task): Sparing {
    const known = new Map<number, boolean>();
    return (offer) => {
      const isSpared = known.get(offer.actor) ?? spared.includes(this.slices.reconciledIn(offer));
      known.set(offer.actor, isSpared);
      return isSpared;
    };
  }
}

/** As in `HelmChart/apps/web and 2 more objects with up to 1 interruption`. */
export function nameOf({ subject, slice, interruptions }: Task): string {
  const rest = slice.length > 1 ? ` and ${plural(slice.length - 1, 'more object')}` : '';
  const name = subject || slice[0];
  return `${name ? displayKey(name) : 'the cluster'}${rest} ${depthInWords(interruptions === ALL ? 'all' : interruptions)}`;
}
