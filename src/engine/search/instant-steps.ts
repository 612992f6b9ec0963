import type { Read } from '../state/memo.js';
import { timerState } from '../state/timer-states.js';
import { type Attempt, attempt, type Move, type Offer, type Sparing } from '../step/moves.js';
import type { Space } from '../step/space.js';
import { type Chains, isChain, movesIn, singlesIn } from './reductions/chains.js';
import type { Footprints } from './reductions/footprints.js';

/** An idle timer that may be due, and what its instant touches when nothing else happens. */
export interface IdleTimer {
  readonly period: number;
  readonly reads: ReadonlySet<number>;
  readonly writes: ReadonlySet<number>;
  /** Whether something from outside can come into it. */
  readonly isOpen: boolean;
  /** What stubborn sets learnt of it. */
  readonly footprints?: Footprints;
}

/** Steps are taken in chains, of which so many may be cut in an instant. */
export interface Level {
  readonly chains: Chains;
  readonly interruptions: number;
  readonly isSpared?: Sparing;
}

export interface InstantOptions {
  /** Whether to take what is on offer from outside, such as faults. */
  readonly outside: boolean;
  /** By slot. */
  readonly idleTimers: ReadonlyMap<number, IdleTimer>;
  /** An idle timer whose chain did nothing is left as if unfired, and so is one that keeps its earlier deadline. */
  readonly forgetsPhases: boolean;
  /** Without it, single steps come in every order. */
  readonly level?: Level;
}

/** The state in which a step is tried. */
export interface Place {
  readonly read: Read;
  /** Whether nothing more can come from outside. */
  readonly isSpent: boolean;
}

const NONE: readonly never[] = [];

export const obliges = ({ moves }: Attempt): boolean => moves.some(({ optional }) => !optional);

/** Which steps one instant allows, however its states are stored, and all that were tried in it. */
export class InstantSteps {
  readonly attempted = new Set<Attempt>();

  constructor(
    readonly space: Space,
    readonly options: InstantOptions,
  ) {}

  attempt(offer: Offer, { read, isSpent }: Place): Attempt {
    const { outside, level } = this.options;
    const isSpared = level?.isSpared?.(offer) ?? false;
    if (offer.role === 'optional' && (!outside || isSpared) && !this.isIdleTimer(offer)) {
      // What it would read is no part of this instant. A restart reads every timer, so none would count as idle.
      const skipped = { offer, reads: NONE, moves: NONE, isPartial: !outside };
      this.attempted.add(skipped);
      return skipped;
    }
    return this.note(
      level
        ? level.chains.attempt(offer, read, outside && !isSpent && !isSpared)
        : attempt(offer, this.space.slots, read, outside),
    );
  }

  movesOf({ moves }: Attempt): readonly Move[] {
    return this.options.outside ? moves : moves.filter((move) => !this.isFromOutside(move));
  }

  /** An idle timer that happens to be due is optional too, but needs nobody's help. */
  isFromOutside(move: Move): boolean {
    return move.optional && movesIn(move).some(({ optional, offer }) => optional && !this.isIdleTimer(offer));
  }

  /** The ways in which one of the crashes on offer comes in the middle of this chain. */
  strikesWithin(chain: Attempt, offers: readonly Offer[], { read, isSpent }: Place): readonly Move[] {
    const { outside, level } = this.options;
    if (!level || !isChain(chain) || isSpent || !outside || level.isSpared?.(chain.offer)) return NONE;
    return offers.flatMap((strike) =>
      strike.wipes ? this.note(level.chains.struck(chain, strike, read)).moves : NONE,
    );
  }

  /** The idle timers that may still be due after the move, though it armed them again. */
  leftUnfired(move: Move): number[] {
    const { forgetsPhases, idleTimers, level } = this.options;
    const timers: number[] = [];
    for (const [slot, idle] of forgetsPhases ? idleTimers : NONE) {
      const value = move.writes.get(slot);
      if (value === undefined || timerState(value).latest !== idle.period) continue;
      const didNothing = level !== undefined && move.writes.size === 1;
      if (didNothing || timerState(value).phase === 'sooner') timers.push(slot);
    }
    return timers;
  }

  /** Whether something from outside can come in, as long as the allowance lasts. */
  get isOpen(): boolean {
    const isOpen = (tried: Attempt): boolean =>
      isChain(tried)
        ? tried.isOpen && !this.options.level?.isSpared?.(tried.offer)
        : tried.isPartial === true || tried.moves.some((move) => this.isFromOutside(move));
    return [...this.attempted].some(isOpen);
  }

  reads(): Set<number> {
    const reads = new Set<number>();
    for (const tried of this.attempted) for (const slot of tried.reads) reads.add(slot);
    return reads;
  }

  /** A chain that is never cut keeps to itself what it writes and then undoes. */
  writes(): Set<number> {
    const attempts = this.options.level?.interruptions ? [...this.attempted].flatMap(singlesIn) : [...this.attempted];
    return new Set(attempts.flatMap((tried) => this.movesOf(tried).flatMap(({ touched }) => touched)));
  }

  private isIdleTimer({ actor, role }: Offer): boolean {
    return role === 'optional' && this.space.slots.at(actor).kind === 'timer';
  }

  private note(tried: Attempt): Attempt {
    this.attempted.add(tried);
    this.space.attempted?.add(tried);
    return tried;
  }
}
