import { displayKey, type ObjectKey } from '../../model/kubernetes/object.js';
import type { TimelineStep } from '../../model/world/scenario.js';
import { Budget } from '../engine/budget.js';
import type { Collector } from '../engine/prove.js';
import type { Hurries } from '../engine/search/fuse.js';
import { type Searched, search } from '../engine/search/search.js';
import type { Boot } from '../engine/system.js';
import type { ClusterInvestigation } from './cluster-investigation.js';
import type { Cone, Cones } from './cones.js';
import { markOccurrence } from './occurrence.js';
import { DEFAULT_MAX_STATES } from './options.js';
import { describeOrders, describePlan, type Narrowing, narrowingOf, type Plan, planSearch } from './plan.js';
import type { RootCause } from './result-builder.js';

/** Once there is something to report, the search for more gets only this many states. */
const STATES_AFTER_A_FINDING = 20_000;
const LEAST_STATES_FOR_A_SLICE = 50_000;
/** Stands for what is judged where no object is reconciled. */
const CLUSTER = '';

interface SliceSearch {
  readonly cone: Cone;
  readonly isWhole: boolean;
  readonly narrowing: Narrowing;
  /** Empty if it finished. */
  readonly doubts: readonly string[];
  readonly limit?: string;
}

const isWithin = (part: Cone, whole: Cone): boolean => part.every((key) => whole.includes(key));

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
  private readonly slices: number;

  constructor(
    private readonly investigation: ClusterInvestigation,
    private readonly cones: Cones,
    private readonly timeline: readonly TimelineStep[],
    private readonly collector: Collector,
  ) {
    const { index, count } = investigation.options.shard;
    const widest = this.plan.slicing.on && cones.all.length > 0 ? cones.widest() : [this.objects];
    const mine = new Set(widest.filter((_, at) => at % count === index).flat());
    for (const key of this.objects) if (!mine.has(key)) this.elsewhere.set(key, this.coneOf(key).length);
    this.whole = investigation.system.boot({ timeline });
    this.writersAtFirst = cones.writerCount;
    this.slices = widest.length;
  }

  /** Says whether every object was cleared. */
  run(): boolean {
    const { results } = this.investigation;
    // A search can widen any slice, so this goes on until a whole round finds nothing to search.
    for (let made = -1; made < this.searches.length; ) {
      made = this.searches.length;
      for (const key of this.widestFirst(this.objects)) for (const cone of this.unsearched(key)) this.attempt(cone);
    }
    results.bounds.orders = describeOrders(this.searches.map(({ narrowing }) => narrowing));
    results.bounds.plan = describePlan(this.plan);
    const open = this.objects.filter((key) => this.unsearched(key).length > 0);
    if (open.length === 0) return true;
    const failed = this.searches.filter(({ cone, isWhole }) => isWhole || open.some((key) => cone.includes(key)));
    const doubts = [...new Set(failed.flatMap((each) => each.doubts))].slice(0, 3);
    for (const reason of doubts.length > 0 ? doubts : ['not every object was searched'])
      results.inconclusiveReasons.add(reason);
    const proved = this.cones.all.filter((key) => !open.includes(key) && !this.isElsewhere(key));
    results.coverage = { proved: proved.map(displayKey), sampled: open.filter(Boolean).map(displayKey) };
    return false;
  }

  private get plan(): Plan {
    return planSearch(this.investigation.system, this.investigation.options, this.cones);
  }

  private get objects(): Cone {
    const { all } = this.cones;
    return all.length > 0 ? all : [CLUSTER];
  }

  private coneOf(key: ObjectKey): Cone {
    return this.plan.slicing.on && key !== CLUSTER ? [...this.cones.coneOf(key)].sort() : this.objects;
  }

  private widestFirst(keys: readonly ObjectKey[]): ObjectKey[] {
    const sizes = new Map(keys.map((key) => [key, this.cones.coneOf(key).size]));
    return keys.toSorted((a, b) => (sizes.get(b) as number) - (sizes.get(a) as number));
  }

  /** Another shard can't know of a writer that only this one has met, nor of a slice that has grown here. */
  private isElsewhere(key: ObjectKey): boolean {
    return this.cones.writerCount === this.writersAtFirst && this.elsewhere.get(key) === this.coneOf(key).length;
  }

  /**
   * The slices that have yet to be searched for the object. Where all objects are searched together in whole reconciles,
   * more objects could hide a race among a few. So a small slice is then searched call by call as well.
   */
  private unsearched(key: ObjectKey): Cone[] {
    if (this.isElsewhere(key)) return [];
    const { slicing, singleCalls } = this.plan;
    const own = [...this.cones.coneOf(key)].sort();
    const needsCloseLook = !slicing.on && own.length <= singleCalls.upTo && singleCalls.upTo < this.objects.length;
    return [this.coneOf(key), ...(needsCloseLook ? [own] : [])].filter((cone) => !this.isCovered(key, cone));
  }

  private isCovered(key: ObjectKey, cone: Cone): boolean {
    const owed = narrowingOf(this.plan, this.cones, cone);
    const isAsFine = ({ takesReconcilesWhole, hurried }: Narrowing): boolean =>
      (!takesReconcilesWhole || owed.takesReconcilesWhole) &&
      hurried.every((source) => !cone.includes(source) || owed.hurried.includes(source));
    const holdsAll = (each: SliceSearch): boolean =>
      each.isWhole || (each.cone.includes(key) && isWithin(cone, each.cone));
    return this.searches.some((each) => each.doubts.length === 0 && holdsAll(each) && isAsFine(each.narrowing));
  }

  /** Searches the slice, unless that is known to be in vain. */
  private attempt(cone: Cone): void {
    const { takesReconcilesWhole } = narrowingOf(this.plan, this.cones, cone);
    const rulesOut = ({ limit, narrowing, ...earlier }: SliceSearch): boolean =>
      (limit !== undefined && limit !== 'states') ||
      (earlier.cone.length === cone.length
        ? isWithin(earlier.cone, cone)
        : limit === 'states' &&
          narrowing.takesReconcilesWhole === takesReconcilesWhole &&
          isWithin(earlier.cone, cone));
    if (!this.searches.some(rulesOut)) this.searches.push(this.search(cone));
  }

  private search(cone: Cone): SliceSearch {
    const { investigation, cones, timeline, whole, collector } = this;
    const { system, prover, results, options } = investigation;
    const share = Math.max(LEAST_STATES_FOR_A_SLICE, Math.floor(DEFAULT_MAX_STATES / this.slices));
    const budgetOf = (maxStates: number): Budget => new Budget({ ...prover.limits, maxStates });
    const budget = budgetOf(options.maxStates ?? (results.fails ? STATES_AFTER_A_FINDING : share));
    const isWhole = cone.length === this.objects.length;
    options.onProgress(isWhole ? 'searching' : `searching slice ${this.searches.length + 1} of about ${this.slices}`);
    const narrowing = narrowingOf(this.plan, cones, cone);
    const orders = { fuses: narrowing.takesReconcilesWhole, hurries: this.hurrying(narrowing.hurried) };
    const boot = isWhole ? whole : system.boot({ timeline, slice: cone });
    const { searched, doubts } = investigation.prove(boot, { budget, whole, collector, ...orders });
    cones.learn(searched?.attempted ?? []);
    if (searched && !searched.limit) {
      const concerns = ({ root, affects }: RootCause): boolean =>
        isWhole || [root.subject, ...affects].some((key) => cone.includes(key));
      const precision = { ...orders, reduce: true, keepPhases: true, passesLivelocks: true };
      const again = (): Searched => search(prover.fast, boot, budgetOf(STATES_AFTER_A_FINDING), precision);
      markOccurrence(results, concerns, searched, again);
    }
    // Where slicing is off, what a slice suspects and the whole does not show comes of leaving objects out.
    const isAside = !isWhole && !this.plan.slicing.on && searched && !searched.limit;
    return { cone, isWhole, narrowing, doubts: isAside ? [] : doubts, limit: searched?.limit?.limit };
  }

  private hurrying(sources: readonly ObjectKey[]): Hurries | undefined {
    if (sources.length === 0) return undefined;
    const hurries = this.hurries.get(String(sources)) ?? ((offer) => sources.includes(this.cones.reconciledIn(offer)));
    this.hurries.set(String(sources), hurries);
    return hurries;
  }
}
