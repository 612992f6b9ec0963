import { displayKey, type ObjectKey } from '../../../model/kubernetes/object.js';
import type { TimelineStep } from '../../../model/world/scenario.js';
import { Budget } from '../../engine/budget.js';
import type { Collector } from '../../engine/checker.js';
import type { Hurries } from '../../engine/search/reductions/fuse.js';
import { type Searched, search } from '../../engine/search/search.js';
import type { Boot } from '../../engine/system.js';
import type { ClusterSystem } from '../cluster-system.js';
import type { Investigation } from '../investigation.js';
import { DEFAULT_MAX_STATES } from '../options.js';
import { describeOrders, describePlan, type Narrowing, narrowingOf, type Plan, planSearch } from '../plan.js';
import type { RootCause } from '../result-builder.js';
import { markOccurrence } from './occurrence.js';
import type { Slice, Slices } from './slices.js';

/** Once there is something to report of a slice, the search for more in it gets only this many states. */
const STATES_AFTER_A_FINDING = 20_000;
const LEAST_STATES_FOR_A_SLICE = 50_000;
/** Stands for what is judged where no object is reconciled. */
const CLUSTER = '';

interface SliceSearch {
  readonly slice: Slice;
  readonly isWhole: boolean;
  readonly narrowing: Narrowing;
  /** Empty if it finished. */
  readonly inconclusiveReasons: readonly string[];
  readonly limit?: string;
}

const isWithin = (part: Slice, whole: Slice): boolean => part.every((key) => whole.includes(key));

/**
 * Searches one timeline, slice by slice. Each object starts as not searched. Only a finished search clears it: one of
 * all that can affect the object, in all the orders that its own slice would get.
 */
export class SlicedSearch {
  private readonly whole: Boot;
  private readonly searches: SliceSearch[] = [];
  /** Slices with the same sources share one function, and with it their memoised steps. */
  private readonly hurries = new Map<string, Hurries>();
  /** The objects that other shards search, each with the size that its slice had when they were dealt out. */
  private readonly elsewhere = new Map<ObjectKey, number>();
  private readonly writersAtFirst: number;
  private readonly sliceCount: number;

  constructor(
    private readonly investigation: Investigation<ClusterSystem>,
    private readonly slices: Slices,
    private readonly timeline: readonly TimelineStep[],
    private readonly collector: Collector,
  ) {
    const { index, count } = investigation.options.shard;
    const widest = this.plan.slicing.on && slices.all.length > 0 ? slices.widest() : [this.objects];
    const mine = new Set(widest.filter((_, at) => at % count === index).flat());
    for (const key of this.objects) if (!mine.has(key)) this.elsewhere.set(key, this.sliceOf(key).length);
    this.whole = investigation.system.boot({ timeline });
    this.writersAtFirst = slices.writerCount;
    this.sliceCount = widest.length;
  }

  /** Says whether every object was cleared. */
  run(): boolean {
    const { results } = this.investigation;
    // A search can widen any slice, so this goes on until a whole round finds nothing to search.
    for (let made = -1; made < this.searches.length; ) {
      made = this.searches.length;
      for (const key of this.widestFirst(this.objects)) for (const slice of this.unsearched(key)) this.attempt(slice);
    }
    results.bounds.orders = describeOrders(this.searches.map(({ narrowing }) => narrowing));
    results.bounds.plan = describePlan(this.plan);
    const open = this.objects.filter((key) => this.unsearched(key).length > 0);
    if (open.length === 0) return true;
    const failed = this.searches.filter(({ slice, isWhole }) => isWhole || open.some((key) => slice.includes(key)));
    const inconclusiveReasons = [...new Set(failed.flatMap((each) => each.inconclusiveReasons))].slice(0, 3);
    for (const reason of inconclusiveReasons.length > 0 ? inconclusiveReasons : ['not every object was searched'])
      results.inconclusiveReasons.add(reason);
    const proved = this.slices.all.filter((key) => !open.includes(key) && !this.isElsewhere(key));
    results.coverage = { proved: proved.map(displayKey), sampled: open.filter(Boolean).map(displayKey) };
    return false;
  }

  private get plan(): Plan {
    return planSearch(this.investigation.system, this.investigation.options, this.slices);
  }

  private get objects(): Slice {
    const { all } = this.slices;
    return all.length > 0 ? all : [CLUSTER];
  }

  private sliceOf(key: ObjectKey): Slice {
    return this.plan.slicing.on && key !== CLUSTER ? [...this.slices.sliceOf(key)].sort() : this.objects;
  }

  private widestFirst(keys: readonly ObjectKey[]): ObjectKey[] {
    const sizes = new Map(keys.map((key) => [key, this.slices.sliceOf(key).size]));
    return keys.toSorted((a, b) => (sizes.get(b) as number) - (sizes.get(a) as number));
  }

