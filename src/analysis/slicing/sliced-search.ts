import type { ObjectKey } from '../../../model/kubernetes/object.js';
import type { TimelineStep } from '../../../model/world/scenario.js';
import type { Collector, Proof } from '../../engine/checker.js';
import { isEndless, ModelMistake } from '../../engine/errors.js';
import type { ClusterSystem } from '../cluster-system.js';
import type { Investigation } from '../investigation.js';
import { ALL, type Plan, planSearch, type Task, tasksFor } from '../plan.js';
import { Allowances, MOST_OBJECTS_OF_A_SMALL_SLICE } from './allowances.js';
import { conclude, type Shortfall, shortfallOf } from './conclusion.js';
import { covers, type Entry, Ledger } from './ledger.js';
import type { OwnSlices } from './own-slices.js';
import { SliceSearcher } from './slice-searcher.js';
import type { Slices } from './slices.js';
import { Symmetry } from './symmetry.js';

/** Every order is tried at once where it may take no more than this, which saves the levels below it. */
const STATES_FOR_A_FIRST_TRY = 20_000;
/** Only every order is worth a longer wait. */
const STATES_FOR_A_BOUNDED_LEVEL = 250_000;
/** An estimate is rough, so a small slice's search is only left out if it is this many times too large. */
const BENEFIT_OF_THE_DOUBT = 2;

/** What one pass over the objects asks for. */
interface Round {
  readonly interruptions: number;
  /** The verdict is inconclusive without it. */
  readonly isOwed?: boolean;
  readonly only?: (task: Task) => boolean;
  readonly most?: number;
}

/**
 * Searches one timeline, slice by slice and level by level. Each object starts as not searched. Only a finished search
 * of all that can affect it clears it, and only up to that search's number of interruptions.
 */
export class SlicedSearch {
  private readonly ledger: Ledger;
  private readonly searcher: SliceSearcher;
  private readonly allowances: Allowances;
  private readonly symmetry: Symmetry;
  private readonly shortfalls: Shortfall[] = [];
  /** The objects that other shards search, each with the size that its slice had when they were dealt out. */
  private readonly elsewhere = new Map<ObjectKey, number>();
  private readonly writersAtFirst: number;
  /** That of the slices when the rounds last began. */
  private version = -1;

  constructor(
    private readonly investigation: Investigation<ClusterSystem>,
    private readonly slices: Slices,
    timeline: readonly TimelineStep[],
    collector: Collector,
  ) {
    this.ledger = new Ledger(Boolean(investigation.system.extension.actors?.length));
    const { index, count } = investigation.options.shard;
    const { slicing, faults } = this.plan;
    // One shard takes all the slices of users' controllers, as what is learnt in any of them can widen any other.
    const widest = slicing.on && !slices.own && slices.all.length > 0 ? slices.widest() : [slices.everything];
    const mine = new Set(widest.filter((_, at) => at % count === index).flat());
    for (const key of slices.everything) if (!mine.has(key)) this.elsewhere.set(key, this.sizeOf(key));
    this.writersAtFirst = slices.writerCount;
    this.searcher = new SliceSearcher(investigation, slices, timeline, collector);
    this.allowances = new Allowances(
      investigation,
      this.searcher.concerns.bind(this.searcher),
      widest.length,
      faults > 0,
      slices.everything.length,
    );
    this.symmetry = new Symmetry(investigation.system.scenario);
  }

  run(): void {
    // A search can widen any slice, so this goes on until all the rounds find nothing to search.
    for (let isSwept = this.plan.faults === 0; this.version < this.slices.version; ) {
      this.version = this.slices.version;
      const wasSliced = this.isOwnSliced;
      if (!isSwept) this.sweep();
      for (const round of this.rounds()) this.reach(round);
      this.lookCloser();
      isSwept = this.plan.faults === 0 || wasSliced === this.isOwnSliced;
    }
    const { plan, slices, ledger, objects, shortfalls } = this;
    conclude(this.investigation.results, { plan, slices, ledger, objects, shortfalls });
  }

  private get plan(): Plan {
    return planSearch(this.investigation.system, this.investigation.options, this.slices);
  }

  private get isOwnSliced(): boolean {
    return this.slices.own !== undefined && this.plan.slicing.on;
  }

  /** Once a slice of users' objects has changed, it is no use to go on with the old ones. */
  private get isOutdated(): boolean {
    return this.slices.own !== undefined && this.version < this.slices.version;
  }

  private get objects(): ObjectKey[] {
    return this.slices.everything.filter((key) => !this.isElsewhere(key));
  }

  private sizeOf(key: ObjectKey): number {
    return (this.plan.slicing.on ? this.slices.sliceOf(key) : this.slices.everything).length;
  }

