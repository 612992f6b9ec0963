import type { Budget } from '../budget.js';
import { DefaultInstants } from '../run/default-instants.js';
import type { TimerSlot } from '../state/slots.js';
import { DUE, MAYBE } from '../state/timer-states.js';
import { idlePeriod, type Settled, type Space } from '../step/space.js';
import type { Boot } from '../system.js';
import { Explorer } from './explorer.js';
import type { InstantSummary } from './instant.js';
import { InstantMemo, movedTo } from './instant-memo.js';
import type { IdleTimer, InstantOptions, Level } from './instant-steps.js';

/** A timer whose instant, in every order, does nothing but arm it again. */
export interface Idle extends IdleTimer {
  readonly id: number;
  readonly summary: InstantSummary;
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
  /** Takes every order, breadth first, for as long as no timer runs. No `Searched.isInevitable` can then be trusted. */
  readonly startsTimeless?: boolean;
}

/** Explores each instant once for each settled state and set of due timers. */
export class Instants {
  readonly explorer: Explorer;
  private readonly defaults: DefaultInstants;
  private readonly summaries = new Map<string, InstantSummary>();
  private readonly idleTimers = new Map<Settled, ReadonlyMap<TimerSlot, Idle>>();
  private readonly explored: InstantMemo<InstantSummary>;
  private readonly probed: InstantMemo<Idle>;
  private idleCount = 0;

  constructor(
    readonly space: Space,
    readonly budget: Budget,
    readonly precision: Precision,
  ) {
    this.defaults = new DefaultInstants(space, budget);
    this.explored = new InstantMemo(space);
    this.probed = new InstantMemo(space);
    this.explorer = new Explorer(space, budget, precision.reduce);
  }

  first(boot: Boot): InstantSummary {
    const { space, explorer } = this;
    const move = space.impose(0, 'boot', boot);
    const start = move ? space.take(space.empty, move) : space.empty;
    const isTimed = [...(move?.writes.keys() ?? [])].some((slot) => space.slots.at(slot).kind === 'timer');
    return this.precision.startsTimeless && !isTimed
      ? explorer.exploreTimelessly(start, this.options(true))
      : explorer.explore(space.empty, start, this.options(true)).summary;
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
    let name = '';
    for (const { index } of due) name += `${index},`;
    for (const [timer, { id }] of idle) if (!due.includes(timer)) name += `${id}?`;
    const key = name + from.state;
    let summary = this.summaries.get(key);
    if (!summary) {
      // The timers that a livelock holds are let go, whether or not the instant reads them.
      const alike = from.livelock ? undefined : this.explored.find(name, from);
      summary = alike ? movedTo(this.space, from, alike.from, alike.result) : this.afresh(name, from, due, idle);
      this.summaries.set(key, summary);
    }
    return summary;
  }

  private afresh(
    name: string,
    from: Settled,
    due: readonly TimerSlot[],
    idle: ReadonlyMap<TimerSlot, Idle>,
  ): InstantSummary {
    const maybe = new Map<number, Idle>();
    for (const [timer, each] of idle) if (!due.includes(timer)) maybe.set(timer.index, each);
    const timers = [
      ...due.map(({ index }) => [index, DUE] as const),
      ...Array.from(maybe.keys(), (index) => [index, MAYBE] as const),
    ];
    const { summary, reduced } = this.explorer.explore(
      from,
      this.space.withTimers(from, timers),
      this.options(true, maybe),
    );
    // Where every order was taken, properties have judged the states on the way, and may have read anything.
    if (reduced && !from.livelock) this.explored.keep(name, from, reduced.graph, summary);
    return summary;
  }

  private probe(from: Settled, timer: TimerSlot): Idle | undefined {
    // One order is enough to show that most timers are not idle.
    if (!this.defaults.idlePeriod(from, timer)) return undefined;
    const { explorer } = this;
    const start = this.space.withTimers(from, [[timer.index, DUE]]);
    const { summary, reduced, steps } = explorer.explore(from, start, this.options(false));
    const [ending, other] = summary.endings;
    const period = ending && !other && ending.settled === from ? idlePeriod(timer, ending) : undefined;
    if (!ending || !period || explorer.limit || (explorer.reduces && !reduced)) return undefined;
    const tried = steps();
    const [reads, writes, footprints] = [tried.reads(), tried.writes(), reduced?.footprints];
    const idle = {
      id: this.idleCount++,
      period,
      summary,
      isOpen: tried.isOpen,
      reads,
      writes,
      footprints,
    };
    if (reduced) this.probed.keep(String(timer.index), from, reduced.graph, idle);
    return idle;
  }

  private options(outside: boolean, idleTimers: InstantOptions['idleTimers'] = new Map()): InstantOptions {
    const { level, isUndisturbed, keepPhases } = this.precision;
    return { outside: outside && !isUndisturbed, idleTimers, forgetsPhases: !keepPhases, level };
  }
}