  /** Another shard can't know of a writer that only this one has met, nor of a slice that has grown here. */
  private isElsewhere(key: ObjectKey): boolean {
    return this.slices.writerCount === this.writersAtFirst && this.elsewhere.get(key) === this.sliceOf(key).length;
  }

  /**
   * The slices that have yet to be searched for the object. Where all objects are searched together in whole reconciles,
   * more objects could hide a race among a few. So a small slice is then searched call by call as well.
   */
  private unsearched(key: ObjectKey): Slice[] {
    if (this.isElsewhere(key)) return [];
    const { slicing, singleCalls } = this.plan;
    const own = [...this.slices.sliceOf(key)].sort();
    const needsCloseLook = !slicing.on && own.length <= singleCalls.upTo && singleCalls.upTo < this.objects.length;
    return [this.sliceOf(key), ...(needsCloseLook ? [own] : [])].filter((slice) => !this.isCovered(key, slice));
  }

  private isCovered(key: ObjectKey, slice: Slice): boolean {
    const owed = narrowingOf(this.plan, this.slices, slice);
    const isAsFine = ({ takesReconcilesWhole, hurried }: Narrowing): boolean =>
      (!takesReconcilesWhole || owed.takesReconcilesWhole) &&
      hurried.every((source) => !slice.includes(source) || owed.hurried.includes(source));
    const holdsAll = (each: SliceSearch): boolean =>
      each.isWhole || (each.slice.includes(key) && isWithin(slice, each.slice));
    return this.searches.some(
      (each) => each.inconclusiveReasons.length === 0 && holdsAll(each) && isAsFine(each.narrowing),
    );
  }

  /** Searches the slice, unless that is known to be in vain. */
  private attempt(slice: Slice): void {
    const { takesReconcilesWhole } = narrowingOf(this.plan, this.slices, slice);
    const rulesOut = ({ limit, narrowing, ...earlier }: SliceSearch): boolean =>
      limit === 'time' ||
      limit === 'memory' ||
      (earlier.slice.length === slice.length
        ? isWithin(earlier.slice, slice)
        : limit === 'states' &&
          narrowing.takesReconcilesWhole === takesReconcilesWhole &&
          isWithin(earlier.slice, slice));
    if (!this.searches.some(rulesOut)) this.searches.push(this.search(slice));
  }

  private search(slice: Slice): SliceSearch {
    const { investigation, slices, timeline, whole, collector } = this;
    const { system, checker, results, options } = investigation;
    const share = Math.max(LEAST_STATES_FOR_A_SLICE, Math.floor(DEFAULT_MAX_STATES / this.sliceCount));
    const budgetOf = (maxStates: number): Budget => new Budget({ ...checker.limits, maxStates });
    const isWhole = slice.length === this.objects.length;
    const concerns = ({ root, affects }: RootCause): boolean =>
      isWhole || [root.subject, ...affects].some((key) => slice.includes(key));
    const fails = results.cases.some(({ cause, finding }) => !finding.known && concerns(cause));
    const budget = budgetOf(options.maxStates ?? (fails ? STATES_AFTER_A_FINDING : share));
    options.onProgress(
      isWhole ? 'searching' : `searching slice ${this.searches.length + 1} of about ${this.sliceCount}`,
    );
    const narrowing = narrowingOf(this.plan, slices, slice);
    const orders = { fuses: narrowing.takesReconcilesWhole, hurries: this.hurrying(narrowing.hurried) };
    const boot = isWhole ? whole : system.boot({ timeline, slice: slice });
    const { searched, limit, inconclusiveReasons } = investigation.prove(boot, { budget, whole, collector, ...orders });
    slices.learn(searched?.attempted ?? []);
    if (searched && !searched.limit) {
      const precision = { ...orders, reduce: true, keepPhases: true, passesLivelocks: true };
      const again = (): Searched => search(checker.fast, boot, budgetOf(STATES_AFTER_A_FINDING), precision);
      markOccurrence(results, concerns, searched, again);
    }
    // Where slicing is off, what a slice suspects and the whole does not show comes of leaving objects out.
    const isAside = !isWhole && !this.plan.slicing.on && !limit;
    return {
      slice,
      isWhole,
      narrowing,
      inconclusiveReasons: isAside ? [] : inconclusiveReasons,
      limit,
    };
  }

  private hurrying(sources: readonly ObjectKey[]): Hurries | undefined {
    if (sources.length === 0) return undefined;
    const hurries = this.hurries.get(String(sources)) ?? ((offer) => sources.includes(this.slices.reconciledIn(offer)));
    this.hurries.set(String(sources), hurries);
    return hurries;
  }
}
