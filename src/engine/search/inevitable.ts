import type { Space } from '../step/space.js';
import type { Judgement } from '../system.js';
import { isJudgedOnLoops, type Violation, violationKey } from '../violation.js';
import { fairComponents, type LoopGraph } from './bad-loops.js';
import type { TimedEdge, TimedGraph, TimedNode } from './timed-graph.js';

/** Whether no run escapes the violation: every loop is bad, or every way to a loop breaks the property. */
export function isInevitable(
  violation: Violation,
  graph: TimedGraph,
  space: Space,
  loops: LoopGraph<TimedNode, TimedEdge>,
): boolean {
  const key = violationKey(violation);
  const lasting = isJudgedOnLoops(violation);
  const spares = (judged: readonly (Violation & Judgement)[]): boolean =>
    judged.every((verdict) => verdict.status === 'ok' || violationKey(verdict) !== key);
  const isSparing = ({ to, marks, ending }: TimedEdge): boolean =>
    spares(marks) && !ending?.unavoidable.includes(key) && spares(space.judge(to.settled, lasting));
  // To stay in a loop is to fire its idle timers.
  const idlesSafely = ({ to }: TimedEdge): boolean =>
    [...to.idle.values()].every(({ summary }) =>
      summary.endings.every(({ unavoidable }) => !unavoidable.includes(key)),
    );
  const reached = new Set(lasting ? graph.nodes : graph.bootEdges.filter(isSparing).map(({ to }) => to));
  for (const node of lasting ? [] : reached) for (const { to } of node.edges.filter(isSparing)) reached.add(to);
  return fairComponents(loops).every(({ nodes, edgesOf }) => {
    const sparing = (node: TimedNode): TimedEdge[] =>
      edgesOf(node).filter((edge) => isSparing(edge) && idlesSafely(edge));
    return (
      fairComponents({ ...loops, nodes: nodes.filter((node) => reached.has(node)), edgesOf: sparing }).length === 0
    );
  });
}
