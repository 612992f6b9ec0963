import type { ClusterSystem } from '../cluster-system.js';
import type { Investigation } from '../investigation.js';
import { DEFAULT_MAX_STATES } from '../options.js';
import type { Task } from '../plan.js';
import type { RootCause } from '../result-builder.js';
import type { Slice } from './slices.js';

export const MOST_OBJECTS_OF_A_SMALL_SLICE = 5;
const LEAST_STATES_FOR_A_SLICE = 50_000;
/** For a level without which the verdict is inconclusive. */
const LEAST_STATES_FOR_A_VERDICT = 250_000;
/** What all large slices together may spend on going deeper. A repository's states cost most, as its folders are large. */
const STATES_FOR_DEEPENING = { scenario: 20_000, repository: 2000 };
/** Once there is something to report of a slice, the search for more in it gets only this many states. */
const STATES_AFTER_A_FINDING = 10_000;
/** With faults every slice is costly, so all of them together then get this many, unless there are few objects. */
const STATES_AFTER_A_FINDING_WITH_FAULTS = 500;

export interface Allowance {
  readonly states: number;
  /** Why it is less than the budget gives, if it is. A search that such a limit ends leaves the result incomplete. */
  readonly lowered?: 'by the user' | 'by a finding';
}

/** The budget of states, and each search's share of it. It is counted in states so that reports are reproducible. */
export class Allowances {
  private forDeepening: number;
  private afterFinding = STATES_AFTER_A_FINDING_WITH_FAULTS;
  private readonly isRepository: boolean;
  private readonly hasOwnActors: boolean;
  /** Whether there are faults, and more to search than a few of Flux's objects. */
  private readonly isCostly: boolean;

  constructor(
    private readonly investigation: Investigation<ClusterSystem>,
    private readonly concerns: (task: Task, cause: RootCause) => boolean,
    private readonly sliceCount: number,
    hasFaults: boolean,
    objects: number,
  ) {
    this.isRepository = investigation.system.scenario.assumptions !== undefined;
    this.hasOwnActors = Boolean(investigation.system.extension.actors?.length);
    this.isCostly = hasFaults && (this.hasOwnActors || objects > MOST_OBJECTS_OF_A_SMALL_SLICE);
    this.forDeepening = STATES_FOR_DEEPENING[this.isRepository ? 'repository' : 'scenario'];
  }

  /** A small slice has a good chance of being searched in every order. */
  isSmall(slice: Slice): boolean {
    return this.hasOwnActors || this.hasFewOfFlux(slice);
  }

  hasFewOfFlux(slice: Slice): boolean {
    return !this.hasOwnActors && !this.isRepository && slice.length <= MOST_OBJECTS_OF_A_SMALL_SLICE;
  }

  /** `most` caps a first try, or a level that is short of every order. */
  of(task: Task, isOwed: boolean, most = Number.POSITIVE_INFINITY): Allowance {
    const { maxStates } = this.investigation.options;
    const share = Math.max(LEAST_STATES_FOR_A_SLICE, Math.floor(DEFAULT_MAX_STATES / this.sliceCount), maxStates ?? 0);
    const deepening = this.isSmall(task.slice) ? share : this.forDeepening;
    const states = Math.min(most, isOwed ? Math.max(share, LEAST_STATES_FOR_A_VERDICT) : deepening);
    if (maxStates !== undefined) return maxStates < states ? { states: maxStates, lowered: 'by the user' } : { states };
    const brief = this.hasEnough ? this.afterFinding : this.hasFinding(task) ? STATES_AFTER_A_FINDING : undefined;
    return brief !== undefined && brief <= states ? { states: brief, lowered: 'by a finding' } : { states };
  }

  /** `hadEnough` is as it was when the search began. */
  spend({ slice }: Task, isOwed: boolean, states: number, hadEnough: boolean): void {
    if (hadEnough) this.afterFinding -= states;
    if (!isOwed && !this.isSmall(slice)) this.forDeepening -= states;
  }

  /** Whether a costly run fails already, and each of the user's own properties has its answer. */
  get hasEnough(): boolean {
    const { results, system, options } = this.investigation;
    const isBroken = (name: string): boolean =>
      results.cases.some(({ finding }) => finding.property === name && !finding.known);
    const own = (system.extension.properties ?? []).filter(({ mode }) => mode !== 'sometimes');
    return this.isCostly && options.maxStates === undefined && results.fails && own.every(({ name }) => isBroken(name));
  }

  private hasFinding(task: Task): boolean {
    return this.investigation.results.cases.some(({ cause, finding }) => !finding.known && this.concerns(task, cause));
  }
}