  /** Another shard can't know of a writer that only this one has met, nor of a slice that has grown here. */
  private isElsewhere(key: ObjectKey): boolean {
    return this.elsewhere.get(key) === this.sizeOf(key) && this.slices.writerCount === this.writersAtFirst;
  }

  private rounds(): Round[] {
    const { asked, faults } = this.plan;
    const isSmall = ({ slice }: Task): boolean => this.allowances.isSmall(slice);
    const firstTry: Round = { interruptions: ALL, only: isSmall, most: STATES_FOR_A_FIRST_TRY };
    const owed = (interruptions: number): Round => ({ interruptions, isOwed: true });
    if (!this.investigation.options.reduce) return [owed(asked ?? ALL)];
    if (asked !== undefined && asked !== ALL) {
      // A few of Flux's objects are all but sure to reach the first level, which makes the one below needless.
      const direct = { ...owed(Math.min(1, asked)), only: ({ slice }: Task) => this.allowances.hasFewOfFlux(slice) };
      return [direct, ...[...new Set([0, Math.min(1, asked), asked])].map(owed)];
    }
    const start = faults > 0 ? [owed(0), { ...firstTry, only: this.isKnownToBeSmall }] : [firstTry, owed(0)];
    if (asked === ALL) return [...start, owed(ALL)];
    // Two interruptions cost a good part of every order, so they are tried only where that is out of reach.
    const deeper = [1, ALL, 2].map((interruptions) => ({
      interruptions,
      most: interruptions === ALL ? undefined : STATES_FOR_A_BOUNDED_LEVEL,
    }));
    const classes = [isSmall, (task: Task): boolean => !isSmall(task)];
    return [...start, ...classes.flatMap((only) => deeper.map((round) => ({ ...round, only })))];
  }

  private readonly isKnownToBeSmall = (task: Task): boolean =>
    this.allowances.isSmall(task.slice) && this.ledger.estimate(task) > 0;

  /** The tasks of this level that no other makes needless, smallest first. */
  private widest(interruptions: number, isWanted: (task: Task) => boolean): Task[] {
    const { plan, slices } = this;
    const tasks = (plan.slicing.on ? this.objects : this.objects.slice(0, 1)).flatMap((key) =>
      tasksFor(plan, slices, key, interruptions),
    );
    const kept: Task[] = [];
    for (const task of tasks.sort((a, b) => b.slice.length - a.slice.length)) {
      if (!kept.some((other) => covers(other, task)) && isWanted(task)) kept.push(task);
    }
    return kept.sort((a, b) => a.slice.length - b.slice.length);
  }

  /** Lasting violations show only at the end of a run, which a search that is cut short may never reach. */
  private sweep(): void {
    const isEnough = (): boolean => this.allowances.hasEnough;
    const tasks: Task[] = [];
    for (const task of this.widest(0, ({ isFaultless }) => !isFaultless)) {
      if (!tasks.some((other) => this.mirrors(other, task))) tasks.push(task);
    }
    // Failed calls are the cheapest to try, and find most.
    for (const sort of ['outcomes', 'steps'] as const) {
      for (const task of tasks)
        if (!isEnough() && !this.isOutdated) this.inSlice(task, () => this.searcher.sweep(task, sort, isEnough));
    }
  }

  private reach(round: Round): void {
    const { interruptions, isOwed = false, only = () => true } = round;
    const most = (): number | undefined =>
      !isOwed && this.isOutOfReach(interruptions) ? STATES_FOR_A_FIRST_TRY : round.most;
    const isOpen = (task: Task): boolean => {
      if (this.isOutdated || !only(task) || this.ledger.covering(task)) return false;
      const { states, lowered } = this.allowances.of(task, isOwed, most());
      const room = states * (most() === undefined && this.allowances.isSmall(task.slice) ? BENEFIT_OF_THE_DOUBT : 1);
      const fits = isOwed || lowered === 'by the user' || this.ledger.estimate(task) <= room;
      return states > 0 && fits && !this.ledger.rulesOut(task, states);
    };
    // Where a wide slice is too much, those within it are next.
    for (let tasks = this.widest(interruptions, isOpen); tasks.length > 0; tasks = this.widest(interruptions, isOpen)) {
      for (const task of tasks) if (isOpen(task)) this.attempt(task, isOwed, most());
    }
  }

  /** Users' objects are proved only as deep as all of them are, so one slice that is too large settles it. */
  private isOutOfReach(level: number): boolean {
    const isTooLarge = ({ interruptions, limit, allowance }: Entry): boolean =>
      interruptions === level && limit === 'states' && allowance > STATES_FOR_A_FIRST_TRY;
    return this.isOwnSliced && this.ledger.entries.some(isTooLarge);
  }

