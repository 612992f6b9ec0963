import { cyclicComponentsFrom } from './components.js';

export interface Edge<Node> {
  readonly to: Node;
}

export type EdgesOf<Node, E extends Edge<Node>> = (node: Node) => readonly E[];

/** The strongly connected components that have a cycle. */
export function cyclicComponents<Node, E extends Edge<Node>>(
  nodes: Iterable<Node>,
  edgesOf: EdgesOf<Node, E>,
): Set<Node>[] {
  const all: Node[] = [];
  const numbers = new Map<Node, number>();
  const numberOf = (node: Node): number => numbers.get(node) ?? numbers.set(node, all.push(node) - 1).size - 1;
  const components = cyclicComponentsFrom(Array.from(nodes, numberOf), (node, successors) => {
    for (const { to } of edgesOf(all[node] as Node)) successors.push(numberOf(to));
  });
  return Array.from(components, (members) => new Set(Array.from(members, (node) => all[node] as Node)));
}

/** For each actor, the edges of which a fair cycle needs one: it takes a step, or has none to take afterwards. */
export function weakFairness<Node, E extends Edge<Node>>(
  actors: Iterable<number>,
  actorOf: (edge: E) => number,
  isObliged: (node: Node, actor: number) => boolean,
): ((edge: E) => boolean)[] {
  return Array.from(actors, (actor) => (edge) => actorOf(edge) === actor || !isObliged(edge.to, actor));
}

/** The shortest path, of at least one edge, whose last edge is wanted. */
export function pathTo<Node, E extends Edge<Node>>(
  start: Node,
  edgesOf: EdgesOf<Node, E>,
  wanted: (edge: E) => boolean,
): E[] | undefined {
  const reached = new Map<Node, { readonly from: Node; readonly edge: E } | undefined>([[start, undefined]]);
  for (const node of reached.keys()) {
    for (const edge of edgesOf(node)) {
      if (wanted(edge)) {
        const path = [edge];
        for (let link = reached.get(node); link; link = reached.get(link.from)) path.push(link.edge);
        return path.reverse();
      }
      if (!reached.has(edge.to)) reached.set(edge.to, { from: node, edge });
    }
  }
  return undefined;
}

/** A cycle from `start`, within a strongly connected graph, that takes an edge of each wanted sort. */
export function tour<Node, E extends Edge<Node>>(
  start: Node,
  edgesOf: EdgesOf<Node, E>,
  wants: readonly ((edge: E) => boolean)[],
): E[] {
  const cycle: E[] = [];
  const extend = (wanted: (edge: E) => boolean): void => {
    cycle.push(...(pathTo(cycle.at(-1)?.to ?? start, edgesOf, wanted) ?? []));
  };
  for (const wanted of wants) if (!cycle.some(wanted)) extend(wanted);
  if (cycle.at(-1)?.to !== start) extend(({ to }) => to === start);
  return cycle;
}
