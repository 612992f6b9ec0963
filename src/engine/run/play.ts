import type { Budget } from '../budget.js';
import { LimitReached } from '../errors.js';
import type { Move, Offer } from '../moves.js';
import type { Outcome, Position, Settled, Space } from '../space.js';
import type { State } from '../vectors.js';

export interface PlayedStep {
  readonly move: Move;
  /** The state after it. */
  readonly state: State;
}

/** One instant, in one order. */
export interface Played {
  readonly steps: readonly PlayedStep[];
  /** Absent if the instant never ends: the steps from `hotFrom` on then repeat. */
  readonly outcome?: Outcome;
  readonly hotFrom?: number;
}

/** Picks the next move, or leaves it to the default order. */
export type Picker = (position: Position, taken: number) => Move | undefined;

const MAX_STEPS = 200_000;
/** Renumbering a whole state is dear, so a repeat is first looked for only now and then. */
const SAMPLE_EVERY = 64;

function firstMove(space: Space, state: State, offers: readonly Offer[]): Move | undefined {
  for (const offer of offers) {
    const move = offer.role !== 'optional' && space.attempt(state, offer).moves.find(({ optional }) => !optional);
    if (move) return move;
  }
  return undefined;
}

/** The offers in turn after the one last taken, so that none that stays enabled is passed over for ever. */
function inTurn(offers: readonly Offer[], last: string): Offer[] {
  const turn = ({ role, label }: Offer): string => `${role === 'last' ? 2 : label > last ? 0 : 1}${label}`;
  return offers.toSorted((a, b) => (turn(a) < turn(b) ? -1 : 1));
}

/** `cycleFrom`: the picker repeats itself every `cycleLength` steps from there on. */
export function play(
  space: Space,
  budget: Budget,
  from: Settled,
  start: Position,
  script: { readonly pick?: Picker; readonly cycleFrom?: number; readonly cycleLength?: number } = {},
): Played {
  const steps: PlayedStep[] = [];
  const { pick, cycleFrom = Number.POSITIVE_INFINITY, cycleLength = 1 } = script;
  const seen = new Map<string, number>();
  let takingTurns = false;
  for (let position = start; steps.length < MAX_STEPS; ) {
    const last = steps.at(-1)?.move.offer.label ?? '';
    const picked = pick?.(position, steps.length);
    const lapEnds = picked && steps.length >= cycleFrom && (steps.length - cycleFrom) % cycleLength === 0;
    if (lapEnds || takingTurns || (!picked && steps.length > 0 && steps.length % SAMPLE_EVERY === 0)) {
      const key = `${takingTurns} ${space.canonical(position.state)} ${last}`;
      const earlier = seen.get(key);
      if (earlier !== undefined && (lapEnds || takingTurns)) return { steps, hotFrom: earlier };
      // The default order may loop only because it starves somebody.
      takingTurns ||= earlier !== undefined;
      seen.set(key, steps.length);
    }
    const { offers } = position;
    const move = picked ?? firstMove(space, position.state, takingTurns ? inTurn(offers, last) : offers);
    if (!move) return { steps, outcome: space.end(from, position.state) };
    position = space.take(position, move);
    steps.push({ move, state: position.state });
    budget.tick();
  }
  throw new LimitReached('length', `one instant took more than ${MAX_STEPS} steps without repeating a state`);
}
