import { displayKey, type ObjectKey } from '../../model/kubernetes/object.js';
import type { TimelineStep } from '../../model/world/scenario.js';
import { Budget } from '../engine/budget.js';
import type { Attempt } from '../engine/moves.js';
import type { ProofOptions } from '../engine/prove.js';
import { type Searched, search } from '../engine/search/search.js';
import type { Boot } from '../engine/system.js';
import { type Cone, Cones } from './cones.js';
import { sample } from './fuzz-scenario.js';
import { type Investigation, isRestless, withoutRepeats } from './investigation.js';
import { markOccurrence } from './occurrence.js';
import { DEFAULT_MAX_STATES } from './options.js';
import { Orders } from './orders.js';
import type { Cause } from './root-cause.js';
import { scoutFaults } from './scout.js';

/** Once there is something to report, the search for more gets only this many states. */
const STATES_AFTER_A_FINDING = 20_000;
const LEAST_STATES_FOR_A_SLICE = 50_000;
const SAMPLED_RUNS = 20;

type SliceOutcome = { readonly doubts: readonly string[]; readonly limit?: string };
type Hooks = Pick<ProofOptions, 'counts' | 'onWitness'>;

/** Searches one timeline, slice by slice. */
class SlicedSearch {
  private readonly whole: Boot;
  private readonly orders: Orders;
  private readonly proofs = new Map<string, SliceOutcome>();
  private readonly tooLarge: Cone[] = [];
  private readonly proved = new Set<ObjectKey>();
  private readonly doubts = new Set<string>();
  private slices = 1;

  constructor(
    private readonly investigation: Investigation,
    private readonly cones: Cones,
    private readonly timeline: readonly TimelineStep[],
    private readonly hooks: Hooks,
  ) {
    this.whole = investigation.system.boot({ timeline });
    this.orders = new Orders(investigation, cones);
  }

  run(): void {
    const { cones } = this;
    const { ledger, options } = this.investigation;
    const { reduce = true, extension, shard = { index: 0, count: 1 } } = options;
    const canSlice = (): boolean => reduce && !extension && !cones.isEntangled;
    const first = canSlice() ? cones.widest() : [];
    this.slices = Math.max(1, first.length);
    const others = new Set(first.filter((_, index) => index % shard.count !== shard.index).map(String));
    if (first.length > 1) {
      // A search can widen any cone, so it goes on until all the cones that there are now have been searched.
      for (let known = -1; known !== this.proofs.size && canSlice(); ) {
        known = this.proofs.size;
        this.proved.clear();
        this.doubts.clear();
        for (const cone of cones.widest()) if (!others.has(String(cone))) this.cover(cone);
      }
    }
    if (first.length > 1 ? !canSlice() : shard.index === 0) {
      this.proved.clear();
      this.doubts.clear();
      this.cover(cones.all, canSlice());
    }
    for (const doubt of this.doubts) ledger.doubts.add(doubt);
    if (this.doubts.size === 0) return;
    const sampled = cones.all.filter(
      (key) => !this.proved.has(key) && ![...others].some((cone) => cone.split(',').includes(key)),
    );
    ledger.coverage = { proved: [...this.proved].sort().map(displayKey), sampled: sampled.map(displayKey) };
    if (options.maxStates === undefined && !this.hasNews) sample(this.investigation, this.timeline, SAMPLED_RUNS);
  }

  private get hasNews(): boolean {
    return this.investigation.ledger.cases.some(({ finding }) => !finding.known);
  }

