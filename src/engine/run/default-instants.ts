import type { Budget } from '../budget.js';
import type { TimerSlot } from '../state/slots.js';
import { DUE } from '../state/timer-states.js';
import type { State } from '../state/vectors.js';
import { idlePeriod, type Settled, type Space } from '../step/space.js';
import { type Played, play } from './play.js';

/** Instants in the default order. Each is run once for each state and set of due timers. */
export class DefaultInstants {
  private readonly played = new Map<string, Played>();
  private readonly idlePeriods = new Map<State, Map<TimerSlot, number | undefined>>();
  private readonly canonicalStates = new Map<State, State>();

  constructor(
    readonly space: Space,
    readonly budget: Budget,
  ) {}

  play(from: Settled, timers: readonly TimerSlot[]): Played {
    let key = String(from.state);
    for (const timer of timers) key += ` ${timer.index}`;
    let played = this.played.get(key);
    if (!played) {
      const start = this.space.withTimers(
        from,
        timers.map(({ index }) => [index, DUE]),
      );
      played = play(this.space, this.budget, from, start);
      this.played.set(key, played);
    }
    return played;
  }

  /** The timer's period, if firing it here does nothing but arm it again. */
  idlePeriod(from: Settled, timer: TimerSlot): number | undefined {
    const periods = this.idlePeriods.get(from.state) ?? new Map<TimerSlot, number | undefined>();
    if (!periods.has(timer)) this.idlePeriods.set(from.state, periods.set(timer, this.tryIdling(from, timer)));
    return periods.get(timer);
  }

  private tryIdling(from: Settled, timer: TimerSlot): number | undefined {
    if (timer.owner.component.isEventful) return undefined;
    const { outcome } = this.play(from, [timer]);
    const period = idlePeriod(timer, outcome);
    return period && this.canonical(outcome.settled) === this.canonical(from) ? period : undefined;
  }

  canonical({ state }: Settled): State {
    const canonical = this.canonicalStates.get(state) ?? this.space.canonical(state);
    this.canonicalStates.set(state, canonical);
    return canonical;
  }
}
