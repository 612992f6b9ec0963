import type { Budget } from '../budget.js';
import { LimitReached } from '../errors.js';
import { DefaultInstants } from '../run/default-instants.js';
import type { TimerSlot } from '../slots.js';
import { idlePeriod, type Position, type Settled, type Space } from '../space.js';
import { DUE, MAYBE } from '../timer-states.js';
import { type InstantSummary, summarise } from './instant.js';
import { InstantGraph } from './instant-graph.js';

/** A timer whose instant, in every order, does nothing but arm it again. */
export interface Idle {
  readonly period: number;
  readonly summary: InstantSummary;
}

const overlap = (a: ReadonlySet<number>, b: ReadonlySet<number>): boolean =>
  a.size > b.size ? overlap(b, a) : [...a].some((slot) => b.has(slot));
const interfere = (a: InstantSummary, b: InstantSummary): boolean =>
  overlap(a.writes, b.reads) || overlap(b.writes, a.reads);

/** Explores each instant once for each settled state and set of due timers. */
export class Instants {
  /** Set once a limit is reached. The instant then in hand is summarised as far as it got. */
  limit: LimitReached | undefined;
  private readonly defaults: DefaultInstants;
  private readonly summaries = new Map<string, InstantSummary>();
  private readonly idleTimers = new Map<Settled, ReadonlyMap<TimerSlot, Idle>>();

  constructor(
    readonly space: Space,
    readonly budget: Budget,
    private readonly reduce: boolean,
  ) {
    this.defaults = new DefaultInstants(space, budget);
  }

  /** Idle timers whose instants could disturb each other are not counted as idle. */
  idleIn(from: Settled): ReadonlyMap<TimerSlot, Idle> {
    let idle = this.idleTimers.get(from);
    if (!idle) {
      const candidates = from.timers.flatMap((timer): [TimerSlot, Idle][] => {
        const found = this.probe(from, timer);
        return found ? [[timer, found]] : [];
      });
      const alone = ([timer, { summary }]: [TimerSlot, Idle]): boolean =>
        candidates.every(([other, rival]) => other === timer || !interfere(summary, rival.summary));
      idle = new Map(candidates.filter(alone));
      this.idleTimers.set(from, idle);
    }
    return idle;
  }

  /**
   * The instant of these timers, with any of the idle ones due as well. One that touches nothing which the instant
   * does can be left out: before the instant it does nothing, and after it it is the next instant.
   */
  of(from: Settled, due: readonly TimerSlot[], idle: ReadonlyMap<TimerSlot, Idle>): InstantSummary {
    const maybe: TimerSlot[] = [];
    for (;;) {
      const summary = this.cached(from, due, maybe, true);
      const joining = [...idle].filter(
        ([timer, rival]) =>
          !due.includes(timer) && !maybe.includes(timer) && (!this.reduce || interfere(summary, rival.summary)),
      );
      if (joining.length === 0 || this.limit) return summary;
      maybe.push(...joining.map(([timer]) => timer));
    }
  }

  explore(from: Settled, start: Position, outside: boolean): InstantSummary {
    const graph = new InstantGraph(this.space, this.budget, start, outside);
    try {
      graph.exploreFully();
    } catch (error) {
      if (!(error instanceof LimitReached)) throw error;
      this.limit = error;
    }
    return summarise(graph, from, true);
  }

  private probe(from: Settled, timer: TimerSlot): Idle | undefined {
    // One order is enough to show that most timers are not idle.
    if (!this.defaults.idlePeriod(from, timer)) return undefined;
    const summary = this.cached(from, [timer], [], false);
    const [ending, other] = summary.endings;
    const period = ending && !other && !summary.hot && ending.settled === from ? idlePeriod(timer, ending) : undefined;
    return period ? { period, summary } : undefined;
  }

  private cached(
    from: Settled,
    due: readonly TimerSlot[],
    maybe: readonly TimerSlot[],
    outside: boolean,
  ): InstantSummary {
    const key = `${from.state} ${due.map(({ index }) => index)} ${maybe.map(({ index }) => index)} ${outside}`;
    let summary = this.summaries.get(key);
    if (!summary) {
      const timers = [...due.map((timer) => [timer, DUE] as const), ...maybe.map((timer) => [timer, MAYBE] as const)];
      summary = this.explore(from, this.space.begin(from, timers), outside);
      this.summaries.set(key, summary);
    }
    return summary;
  }
}
