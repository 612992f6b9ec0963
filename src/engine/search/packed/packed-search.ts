import type { Budget } from '../../budget.js';
import { LimitReached } from '../../errors.js';
import type { Schedule } from '../../schedule.js';
import { attempt, type Offer } from '../../step/moves.js';
import type { Runtime } from '../../step/runtime.js';
import type { Boot, Judgement, Property } from '../../system.js';
import { Integers } from '../components.js';
import type { Searched, Suspect } from '../search.js';
import { FairCycles } from './fair-cycles.js';
import { FieldOutgrown, NeedsZones, PackedStates } from './packed-states.js';

/** Successors are gathered from this many states, and then looked up together. */
const BATCH = 32;
/** By now it shows which fields go on growing, and packing again is still cheap. */
const STATES_BEFORE_REPLANNING = 10_000;

/** What the search has against one property. */
interface Evidence {
  readonly property: Property;
  /** The states that count against it only in a livelock, and what it says of them. */
  readonly doubtful: Integers;
  doubt?: Judgement;
  suspect?: Suspect;
}

/** Breadth first, so that the way to each suspect is a shortest one. Livelocks are looked for afterwards. */
class PackedSearch {
  /** Where each depth starts. It stands in for parent pointers, which would double the memory. */
  private readonly depths = [0];
  private readonly evidence: readonly Evidence[];
  private next = 0;

  constructor(
    private readonly states: PackedStates,
    private readonly budget: Budget,
  ) {
    this.evidence = states.judges.map(({ property }) => ({ property, doubtful: new Integers() }));
  }

  run(): Searched {
    const { states, evidence } = this;
    const hasMore = (): boolean => this.next < states.table.size;
    const isDecided = (): boolean =>
      evidence.every(({ suspect }) => suspect) && evidence.some(({ property }) => property.mode !== 'sometimes');
    const cutShort = limitOf(() => {
      while (hasMore() && !isDecided()) this.expandDepth();
      if (hasMore()) throw new LimitReached('length', 'the search stopped once every property was broken');
    });
    const limit = limitOf(() => this.findLivelocks());
    return {
      suspects: evidence.flatMap(({ suspect }) => suspect ?? []),
      limit: cutShort ?? limit,
      judged: new Set(states.judges.flatMap(({ property, hasJudged }) => (hasJudged ? [property] : []))),
      attempted: new Set(),
      frontier: [],
      hasMerged: false,
      stoppedAtLivelock: false,
      isInevitable: () => false,
    };
  }

  private expandDepth(): void {
    const { states } = this;
    const end = states.table.size;
    if (this.next <= STATES_BEFORE_REPLANNING && end > STATES_BEFORE_REPLANNING) states.repack();
    states.round = this.depths.push(end);
    while (this.next < end) {
      try {
        this.expandBatch(Math.min(end, this.next + BATCH));
      } catch (error) {
        if (!(error instanceof FieldOutgrown)) throw error;
        states.repack();
      }
    }
  }

  private expandBatch(last: number): void {
    const { states, budget } = this;
    const { forest, judgements } = states;
    forest.clear();
    for (let index = this.next; index < last; index++) {
      states.load(index);
      states.gather();
      for (let at = 0; at < judgements.length; at++) {
        const judgement = judgements[at];
        if (judgement !== undefined) this.weigh(this.evidence[at] as Evidence, judgement, index);
      }
    }
    states.table.addAll(forest.successors, forest.filled / states.layout.words);
    budget.transitions += forest.steps;
    budget.countPackedStates(last - this.next);
    this.next = last;
  }

  /** Where no step must be taken, a run can stay for ever. */
  private weigh(evidence: Evidence, judgement: Judgement, index: number): void {
    const { property, doubtful } = evidence;
    if ((judgement.status === 'ok' && property.mode !== 'sometimes') || evidence.suspect) return;
    const mustLast = judgement.status === 'busy' || property.mode === 'eventually-always';
    if (!mustLast || !this.states.forest.isObliged) evidence.suspect = this.suspect(property, judgement, index);
    // A batch is begun again when a field outgrows its place.
    else if (doubtful.length === 0 || doubtful.get(doubtful.length - 1) < index) {
      doubtful.push(index);
      evidence.doubt = judgement;
    }
  }

  private findLivelocks(): void {
    let cycles: FairCycles | undefined;
    for (const evidence of this.evidence) {
      const { property, doubtful, doubt, suspect } = evidence;
      if (suspect || !doubt) continue;
      cycles ??= new FairCycles(this.states, this.next, this.budget);
      const expanded = doubtful.from(0).filter((index) => index < this.next);
      const cycle = cycles.through(expanded, doubt.status === 'busy');
      if (cycle) evidence.suspect = this.suspect(property, doubt, cycle.entry, cycle.lap);
    }
  }

  private suspect(property: Property, { subject }: Judgement, index: number, lap?: () => string[]): Suspect {
    const schedule = (): Schedule => ({
      prefix: [{ at: 0, timers: [], steps: this.stepsTo(index), ...(lap && { livelock: lap() }) }],
    });
    return { property, subject, setting: '', faults: 0, schedule };
  }

  /** Finds each state's parent again, among those one step nearer the start. */
  private stepsTo(target: number): string[] {
    const { states } = this;
    const wanted = new Int32Array(states.layout.words);
    const steps: string[] = [];
    const leadsThere = (change: Int32Array): boolean =>
      change.every((bits, word) => (bits ^ (states.state[word] as number)) === wanted[word]);
    for (let child = target, depth = this.depths.findLastIndex((first) => first <= target); depth > 0; depth--) {
      states.table.read(child, wanted);
      for (child = this.depths[depth - 1] as number; !this.isParent(child, wanted); ) child++;
      const moves = states.slots.flatMap((_, component) => states.movesOf(component));
      steps.push(moves.find(({ change }) => leadsThere(change))?.move.label as string);
    }
    return steps.reverse();
  }

  private isParent(index: number, wanted: Int32Array): boolean {
    const { states } = this;
    states.forest.clear();
    states.load(index);
    states.gather();
    const { successors, filled } = states.forest;
    for (let at = 0; at < filled; at += wanted.length)
      if (wanted.every((bits, word) => bits === successors[at + word])) return true;
    return false;
  }
}

function limitOf(work: () => void): LimitReached | undefined {
  try {
    work();
    return undefined;
  } catch (error) {
    if (error instanceof LimitReached) return error;
    throw error;
  }
}

/** Searches a system that lists its components, unless one of them arms a timer. It then returns undefined. */
export function searchPacked(runtime: Runtime, boot: Boot, budget: Budget): Searched | undefined {
  const slots = runtime.system.addresses?.map((address) => runtime.slots.component(address));
  if (!slots) return undefined;
  const offer: Offer = { actor: -1, label: 'boot', role: 'fair', priority: 0, run: boot };
  const { writes } = attempt({ ...offer, isUnmonitored: true }, runtime.slots, () => 0).moves[0] ?? {};
  if (!writes || [...writes.keys()].some((index) => !slots.some((slot) => slot.index === index))) return undefined;
  const start = slots.map(({ index }) => writes.get(index) ?? 0);
  try {
    return new PackedSearch(new PackedStates(runtime, slots, start), budget).run();
  } catch (error) {
    if (!(error instanceof NeedsZones)) throw error;
    budget.forgetPackedStates();
    return undefined;
  }
}
