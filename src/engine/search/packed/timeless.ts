import { ALL_BROKEN, LimitReached } from '../../errors.js';
import type { PropertyVerdict } from '../../step/space.js';
import { isJudgedOnLoops, needsRun } from '../../violation.js';
import { fairComponents } from '../bad-loops.js';
import { Integers } from '../components.js';
import { fairParts } from '../fair-cycles.js';
import { loopGraphOf } from '../livelocks.js';
import { type Hop, movesBy, type Routes } from '../routes.js';
import { EveryOrder } from './every-order.js';

/**
 * The first instant, taken further. While no timer runs, it makes no difference whether time passes before an optional
 * step. So such a step is taken at once, and a state at rest is judged where it is. Without timers, this is all there is.
 */
export class Timeless extends EveryOrder {
  private readonly shown = new Set<PropertyVerdict>();
  /** The nodes that count against a property only in a livelock. */
  private readonly doubtful = new Map<PropertyVerdict, Integers>();
  /** For each batch, how many nodes there were before it. It stands in for parents, which would take as much as the states. */
  private readonly sizes: number[] = [];
  private readonly firsts: number[] = [];

  get hasTimers(): boolean {
    return this.states.timers.length > 0;
  }

  /** Breadth first, so each is a shortest one. */
  routes(): Routes {
    const hops = new Map<number, Hop>();
    const hopTo = (node: number): Hop => {
      for (
        let from = this.firsts[this.sizes.findLastIndex((size) => size <= node)] as number;
        !hops.has(node);
        from = (from + 1) % node
      )
        this.eachStep(from, (move, to) => to === node && !hops.has(node) && hops.set(node, { from, move }));
      return hops.get(node) as Hop;
    };
    return { rankOf: (node) => node, isDisturbed: () => false, movesTo: (node) => movesBy(hopTo, node) };
  }

  /** For each doubt, a livelock that is bad somewhere, or busy throughout. */
  resolveDoubts(): void {
    for (const [verdict, doubtful] of this.doubtful) {
      if (this.shown.has(verdict)) continue;
      const isDoubtful = new Uint8Array(this.size);
      for (const node of doubtful.from(0)) isDoubtful[node] = 1;
      const mayVisit = (node: number): boolean => verdict.status === 'bad' || isDoubtful[node] === 1;
      for (const part of fairParts(this, this.budget, doubtful.from(0), mayVisit)) {
        const members = part.toSorted();
        const node = members.find((member) => isDoubtful[member] === 1);
        if (node === undefined) continue;
        const [livelock] = fairComponents(loopGraphOf(this, [...members]));
        this.breaches.push({ ...verdict, node, moves: [], lap: livelock?.cycle(node).map(({ move }) => move) });
        break;
      }
    }
  }

  protected override expandBatch(end: number): void {
    const { judges, breaches } = this;
    const isShown =
      breaches.length >= judges.length &&
      judges.every((judge) => breaches.some(({ property }) => property === judge.property));
    if (isShown && judges.some(({ property }) => property.mode !== 'sometimes'))
      throw new LimitReached('length', ALL_BROKEN);
    this.sizes.push(this.size);
    this.firsts.push(this.next);
    super.expandBatch(end);
  }

  protected override count(states: number): void {
    this.budget.countPackedStates(states);
  }

  protected override judge(node: number, isAtRest: boolean): void {
    for (const judge of this.judges) for (const verdict of judge.remarks()) this.weigh(verdict, node, isAtRest);
  }

  protected override endsIn(node: number): boolean {
    return this.isTimed && super.endsIn(node);
  }

  private get isTimed(): boolean {
    const { timers, layout } = this.states;
    for (const field of timers) if (layout.numbers[field] !== 0) return true;
    return false;
  }

  /** Where no step must be taken and no timer runs, a run can stay for ever. */
  private weigh(verdict: PropertyVerdict, node: number, isAtRest: boolean): void {
    if (this.shown.has(verdict)) return;
    const lasts = isAtRest && !this.isTimed;
    const isShown = isJudgedOnLoops(verdict) ? lasts : needsRun(verdict) && (lasts || verdict.property.everyStep);
    if (isShown) {
      this.shown.add(verdict);
      this.breaches.push({ ...verdict, node, moves: [] });
    } else if (isJudgedOnLoops(verdict)) {
      if (!this.doubtful.has(verdict)) this.doubtful.set(verdict, new Integers());
      this.doubtful.get(verdict)?.push(node);
    }
  }
}
