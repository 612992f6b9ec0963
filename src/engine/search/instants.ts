import type { Budget } from '../budget.js';
import { LimitReached } from '../errors.js';
import { DefaultInstants } from '../run/default-instants.js';
import type { TimerSlot } from '../state/slots.js';
import { DUE, MAYBE } from '../state/timer-states.js';
import { idlePeriod, type Position, type Settled, type Space } from '../step/space.js';
import { type InstantSummary, summarise } from './instant.js';
import { type IdleTimer, InstantGraph, type InstantOptions, type Level } from './instant-graph.js';
import { InstantMemo, movedTo } from './instant-memo.js';
import { explorePastLivelocks } from './livelocks.js';
import { Dependence } from './reductions/dependence.js';
import type { Footprints } from './reductions/footprints.js';
import { exploreStubbornly } from './reductions/stubborn.js';

/** A timer whose instant, in every order, does nothing but arm it again. */
export interface Idle extends IdleTimer {
  readonly id: number;
  readonly summary: InstantSummary;
  /** Whether something from outside can come into it. */
  readonly isOpen: boolean;
}

export interface Precision {
  readonly reduce: boolean;
  /** An idle timer drifts only once it has fired, and a punctual one never. Without, its phase is forgotten: far fewer states, and more runs. */
  readonly keepPhases: boolean;
  /** Goes on in time from a livelock. Without, each is taken to last for ever, which only a run can confirm. */
  readonly passesLivelocks: boolean;
  /** Lets a zone stand for those within it, and far deadlines come at any time: fewer states again, and more runs. */
  readonly mergesZones: boolean;
  /** Leaves out all that comes from outside. */
  readonly isUndisturbed?: boolean;
  /** Without it, single steps come in every order. */
  readonly level?: Level;
}

/** Explores each instant once for each settled state and set of due timers. */
export class Instants {
  /** Set once a limit is reached. The instant then in hand is summarised as far as it got. */
  limit: LimitReached | undefined;
  private readonly defaults: DefaultInstants;
  private readonly summaries = new Map<string, InstantSummary>();
  private readonly idleTimers = new Map<Settled, ReadonlyMap<TimerSlot, Idle>>();
  private readonly explored: InstantMemo<InstantSummary>;
  private readonly probed: InstantMemo<Idle>;
  private idleCount = 0;
  /** Whether a property looks at each state, and so sees two timers' instants overlap though they share nothing. */
  readonly judgesEveryStep: boolean;
  private readonly stubborn: boolean;
  private readonly dependence: Dependence;

  constructor(
    readonly space: Space,
    readonly budget: Budget,
    readonly precision: Precision,
  ) {
    this.defaults = new DefaultInstants(space, budget);
    this.explored = new InstantMemo(space);
    this.probed = new InstantMemo(space);
    this.dependence = new Dependence(space.slots);
    this.judgesEveryStep = space.runtime.system.properties.some(({ everyStep }) => everyStep);
    // The reduction skips states, which a property of every state needs to see.
    this.stubborn = precision.reduce && !this.judgesEveryStep;
  }

  /** Idle timers whose instants could disturb each other are not counted as idle. */
  idleIn(from: Settled): ReadonlyMap<TimerSlot, Idle> {
    let idle = this.idleTimers.get(from);
    if (!idle) {
      const mayDrift = (timer: TimerSlot): boolean =>
        !(this.precision.keepPhases && this.space.isPunctual(from, timer));
      const candidates = (from.livelock ? [] : from.timers.filter(mayDrift)).flatMap((timer): [TimerSlot, Idle][] => {
        const found = this.probed.find(String(timer.index), from)?.result ?? this.probe(from, timer);
        return found ? [[timer, found]] : [];
      });
      const readers = new Map<number, number>();
      for (const [, { reads }] of candidates) for (const slot of reads) readers.set(slot, (readers.get(slot) ?? 0) + 1);
      const contested = new Set(
        candidates.flatMap(([, { writes }]) => [...writes].filter((slot) => (readers.get(slot) ?? 0) > 1)),
      );
      const isAlone = ({ reads }: Idle): boolean => ![...contested].some((slot) => reads.has(slot));
      idle = new Map(candidates.filter(([, candidate]) => isAlone(candidate)));
      this.idleTimers.set(from, idle);
    }
    return idle;
  }

  /** The instant of these timers, with any of the idle ones due as well. */
  of(from: Settled, due: readonly TimerSlot[], idle: ReadonlyMap<TimerSlot, Idle>): InstantSummary {
    const maybe = [...idle].filter(([timer]) => !due.includes(timer));
    const name = `${due.map(({ index }) => index)};${maybe.map(([, { id }]) => id)};`;
    const key = name + from.state;
    let summary = this.summaries.get(key);
    if (!summary) {
      const alike = this.explored.find(name, from);
      summary = alike ? movedTo(this.space, from, alike.from, alike.result) : this.afresh(name, from, due, maybe);
      this.summaries.set(key, summary);
    }
    return summary;
  }

  private afresh(name: string, from: Settled, due: readonly TimerSlot[], maybe: [TimerSlot, Idle][]): InstantSummary {
    const timers = [
      ...due.map((timer) => [timer.index, DUE] as const),
      ...maybe.map(([timer]) => [timer.index, MAYBE] as const),
    ];
    const { graph, summary, footprints } = this.graphOf(from, this.space.withTimers(from, timers), {
      outside: true,
      idleTimers: new Map(maybe.map(([{ index }, timer]) => [index, timer])),
      forgetsPhases: !this.precision.keepPhases,
    });
    // Without stubborn sets, properties have judged the states within the instant, and may have read anything.
    if (footprints && !from.livelock) this.explored.keep(name, from, graph, summary);
    return summary;
  }

  explore(from: Settled, start: Position, options: InstantOptions): InstantSummary {
    return this.graphOf(from, start, options).summary;
  }

  private graphOf(
    from: Settled,
    start: Position,
    options: InstantOptions,
  ): { graph: InstantGraph; summary: InstantSummary; footprints?: Footprints } {
    const { level, isUndisturbed } = this.precision;
    const outside = options.outside && !isUndisturbed;
    const graph = new InstantGraph(this.space, this.budget, start, { ...options, outside, level });
    let footprints: Footprints | undefined;
    try {
      footprints = this.stubborn ? exploreStubbornly(graph, this.dependence) : undefined;
      if (footprints) graph.forgetInnerStates();
      else {
        graph.exploreFully();
        explorePastLivelocks(graph);
      }
    } catch (error) {
      if (!(error instanceof LimitReached)) throw error;
      this.limit = error;
    }
    return { graph, summary: summarise(graph, from, !footprints && !(this.limit && this.stubborn)), footprints };
  }

  private probe(from: Settled, timer: TimerSlot): Idle | undefined {
    // One order is enough to show that most timers are not idle.
    if (!this.defaults.idlePeriod(from, timer)) return undefined;
    const { graph, summary, footprints } = this.graphOf(from, this.space.withTimers(from, [[timer.index, DUE]]), {
      outside: false,
    });
    const [ending, other] = summary.endings;
    const period = ending && !other && ending.settled === from ? idlePeriod(timer, ending) : undefined;
    if (!ending || !period || this.limit || (this.stubborn && !footprints)) return undefined;
    const { moves } = ending;
    const idle = {
      id: this.idleCount++,
      period,
      summary,
      moves,
      isOpen: graph.isOpen,
      footprints,
      reads: graph.reads(),
      writes: graph.writes(),
    };
    if (footprints) this.probed.keep(String(timer.index), from, graph, idle);
    return idle;
  }
}
