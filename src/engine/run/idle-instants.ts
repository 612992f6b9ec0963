import { Memo } from '../state/memo.js';
import type { TimerSlot } from '../state/slots.js';
import type { State } from '../state/vectors.js';
import type { Attempt, Move, Offer } from '../step/moves.js';
import type { Position, Settled, Space } from '../step/space.js';
import type { Played } from './play.js';

/** An instant that changed nothing, and what that rested on. */
export interface IdleInstant {
  readonly period: number;
  readonly moves: readonly Move[];
  /** Slots and their values, in turn. */
  readonly reads: readonly number[];
  readonly touched: ReadonlySet<number>;
  /** The waiting steps that could see it, and yet let it end so. */
  readonly witnesses: ReadonlySet<Offer>;
}

const KEPT_FOR_A_TIMER = 16;

/** A timer that was idle is so in every state that agrees on what its instant read, unless a waiting step can see it. */
export class IdleInstants {
  private readonly known = new Map<TimerSlot, IdleInstant[]>();
  private readonly busy = new Map<TimerSlot, Memo<{ readonly reads: readonly number[] }>>();
  private readonly waiting = new Map<State, readonly Attempt[]>();

  constructor(private readonly space: Space) {}

  find(from: Settled, timer: TimerSlot): IdleInstant | undefined {
    const { space } = this;
    const fits = ({ reads, touched, witnesses }: IdleInstant): boolean => {
      for (let at = 0; at < reads.length; at += 2)
        if (space.read(from.state, reads[at] as number) !== reads[at + 1]) return false;
      return this.waitingIn(from).every((attempt) => witnesses.has(attempt.offer) || !this.sees(attempt, touched));
    };
    return from.livelock ? undefined : this.known.get(timer)?.find(fits);
  }

  /** `tried` are all the steps that the instant tried, from `start` on. */
  learn(from: Settled, timer: TimerSlot, period: number, start: Position, played: Played, tried: Attempt[]): void {
    const { space } = this;
    const { steps, outcome } = played;
    // Renumbering reads every holder of a counter, which no step's reads show.
    const renumbers = steps.some(
      ({ move, state }, index) => state !== space.vectors.apply((steps[index - 1] ?? start).state, move.patch),
    );
    if (outcome.settled !== from || from.livelock || renumbers) return;
    const moves = steps.map(({ move }) => move);
    const touched = new Set(moves.flatMap((move) => move.touched));
    const involved = tried.filter((attempt) => this.sees(attempt, touched));
    const slots = new Set(involved.flatMap((attempt) => this.readsOf(attempt)));
    const reads = [...slots].flatMap((slot) => [slot, space.read(from.state, slot)]);
    const idle = { period, moves, reads, touched, witnesses: new Set(involved.map(({ offer }) => offer)) };
    this.known.set(timer, [idle, ...(this.known.get(timer) ?? [])].slice(0, KEPT_FOR_A_TIMER));
  }

  /** Whether the timer's instant changed something in a state that agrees with this one on all that it read. */
  isBusy({ state, livelock }: Settled, timer: TimerSlot): boolean {
    return !livelock && this.busy.get(timer)?.find((slot) => this.space.read(state, slot)) !== undefined;
  }

  learnBusy({ state, livelock }: Settled, timer: TimerSlot, tried: Attempt[]): void {
    if (livelock) return;
    const memo = this.busy.get(timer) ?? new Memo();
    this.busy.set(timer, memo);
    memo.recall(
      (slot) => this.space.read(state, slot),
      () => ({ reads: [...new Set(tried.flatMap((attempt) => this.readsOf(attempt)))] }),
    );
  }

  private sees(attempt: Attempt, touched: ReadonlySet<number>): boolean {
    return this.readsOf(attempt).some((slot) => touched.has(slot));
  }

  /** A confirmation does not rely on projections. */
  private readsOf({ offer, reads }: Attempt): number[] {
    const { slots } = this.space;
    const whole = (slot: number): number => (slot < 0 ? (slots.ownerOf(slot)?.index ?? slot) : slot);
    return [offer.actor, ...(slots.plain ? reads.map(whole) : reads)];
  }

  private waitingIn({ state, offers }: Settled): readonly Attempt[] {
    let attempts = this.waiting.get(state);
    if (!attempts) {
      attempts = offers
        .filter(({ role }) => role !== 'optional')
        .map((offer) => this.space.attempt(state, offer, false));
      this.waiting.set(state, attempts);
    }
    return attempts;
  }
}
