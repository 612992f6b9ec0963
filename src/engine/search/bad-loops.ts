import type { Mark } from '../state/slots.js';
import type { PropertyVerdict } from '../step/space.js';
import { isJudgedOnLoops, type Violation, violationKey } from '../violation.js';
import { cyclicComponents, type Edge, type EdgesOf, tour } from './graph.js';

export interface LoopGraph<Node, E extends Edge<Node>> {
  /** The earliest first, so that loops are entered by short paths. */
  readonly nodes: readonly Node[];
  readonly edgesOf: EdgesOf<Node, E>;
  /** Of the properties that are judged on loops. */
  verdictsOf(node: Node): readonly PropertyVerdict[];
  marksOf(edge: E): readonly Mark[];
  /** The edges that a cycle in the component must take to be fair. Undefined if none can be. */
  fairness?(component: ReadonlySet<Node>, edgesOf: EdgesOf<Node, E>): ((edge: E) => boolean)[] | undefined;
}

export interface BadLoop<Node, E> extends Violation {
  readonly entry: Node;
  cycle(): E[];
}

export interface FairComponent<Node, E extends Edge<Node>> {
  readonly nodes: readonly Node[];
  readonly edgesOf: EdgesOf<Node, E>;
  cycle(entry: Node, wanted?: (edge: E) => boolean): E[];
}

export function fairComponents<Node, E extends Edge<Node>>(graph: LoopGraph<Node, E>): FairComponent<Node, E>[] {
  const rank = new Map(graph.nodes.map((node, index) => [node, index]));
  const earlier = (a: Node, b: Node): number => (rank.get(a) as number) - (rank.get(b) as number);
  return cyclicComponents(graph.nodes, graph.edgesOf)
    .flatMap((component): FairComponent<Node, E>[] => {
      const edgesOf: EdgesOf<Node, E> = (node) => graph.edgesOf(node).filter(({ to }) => component.has(to));
      const wants = graph.fairness ? graph.fairness(component, edgesOf) : [];
      if (!wants) return [];
      const cycle = (entry: Node, wanted?: (edge: E) => boolean): E[] =>
        tour(entry, edgesOf, wanted ? [wanted, ...wants] : wants);
      return [{ nodes: [...component].sort(earlier), edgesOf, cycle }];
    })
    .sort((a, b) => earlier(a.nodes[0] as Node, b.nodes[0] as Node));
}

/** For each component and subject, a fair cycle that is bad somewhere, or busy throughout. */
export function badLoops<Node, E extends Edge<Node>>(graph: LoopGraph<Node, E>): BadLoop<Node, E>[] {
  return fairComponents(graph).flatMap((component) => {
    const found = new Map<string, BadLoop<Node, E>>();
    const busy = new Map<string, { violation: Violation; nodes: Set<Node> }>();
    const add = ({ property, subject, isLivelock }: Violation, entry: Node, cycle: () => E[]): void => {
      const key = violationKey({ property, subject });
      if (!found.has(key)) found.set(key, { property, subject, isLivelock, entry, cycle });
    };
    for (const node of component.nodes) {
      for (const verdict of graph.verdictsOf(node)) {
        if (verdict.status === 'bad') add(verdict, node, () => component.cycle(node));
        if (verdict.status !== 'busy') continue;
        const entry = busy.get(violationKey(verdict)) ?? { violation: verdict, nodes: new Set<Node>() };
        busy.set(violationKey(verdict), entry);
        entry.nodes.add(node);
      }
      for (const edge of component.edgesOf(node)) {
        for (const mark of graph.marksOf(edge).filter((each) => isJudgedOnLoops(each) && each.status === 'bad')) {
          add(mark, node, () =>
            component.cycle(node, (taken) => taken.to === edge.to && graph.marksOf(taken).includes(mark)),
          );
        }
      }
    }
    for (const [key, { violation, nodes }] of busy) {
      const relieves = (edge: E): boolean =>
        graph.marksOf(edge).some((mark) => mark.status === 'ok' && violationKey(mark) === key);
      const edgesOf: EdgesOf<Node, E> = (node) =>
        graph.edgesOf(node).filter((edge) => nodes.has(edge.to) && !relieves(edge));
      const [inner] = found.has(key) ? [] : fairComponents({ ...graph, nodes: [...nodes], edgesOf });
      if (inner) add(violation, inner.nodes[0] as Node, () => inner.cycle(inner.nodes[0] as Node));
    }
    return [...found.values()];
  });
}
