import type { Budget } from '../budget.js';
import { withPlainCounters } from '../counters.js';
import { LimitReached } from '../errors.js';
import type { Schedule } from '../schedule.js';
import type { Attempt } from '../step/moves.js';
import type { Runtime } from '../step/runtime.js';
import { Space } from '../step/space.js';
import type { Boot, Property } from '../system.js';
import { isJudgedOnLoops, isUnsafe, type Violation } from '../violation.js';
import { badLoops, type LoopGraph } from './bad-loops.js';
import { concretise } from './concretise.js';
import { isInevitable } from './inevitable.js';
import { Instants, type Precision } from './instants.js';
import { singlesIn } from './reductions/chains.js';
import { type Passage, type TimedEdge, TimedGraph, type TimedNode } from './timed-graph.js';

/** A violation in the graph, or a `sometimes` that happens in it. Only a run can confirm it. */
export interface Suspect extends Violation {
  /** All that the property has against the state. Suspects that differ in this can have different causes. */
  readonly setting: string;
  /** How many optional steps the way there has. */
  readonly faults: number;
  /** Undefined if no exact timing leads there. */
  schedule(): Schedule | undefined;
}

export interface Searched {
  readonly suspects: readonly Suspect[];
  /** The limit that ended the search early. */
  readonly limit?: LimitReached;
  /** The ways to the settled states that the limit left unexplored. */
  readonly frontier: readonly (() => Schedule | undefined)[];
  readonly hasMerged: boolean;
  readonly judged: ReadonlySet<Property>;
  readonly attempted: ReadonlySet<Attempt>;
  /** Whether it went no further than a livelock. */
  readonly stoppedAtLivelock: boolean;
  /** Whether no run escapes it. */
  isInevitable(violation: Violation): boolean;
}

function pathTo(node: TimedNode | undefined): TimedEdge[] {
  const path: TimedEdge[] = [];
  for (let edge = node?.parent; edge; edge = edge.from?.parent) path.push(edge);
  return path.reverse();
}

function suspectsIn(graph: TimedGraph, space: Space, loops: LoopGraph<TimedNode, TimedEdge>): Suspect[] {
  const faultsIn = ({ moves }: Passage): number =>
    moves.filter(({ optional, offer }) => optional && space.slots.at(offer.actor).kind !== 'timer').length;
  const counted = new Map<TimedNode | undefined, number>();
  for (const node of graph.nodes)
    counted.set(node, (counted.get(node.parent?.from) ?? 0) + (node.parent ? faultsIn(node.parent) : 0));
  const faultsTo = (node: TimedNode | undefined): number => counted.get(node) ?? 0;
  const inInstants = graph.violations.map(({ property, subject, ...passage }): Suspect => {
    const faults = faultsTo(passage.from) + faultsIn(passage);
    return {
      property,
      subject,
      setting: '',
      faults,
      schedule: () => concretise([...pathTo(passage.from), passage], []),
    };
  });
  const settingIn = ({ settled }: TimedNode, violation: Violation): string => {
    const verdicts = space.judge(settled, isJudgedOnLoops(violation));
    const like = verdicts.filter(({ property, status }) => property === violation.property && status !== 'ok');
    return JSON.stringify(like.map(({ subject, detail }) => [subject, withPlainCounters(detail)]));
  };
  const inStates = graph.nodes.flatMap((node) =>
    space
      .judge(node.settled, false)
      .filter((verdict) => isUnsafe(verdict) && !verdict.property.everyStep)
      .map(({ property, subject }): Suspect => {
        const setting = settingIn(node, { property, subject });
        return { property, subject, setting, faults: faultsTo(node), schedule: () => concretise(pathTo(node), []) };
      }),
  );
  const inLoops = badLoops(loops).map(({ entry, cycle, ...violation }): Suspect => {
    const lap = (): TimedEdge[] => cycle().filter(({ ending }) => ending);
    // A lap through merged zones may have no timing. The default order often goes round it all the same.
    const schedule = (): Schedule | undefined =>
      concretise(pathTo(entry), lap()) ?? (graph.hasMerged ? concretise(pathTo(entry), []) : undefined);
    return { ...violation, setting: settingIn(entry, violation), faults: faultsTo(entry), schedule };
  });
  return [...inInstants, ...inStates, ...inLoops].sort((a, b) => a.faults - b.faults);
}

/** Explores every order of each instant, every phase of each idle timer, and every moment for faults and windows. */
export function search(runtime: Runtime, boot: Boot, budget: Budget, precision: Precision): Searched {
  const attempted = new Set<Attempt>();
  const space = new Space(runtime, attempted);
  const instants = new Instants(space, budget, precision);
  const graph = new TimedGraph(instants);
  let expanded = 0;
  try {
    graph.boot(boot);
    for (const node of graph.nodes) {
      if (instants.explorer.limit) break;
      graph.expand(node);
      expanded++;
    }
  } catch (error) {
    if (!(error instanceof LimitReached)) throw error;
    instants.explorer.limit = error;
  }
  const loops: LoopGraph<TimedNode, TimedEdge> = {
    nodes: graph.nodes,
    edgesOf: ({ edges }) => edges,
    verdictsOf: ({ settled }) => space.judge(settled, true),
    marksOf: ({ marks }) => marks,
    fairness: (component, edgesOf) => graph.deadlinesIn([...component].flatMap(edgesOf)),
  };
  return {
    suspects: suspectsIn(graph, space, loops),
    limit: instants.explorer.limit,
    frontier: [...new Map(graph.nodes.slice(expanded).map((node) => [node.settled.state, node])).values()].map(
      (node) => () => concretise(pathTo(node), []),
    ),
    hasMerged: graph.hasMerged,
    judged: space.judged,
    attempted: new Set([...attempted].flatMap(singlesIn)),
    stoppedAtLivelock: graph.stoppedAtLivelock,
    isInevitable: (violation) => isInevitable(violation, graph, space, loops),
  };
}
