import { settledKey } from '../step/loops.js';
import type { Move } from '../step/moves.js';
import type { InstantOutcome, Settled } from '../step/space.js';
import { isUnsafe, type Violation, violationKey } from '../violation.js';
import { type Explored, UNEXPLORED } from './explored.js';
import type { Routes } from './routes.js';

export interface Ending extends InstantOutcome {
  readonly moves: readonly Move[];
  /** It can only be reached with help from outside, so no lasting loop has it. */
  readonly disturbed: boolean;
  /** What every order that ends so has violated on the way, by `violationKey`. */
  readonly unavoidable: string[];
}

export interface InstantViolation extends Violation {
  readonly moves: readonly Move[];
  /** The moves that then repeat without pause. */
  readonly lap?: readonly Move[];
}

/** All that the rest of the search needs to know of an instant. */
export interface InstantSummary {
  readonly endings: readonly Ending[];
  readonly violations: readonly InstantViolation[];
}

/** A node in which the instant ends, at rest or by a livelock. */
export interface Exit {
  readonly node: number;
  readonly outcome: InstantOutcome;
}

/** The nodes that some order reaches without the violation. */
function reachedWithout(explored: Explored, violation: string): Set<number> {
  const reached = new Set([0]);
  const follow = ({ marks }: Move, to: number): void => {
    if (to !== UNEXPLORED && !marks.some((mark) => isUnsafe(mark) && violationKey(mark) === violation)) reached.add(to);
  };
  for (const node of reached) explored.eachStep(node, follow);
  return reached;
}

function keyOf({ settled, timers, marks }: InstantOutcome): string {
  let key = settledKey(settled);
  for (const [{ index }, { phase, earliest, latest, joined }] of timers)
    key += `,${index} ${phase} ${earliest} ${latest} ${joined}`;
  for (const { index } of marks) key += `;${index}`;
  return key;
}

export function summarise(explored: Explored, from: Settled, routes: Routes, livelocks: Exit[] = []): InstantSummary {
  const bestFirst = <Item extends { readonly node: number }>(items: readonly Item[]): Item[] =>
    items.filter(({ node }) => routes.rankOf(node) >= 0).sort((a, b) => routes.rankOf(a.node) - routes.rankOf(b.node));
  const rests = explored.rests.map((node) => ({
    node,
    outcome: explored.steps.space.end(from, explored.stateOf(node)),
  }));
  const exits = bestFirst([...rests, ...livelocks]);
  const endings = new Map<string, Ending>();
  const endingsOfExits = exits.map(({ node, outcome }) => {
    const { settled, timers, marks } = outcome;
    const key = keyOf(outcome);
    if (!endings.has(key)) {
      const [moves, disturbed] = [routes.movesTo(node), routes.isDisturbed(node)];
      endings.set(key, { settled, timers, marks, moves, disturbed, unavoidable: [] });
    }
    return endings.get(key);
  });
  const violations = new Map<string, InstantViolation>();
  for (const { property, subject, node, moves, lap } of bestFirst(explored.breaches)) {
    const key = violationKey({ property, subject });
    if (violations.has(key)) continue;
    violations.set(key, { property, subject, moves: [...routes.movesTo(node), ...moves], lap });
    if (moves.length === 0) continue;
    const reached = reachedWithout(explored, key);
    const spared = new Set(endingsOfExits.filter((_, index) => reached.has((exits[index] as Exit).node)));
    for (const ending of endings.values()) if (!spared.has(ending)) ending.unavoidable.push(key);
  }
  return { endings: [...endings.values()], violations: [...violations.values()] };
}
