export interface Edge<Node> {
  readonly to: Node;
}

export type EdgesOf<Node, E extends Edge<Node>> = (node: Node) => readonly E[];

/** The strongly connected components that have a cycle, by Tarjan's algorithm without recursion. */
export function cyclicComponents<Node, E extends Edge<Node>>(
  nodes: Iterable<Node>,
  edgesOf: EdgesOf<Node, E>,
): Set<Node>[] {
  const order = new Map<Node, number>();
  const open: Node[] = [];
  const components: Set<Node>[] = [];
  const frames: { node: Node; edges: readonly E[]; next: number; low: number }[] = [];
  const enter = (node: Node): void => {
    frames.push({ node, edges: edgesOf(node), next: 0, low: order.size });
    order.set(node, order.size);
    open.push(node);
  };
  for (const root of nodes) {
    if (!order.has(root)) enter(root);
    for (let frame = frames.at(-1); frame; frame = frames.at(-1)) {
      const edge = frame.edges[frame.next++];
      if (edge) {
        const seen = order.get(edge.to);
        if (seen === undefined) enter(edge.to);
        else frame.low = Math.min(frame.low, seen);
        continue;
      }
      frames.pop();
      const { node, edges, low } = frame;
      const parent = frames.at(-1);
      if (parent) parent.low = Math.min(parent.low, low);
      if (low !== order.get(node)) continue;
      const members = open.splice(open.lastIndexOf(node));
      for (const member of members) order.set(member, Number.POSITIVE_INFINITY);
      if (members.length > 1 || edges.some(({ to }) => to === node)) components.push(new Set(members));
    }
  }
  return components;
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
