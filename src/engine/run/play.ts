import type { Budget } from '../budget.js';
import { isEndless, LimitReached } from '../errors.js';
import type { State } from '../state/vectors.js';
import { endInLivelock } from '../step/loops.js';
import type { Attempt, Move, Offer } from '../step/moves.js';
import type { InstantOutcome, PlayedStep, Position, Settled, Space } from '../step/space.js';
import type { Crossroads } from './crossroads.js';

/** One instant, in one order. If it ends in a livelock, its last steps are one lap of that. */
export interface Played {
  readonly steps: readonly PlayedStep[];
  readonly outcome: InstantOutcome;
}

/** Picks the next move, or leaves it to the default order. */
export type Picker = (position: Position, taken: number) => Move | undefined;

const MAX_STEPS = 200_000;
/** Renumbering a whole state is dear, so a repeat is first looked for only now and then. */
const SAMPLE_EVERY = 64;

/** A repeat changes the order, first because somebody may be starved, then so that `last` steps wait no longer. */
type Order = 'default' | 'in turn' | 'all in turn';

function firstMove(space: Space, state: State, offers: readonly Offer[], tried?: Attempt[]): Move | undefined {
  for (const offer of offers) {
    if (offer.role === 'optional') continue;
    const attempt = space.attempt(state, offer, false);
    tried?.push(attempt);
    for (const move of attempt.moves) if (!move.optional) return move;
  }
  return undefined;
}

/** The offers in turn after the one last taken, so that none that stays enabled is passed over for ever. */
function inTurn(offers: readonly Offer[], last: string, order: Order): Offer[] {
  const turn = ({ role, label }: Offer): string =>
    `${role === 'last' && order === 'in turn' ? 2 : label > last ? 0 : 1}${label}`;
  return offers.toSorted((a, b) => (turn(a) < turn(b) ? -1 : 1));
}

export interface Script {
  readonly pick?: Picker;
  /** For runs that pass through the same states again and again. */
  readonly crossroads?: Crossroads;
  /** Collects the steps that the default order tries. */
  readonly tried?: Attempt[];
  /** The picker repeats itself every `length` steps, from step `from` on. */
  readonly cycle?: { readonly from: number; readonly length: number };
}

/** A livelock that was already going on ends where it began, so that an instant which changed nothing shows as such. */
function inLivelock(
  space: Space,
  from: Settled,
  start: State,
  steps: PlayedStep[],
  lapFrom: number,
  rotates: boolean,
): Played {
  const stateAt = (index: number): State => steps[index - 1]?.state ?? start;
  const lap = steps.slice(lapFrom);
  const held = lap.flatMap(({ move }) => move.stops);
  const before = space.canonical(from.state);
  const isAsBefore = (_: unknown, index: number): boolean =>
    space.canonical(space.end(from, stateAt(lapFrom + index), held).settled.state) === before;
  const shift = rotates ? Math.max(0, lap.findIndex(isAsBefore)) : 0;
  const all = [...steps, ...lap.slice(0, shift)];
  return { steps: all, outcome: endInLivelock(space, from, stateAt(lapFrom + shift), all.slice(lapFrom + shift)) };
}

/** An instant that grew or went on without end, and the steps that it took until then. */
export class EndlessInstant extends LimitReached {
  constructor(
    { limit, message }: LimitReached,
    readonly steps: readonly PlayedStep[],
  ) {
    super(limit, message);
  }
}

export function play(space: Space, budget: Budget, from: Settled, start: Position, script: Script = {}): Played {
  const steps: PlayedStep[] = [];
  try {
    return playInto(steps, space, budget, from, start, script);
  } catch (error) {
    throw isEndless(error) ? new EndlessInstant(error, steps) : error;
  }
}

function playInto(
  steps: PlayedStep[],
  space: Space,
  budget: Budget,
  from: Settled,
  start: Position,
  script: Script,
): Played {
  const { pick, cycle, crossroads } = script;
  let seen: Map<string, number> | undefined;
  let last = '';
  let order: Order = 'default';
  for (let position = start; steps.length < MAX_STEPS; ) {
    const { state, offers } = position;
    const picked = pick?.(position, steps.length);
    const lapEnds = picked && cycle && steps.length >= cycle.from && (steps.length - cycle.from) % cycle.length === 0;
    if (lapEnds || order !== 'default' || (!picked && steps.length > 0 && steps.length % SAMPLE_EVERY === 0)) {
      const key: string = `${order} ${space.canonical(state)} ${last}`;
      seen ??= new Map();
      const earlier = seen.get(key);
      seen.set(key, steps.length);
      if (earlier !== undefined) {
        if (lapEnds) return inLivelock(space, from, start.state, steps, earlier, false);
        const waiting = offers.filter(({ role }) => role === 'last');
        if (order === 'default') order = 'in turn';
        else if (order === 'in turn' && firstMove(space, state, waiting)) order = 'all in turn';
        else return inLivelock(space, from, start.state, steps, earlier, from.livelock !== undefined);
      }
    }
    const move =
      picked ?? firstMove(space, state, order === 'default' ? offers : inTurn(offers, last, order), script.tried);
    if (!move) return { steps, outcome: crossroads?.at(position).end(from) ?? space.end(from, state) };
    position = crossroads?.at(position).take(move) ?? space.take(position, move);
    steps.push({ move, state: position.state });
    last = move.offer.label;
    budget.tick();
  }
  throw new LimitReached('length', `one instant took more than ${MAX_STEPS} steps without repeating a state`);
}
