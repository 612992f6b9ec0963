import type { State } from '../state/vectors.js';
import type { Move } from '../step/moves.js';
import type { InstantOutcome, Position, Settled, Space } from '../step/space.js';

const MOST_KEPT = 100_000;

interface OrdinaryMoves {
  /** In the default order. */
  readonly fair: readonly Move[];
  /** Optional outcomes of ordinary steps. */
  readonly mishaps: readonly Move[];
}

/** The ways on from one state. Each sort is worked out when it is first asked for, as a restart is dear to try. */
export class Crossroad {
  readonly offersFaults: boolean;
  private ordinary: OrdinaryMoves | undefined;
  private optional: readonly Move[] | undefined;
  private readonly taken = new Map<Move, Position>();
  private outcomes: Map<Settled, InstantOutcome> | undefined;

  constructor(
    private readonly space: Space,
    private readonly position: Position,
  ) {
    this.offersFaults = position.offers.some(({ role }) => role === 'optional');
  }

  /** Optional steps. */
  get faults(): readonly Move[] {
    this.optional ??= this.movesOf('optional');
    return this.optional;
  }

  take(move: Move): Position {
    let next = this.taken.get(move);
    if (!next) {
      next = this.space.take(this.position, move);
      this.taken.set(move, next);
    }
    return next;
  }

  /** How an instant that began in `from` ends here. */
  end(from: Settled): InstantOutcome {
    this.outcomes ??= new Map();
    let outcome = this.outcomes.get(from);
    if (!outcome) {
      outcome = this.space.end(from, this.position.state);
      this.outcomes.set(from, outcome);
    }
    return outcome;
  }

  get ordinaryMoves(): OrdinaryMoves {
    if (!this.ordinary) {
      const moves = this.movesOf('fair');
      this.ordinary = { fair: moves.filter(({ optional }) => !optional), mishaps: moves.filter((m) => m.optional) };
    }
    return this.ordinary;
  }

  private movesOf(role: 'fair' | 'optional'): Move[] {
    const moves: Move[] = [];
    for (const offer of this.position.offers)
      if (offer.role === role) moves.push(...this.space.attempt(this.position.state, offer).moves);
    return moves;
  }
}

/** Random runs pass through the same states again and again. */
export class Crossroads {
  private readonly known = new Map<State, Crossroad>();

  constructor(private readonly space: Space) {}

  at(position: Position): Crossroad {
    let crossroad = this.known.get(position.state);
    if (!crossroad) {
      if (this.known.size === MOST_KEPT) this.known.clear();
      crossroad = new Crossroad(this.space, position);
      this.known.set(position.state, crossroad);
    }
    return crossroad;
  }
}
