import { settledKey } from '../step/loops.js';
import type { Move } from '../step/moves.js';
import type { InstantOutcome, Settled } from '../step/space.js';
import { isUnsafe, needsRun, type Violation, violationKey } from '../violation.js';
import type { InstantGraph, InstantNode } from './instant-graph.js';
import { livelocksIn } from './livelocks.js';
import { movesIn } from './reductions/chains.js';
import { Routes } from './routes.js';

export interface Ending extends InstantOutcome {
  readonly moves: readonly Move[];
  /** It can only be reached with help from outside, so no lasting loop has it. */
  readonly disturbed: boolean;
  /** What every order that ends so has violated on the way, by `violationKey`. */
  readonly unavoidable: string[];
}

export interface InstantViolation extends Violation {
  readonly moves: readonly Move[];
}

/** All that the rest of the search needs to know of an instant. */
export interface InstantSummary {
  readonly endings: readonly Ending[];
  readonly violations: readonly InstantViolation[];
}

/** The nodes that some order reaches without the violation. */
function reachedWithout({ start }: InstantGraph, violation: string): Set<InstantNode> {
  const reached = new Set([start]);
  const commits = ({ marks }: Move): boolean =>
    marks.some((mark) => isUnsafe(mark) && violationKey(mark) === violation);
  for (const node of reached) for (const { move, to } of node.edges) if (!commits(move)) reached.add(to);
  return reached;
}

export function summarise(graph: InstantGraph, from: Settled, mayHaveCycles: boolean): InstantSummary {
  const { space } = graph;
  const { properties } = space.runtime.system;
  const everyStep = properties.filter((property) => property.everyStep);
  const routes = new Routes(graph);
  const movesTo = (node: InstantNode): Move[] => routes.movesTo(node);
  const endings = new Map<string, Ending>();
  const endingAt = new Map<InstantNode, Ending | undefined>();
  const violations = new Map<string, InstantViolation>();
  const violation = ({ property, subject }: Violation, moves: () => Move[]): void => {
    const key = violationKey({ property, subject });
    if (!violations.has(key)) violations.set(key, { property, subject, moves: moves() });
  };
  const livelocks = mayHaveCycles ? livelocksIn(graph, from, routes.nodes) : [];
  const end = (node: InstantNode, outcome: InstantOutcome, disturbed: boolean): void => {
    const timers = [...outcome.timers].map(([{ index }, timer]) => `${index} ${Object.values(timer)}`);
    const key = `${settledKey(outcome.settled)} ${timers} ${outcome.marks.map(({ index }) => index)}`;
    if (!endings.has(key)) endings.set(key, { ...outcome, moves: movesTo(node), disturbed, unavoidable: [] });
    endingAt.set(node, endings.get(key));
  };
  let place = 0;
  for (const node of routes.nodes) {
    const disturbed = place++ >= routes.undisturbed;
    if (node.obliged?.length === 0) end(node, space.end(from, node.state), disturbed);
    for (const { entry, outcome } of livelocks) if (entry === node) end(node, outcome, disturbed);
    if (everyStep.length > 0) {
      for (const verdict of space.judgeBy(everyStep, node.state))
        if (needsRun(verdict)) violation(verdict, () => movesTo(node));
    }
    for (const { move } of node.edges) {
      let within = node.state;
      for (const [index, part] of everyStep.length > 0 ? movesIn(move).slice(0, -1).entries() : []) {
        within = space.vectors.apply(within, part.patch);
        for (const verdict of space.judgeBy(everyStep, within).filter(needsRun))
          violation(verdict, () => [...movesTo(node), ...movesIn(move).slice(0, index + 1)]);
      }
      for (const mark of move.marks) if (needsRun(mark)) violation(mark, () => [...movesTo(node), ...movesIn(move)]);
    }
  }
  for (const key of violations.keys()) {
    const spared = new Set([...reachedWithout(graph, key)].map((node) => endingAt.get(node)));
    for (const ending of endings.values()) if (!spared.has(ending)) ending.unavoidable.push(key);
  }
  return { endings: [...endings.values()], violations: [...violations.values()] };
}