  /** Searches the cone or, if that is too much, what it can of the cones within. */
  private cover(cone: Cone, divisible = true): void {
    const isHopeless = this.tooLarge.some(
      (other) => other.length < cone.length && other.every((key) => cone.includes(key)),
    );
    const proof = this.proofs.get(String(cone)) ?? (isHopeless ? undefined : this.prove(cone));
    if (proof?.doubts.length === 0) {
      for (const key of cone) this.proved.add(key);
      return;
    }
    for (const doubt of this.doubts.size < 3 ? (proof?.doubts ?? []) : []) this.doubts.add(doubt);
    if (proof?.limit === 'states') this.tooLarge.push(cone);
    if (!divisible || this.hasNews || (proof && proof.limit !== 'states')) return;
    const inner = cone.filter((key) => this.cones.coneOf(key).size < cone.length && !this.proved.has(key));
    for (const part of this.cones.widest(inner)) this.cover(part);
  }

  private prove(cone: Cone): SliceOutcome {
    const { system, prover, ledger, options } = this.investigation;
    const { timeline, whole } = this;
    const share = Math.max(LEAST_STATES_FOR_A_SLICE, Math.floor(DEFAULT_MAX_STATES / this.slices));
    const budget = new Budget({
      ...prover.limits,
      maxStates: options.maxStates ?? (this.hasNews ? STATES_AFTER_A_FINDING : share),
    });
    const isWhole = cone.length === this.cones.all.length;
    options.onProgress?.(isWhole ? 'searching' : `searching slice ${this.proofs.size + 1} of about ${this.slices}`);
    const orders = this.orders.of(cone);
    ledger.narrowing.takesReconcilesWhole ||= orders.fuses;
    ledger.narrowing.hurriesSources ||= orders.hurries !== undefined;
    const boot = isWhole ? whole : system.boot({ timeline, slice: cone });
    const proof = prover.prove(boot, {
      budget,
      whole,
      ...orders,
      reduce: options.reduce ?? true,
      known: ledger.shown,
      ...this.hooks,
    });
    const { searched } = proof;
    ledger.stats.states += budget.states;
    ledger.stats.transitions += budget.transitions;
    ledger.countJudged(searched?.judged ?? []);
    if (searched?.hot) ledger.remarks.add('in some runs the controllers never come to rest, so that no time passes');
    this.cones.learn(searched?.attempted ?? []);
    if (searched && !searched.limit) {
      const concerns = ({ root, affects }: Cause): boolean =>
        isWhole || [root.subject, ...affects].some((key) => cone.includes(key));
      const again = (): Searched =>
        search(prover.fast, boot, new Budget({ ...prover.limits, maxStates: STATES_AFTER_A_FINDING }), {
          reduce: true,
          keepPhases: true,
          ...orders,
        });
      markOccurrence(ledger, concerns, searched, again);
    }
    const outcome = { doubts: proof.doubts, limit: searched?.limit?.limit };
    this.proofs.set(String(cone), outcome);
    return outcome;
  }
}

export function checkScenario(investigation: Investigation): void {
  const { system, prover } = investigation;
  const { timeline, faults } = system.scenario;
  if (faults.staleList && !faults.restart && !faults.any && !timeline.some(({ action }) => action.type === 'restart')) {
    investigation.ledger.remarks.add('staleList strikes only an informer that starts, so allow a restart as well');
  }
  const attempted = new Set<Attempt>();
  investigation.runByDefault(attempted);
  const cones = new Cones(system.world, prover.fast.slots);
  cones.learn(attempted);
  const hooks: Hooks = {
    counts: (breach) => investigation.counts(breach, timeline),
    onWitness: (witness) => investigation.add({ witness, timeline }),
  };
  if (scoutFaults(investigation, hooks)) return;
  new SlicedSearch(investigation, cones, timeline, hooks).run();
  // Users' code that waits for a high generation shows that only where counters are not renumbered.
  if (investigation.options.extension && investigation.ledger.cases.length === 0) {
    investigation.add({ witness: prover.confirm(system.boot()), timeline });
  }
  if (!investigation.suspectsRestlessness) return;
  const ending = withoutRepeats(timeline);
  new SlicedSearch(investigation, cones, ending, {
    counts: isRestless,
    onWitness: (witness) => investigation.addRestless({ witness, timeline: ending }),
  }).run();
}
