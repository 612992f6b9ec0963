import { settledKey } from '../step/loops.js';
import type { Move } from '../step/moves.js';
import type { InstantOutcome, Settled } from '../step/space.js';
import { isUnsafe, needsRun, type Violation, violationKey } from '../violation.js';
import type { InstantGraph, InstantNode } from './instant-graph.js';
import { livelocksIn } from './livelocks.js';
import { movesIn } from './reductions/chains.js';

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

type Route = { readonly from?: InstantNode; readonly move?: Move; readonly disturbances: number };

/** For each node a short path, with as little help from outside as possible. */
function routesIn(graph: InstantGraph): Map<InstantNode, Route> {
  const routes = new Map<InstantNode, Route>();
  for (let frontier: [InstantNode, Route][] = [[graph.start, { disturbances: 0 }]]; frontier.length > 0; ) {
    const later: [InstantNode, Route][] = [];
    for (const [node, route] of frontier) {
      if (routes.has(node)) continue;
      routes.set(node, route);
      for (const { move, to } of node.edges) {
        if (routes.has(to)) continue;
        const outside = graph.isFromOutside(move);
        (outside ? later : frontier).push([
          to,
          { from: node, move, disturbances: route.disturbances + Number(outside) },
        ]);
      }
    }
    frontier = later;
  }
  return routes;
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
  const routes = routesIn(graph);
  const movesTo = (node: InstantNode): Move[] => {
    const moves: Move[] = [];
    for (let route = routes.get(node); route?.from && route.move; route = routes.get(route.from))
      moves.push(route.move);
    return moves.reverse().flatMap(movesIn);
  };
  const endings = new Map<string, Ending>();
  const endingAt = new Map<InstantNode, Ending | undefined>();
  const violations = new Map<string, InstantViolation>();
  const violation = ({ property, subject }: Violation, moves: () => Move[]): void => {
    const key = violationKey({ property, subject });
    if (!violations.has(key)) violations.set(key, { property, subject, moves: moves() });
  };
  const livelocks = mayHaveCycles ? livelocksIn(graph, from, [...routes.keys()]) : [];
  for (const [node, { disturbances }] of routes) {
    const atRest = node.obliged?.length === 0 ? [space.end(from, node.state)] : [];
    for (const outcome of [
      ...atRest,
      ...livelocks.flatMap(({ entry, outcome }) => (entry === node ? [outcome] : [])),
    ]) {
      const timers = [...outcome.timers].map(([{ index }, timer]) => `${index} ${Object.values(timer)}`);
      const key = `${settledKey(outcome.settled)} ${timers} ${outcome.marks.map(({ index }) => index)}`;
      if (!endings.has(key))
        endings.set(key, { ...outcome, moves: movesTo(node), disturbed: disturbances > 0, unavoidable: [] });
      endingAt.set(node, endings.get(key));
    }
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