  /**
   * Where all objects are searched together, more of them could hide a race among a few. So a small slice is then
   * searched in every order as well. That clears nothing, as objects that matter may be left out of it.
   */
  private lookCloser(): void {
    const { slicing, asked, faults } = this.plan;
    const { slices, ledger, allowances } = this;
    if (slicing.on || asked !== undefined || faults > 0 || allowances.isSmall(slices.everything)) return;
    const small = this.objects.filter((key) => slices.sliceOf(key).length <= MOST_OBJECTS_OF_A_SMALL_SLICE);
    for (const slice of slices.widest(small).filter((each) => allowances.isSmall(each))) {
      const task = {
        subject: '',
        slice,
        interruptions: ALL,
        hurried: [],
        isCut: false,
        isFaultless: false,
        spared: [],
      };
      const { states } = allowances.of(task, false);
      if (!ledger.covering(task) && !ledger.rulesOut(task, states)) this.attempt(task, false, undefined, true);
    }
  }

  private mirrors(one: Task, other: Task): boolean {
    const isAlike = one.isCut === other.isCut && one.isFaultless === other.isFaultless;
    // Users' code can tell two objects apart by their names.
    const { properties, actors } = this.investigation.system.extension;
    return (
      isAlike &&
      !properties?.length &&
      !actors?.length &&
      this.plan.slicing.on &&
      this.symmetry.mirrors(one.slice, other.slice, this.slices.everything)
    );
  }

  /** Users' code can fail for want of an object that a slice leaves out. The whole shows whether that is a mistake. */
  private inSlice<Value>(task: Task, work: () => Value): Value | undefined {
    const { own } = this.slices;
    if (!own || this.searcher.isWhole(task)) return work();
    try {
      return work();
    } catch (error) {
      if (own.code.modelled.revised || !(error instanceof ModelMistake || isEndless(error))) throw error;
      this.slices.tieAll('your code does not run to an end with only some of them');
      return undefined;
    }
  }

  /** Whether the search may have failed only because of the objects that it leaves out, or stands in for. */
  private isInDoubt(task: Task, proof: Proof): boolean {
    if (proof.limit === 'states') return !this.investigation.results.fails && this.searcher.leavesOpen(task, proof);
    return proof.limit !== 'time' && proof.limit !== 'memory';
  }

  /** A search stood in for the objects outside its slice by what was known of them then. */
  private forgetOutdated(own: OwnSlices): void {
    const { ledger } = this;
    const count = ledger.entries.length;
    ledger.keep(
      ({ slice, informers }) =>
        informers === undefined ||
        (informers === own.informersAround(slice).join() &&
          slice.every((key) => own.sliceOf(key).every((other) => slice.includes(other)))),
    );
    if (ledger.entries.length < count) this.slices.version++;
  }

  private attempt(task: Task, isOwed: boolean, most?: number, isAside = false): void {
    const { ledger, allowances, slices } = this;
    const mirror = ledger.entries.find(
      (entry) => entry.isUneventful && entry.interruptions >= task.interruptions && this.mirrors(entry, task),
    );
    if (mirror) {
      ledger.entries.push({ ...mirror, ...task, isUneventful: false });
      return;
    }
    const allowance = allowances.of(task, isOwed, most);
    const [hadEnough, version] = [allowances.hasEnough, slices.version];
    const own = this.searcher.isWhole(task) ? undefined : slices.own;
    const [knowledge, informers] = [own?.knowledge, own?.informersAround(task.slice).join()];
    const proof = this.inSlice(task, () => this.searcher.search(task, allowance));
    if (!proof) return;
    const { states, limit, searched, inconclusiveReasons } = proof;
    allowances.spend(task, isOwed, states, hadEnough);
    const isFinished = inconclusiveReasons.length === 0;
    if (own && !isFinished && this.isInDoubt(task, proof)) {
      // With what it has learnt, the slice may be wider, or no longer the judge of that suspect.
      if (own.knowledge === knowledge) slices.tieAll('what one of them seemed to do by itself needs a closer look');
      this.forgetOutdated(own);
      return;
    }
    const isUneventful = isFinished && searched?.suspects.length === 0 && slices.version === version;
    ledger.entries.push({ ...task, states, allowance: allowance.states, isFinished, limit, isUneventful, informers });
    if (own) this.forgetOutdated(own);
    // To use up the budget on a level that nobody asked for only leaves the verdict at the level below.
    const isBudgetsEnd = limit === 'states' && !isOwed && !allowance.lowered;
    // What a slice aside suspects, and the whole does not show, comes of leaving objects out.
    if (isFinished || isBudgetsEnd || (isAside && !limit)) return;
    this.shortfalls.push(shortfallOf(task, proof, allowance, this.investigation.system.scenario));
  }
}
