import type { State } from '../state/vectors.js';
import type { Move } from '../step/moves.js';
import { needsRun, type Violation } from '../violation.js';
import type { InstantSteps } from './instant-steps.js';
import { movesIn } from './reductions/chains.js';

/** Where a step leads that a limit kept the search from taking. */
export const UNEXPLORED = -1;

/** A violation within an instant, or a `sometimes` that happens in it. */
export interface Breach extends Violation {
  readonly node: number;
  /** The moves from the node on that commit it. */
  readonly moves: readonly Move[];
  /** The moves that then repeat without pause. */
  readonly lap?: readonly Move[];
}

/** The states of an instant, by number. It starts in 0. */
export interface Explored {
  readonly steps: InstantSteps;
  readonly size: number;
  /** The nodes in which it can end. */
  readonly rests: readonly number[];
  readonly breaches: readonly Breach[];
  /** `visit` must not call back. */
  eachStep(node: number, visit: (move: Move, to: number) => void): void;
  stateOf(node: number): State;
}

/** What a move from the node notes, of all that takes a run to show. */
export const breachesBy = (move: Move, node: number): Breach[] =>
  move.marks.filter(needsRun).map(({ property, subject }) => ({ property, subject, node, moves: movesIn(move) }));
