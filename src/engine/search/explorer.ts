import type { Budget } from '../budget.js';
import { memoize } from '../collections.js';
import { LimitReached } from '../errors.js';
import type { Position, Settled, Space } from '../step/space.js';
import type { Property } from '../system.js';
import { type Exit, type InstantSummary, summarise } from './instant.js';
import { type InstantOptions, InstantSteps } from './instant-steps.js';
import { livelocksIn } from './livelocks.js';
import { EveryOrder } from './packed/every-order.js';
import { Judge } from './packed/judge.js';
import { PackedStates } from './packed/packed-states.js';
import { Timeless } from './packed/timeless.js';
import { Dependence } from './reductions/dependence.js';
import type { Footprints } from './reductions/footprints.js';
import { InstantGraph } from './reductions/instant-graph.js';
import { exploreStubbornly } from './reductions/stubborn.js';
import { leastDisturbed } from './routes.js';

export interface Exploration {
  readonly summary: InstantSummary;
  /** Gives all that was tried. It must be asked before the next instant is explored. */
  steps(): InstantSteps;
  /** Absent if every order was taken. */
  readonly reduced?: { readonly graph: InstantGraph; readonly footprints: Footprints };
}

/** Explores one instant at a time: by stubborn sets where it may, and else in every order. */
export class Explorer {
  /** Set once a limit is reached. The instant then in hand is summarised as far as it got. */
  limit: LimitReached | undefined;
  /** The properties that look at each state. They see two timers' instants overlap, though these share nothing. */
  readonly ofEveryStep: readonly Property[];
  readonly reduces: boolean;
  private readonly dependence: Dependence;
  private packed: PackedStates | undefined;
  private readonly judgeOf = memoize((property: Property) => new Judge(property, this.packed as PackedStates));

  constructor(
    private readonly space: Space,
    private readonly budget: Budget,
    mayReduce: boolean,
  ) {
    this.dependence = new Dependence(space.slots);
    this.ofEveryStep = space.runtime.system.properties.filter(({ everyStep }) => everyStep);
    // The reduction skips states, which a property of every state needs to see.
    this.reduces = mayReduce && this.ofEveryStep.length === 0;
  }

  explore(from: Settled, start: Position, options: InstantOptions): Exploration {
    const steps = new InstantSteps(this.space, options);
    if (!this.reduces) return this.inEveryOrder(from, start, steps);
    const graph = new InstantGraph(steps, this.budget, start);
    const footprints = this.untilLimit(() => exploreStubbornly(graph, this.dependence));
    if (!footprints && !this.limit) return this.inEveryOrder(from, start, steps);
    if (footprints) graph.forgetInnerStates();
    const summary = summarise(graph, from, leastDisturbed(graph));
    return { summary, steps: () => steps, reduced: footprints && { graph, footprints } };
  }

  /** For the first instant, if it begins without timers. No loop goes through it, so its marks don't count. */
  exploreTimelessly(start: Position, options: InstantOptions): InstantSummary {
    const { space } = this;
    const steps = new InstantSteps(space, options);
    const states = this.begin(steps, start, false);
    const orders = new Timeless(steps, states, space.runtime.system.properties.map(this.judgeOf), this.budget);
    this.untilLimit(() => orders.explore());
    const livelocks = orders.hasTimers ? this.livelocks(orders, space.empty) : [];
    if (!orders.hasTimers) this.untilLimit(() => orders.resolveDoubts());
    return summarise(orders, space.empty, orders.routes(), livelocks);
  }

  private inEveryOrder(from: Settled, start: Position, steps: InstantSteps): Exploration {
    const states = this.begin(steps, start, true);
    const orders = new EveryOrder(steps, states, this.ofEveryStep.map(this.judgeOf), this.budget);
    this.untilLimit(() => orders.explore());
    const summary = summarise(orders, from, leastDisturbed(orders), this.livelocks(orders, from));
    return { summary, steps: () => orders.withAllAttempts() };
  }

  private begin(steps: InstantSteps, start: Position, remembersMarks: boolean): PackedStates {
    this.packed ??= new PackedStates(this.space, steps, start);
    this.packed.begin(steps, start.state, remembersMarks);
    return this.packed;
  }

  private livelocks(orders: EveryOrder, from: Settled): Exit[] {
    return this.untilLimit(() => livelocksIn(orders, from)) ?? [];
  }

  private untilLimit<Value>(work: () => Value): Value | undefined {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof LimitReached)) throw error;
      this.limit ??= error;
      return undefined;
    }
  }
}
