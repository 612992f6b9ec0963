import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { fairComponents } from '../../src/engine/search/bad-loops.js';
import { cyclicComponents, pathTo, tour } from '../../src/engine/search/graph.js';

const graphs = fc
  .array(fc.array(fc.nat(5), { maxLength: 3 }), { minLength: 6, maxLength: 6 })
  .map((lists) => lists.map((targets, from) => targets.map((to) => ({ from, to }))));
const check = (...parts) => fc.assert(fc.property(...parts), { seed: 1, numRuns: 200 });

function distances(edges, start) {
  const found = new Map(edges[start].map(({ to }) => [to, 1]));
  for (const [node, distance] of found)
    for (const { to } of edges[node]) if (!found.has(to)) found.set(to, distance + 1);
  return found;
}

const isWalk = (path, start) => path.every((edge, index) => edge.from === (path[index - 1]?.to ?? start));

describe('graphs', () => {
  it('have as cyclic components the nodes that reach each other', () => {
    check(graphs, (edges) => {
      const nodes = [...edges.keys()];
      const circleOf = (node) =>
        nodes.filter((other) => distances(edges, node).has(other) && distances(edges, other).has(node)).join();
      const found = cyclicComponents(nodes, (node) => edges[node]).map((component) => [...component].sort().join());
      expect(found.sort()).toEqual([...new Set(nodes.map(circleOf))].filter(Boolean).sort());
    });
  });

  it('give shortest paths', () => {
    check(graphs, fc.nat(5), (edges, goal) => {
      const path = pathTo(
        0,
        (node) => edges[node],
        ({ to }) => to === goal,
      );
      expect([path?.length, isWalk(path ?? [], 0), path?.at(-1).to ?? goal]).toEqual([
        distances(edges, 0).get(goal),
        true,
        goal,
      ]);
    });
  });

  it('give a tour that takes each wanted edge and comes back', () => {
    check(graphs, (edges) => {
      for (const component of cyclicComponents(edges.keys(), (node) => edges[node])) {
        const within = (node) => edges[node].filter(({ to }) => component.has(to));
        const [start] = component;
        const wanted = [...component].flatMap(within).filter((_, index) => index % 2);
        const cycle = tour(
          start,
          within,
          wanted.map((edge) => (other) => other === edge),
        );
        expect([isWalk(cycle, start), cycle.at(-1).to, wanted.every((edge) => cycle.includes(edge))]).toEqual([
          true,
          start,
          true,
        ]);
      }
    });
  });
});

it('loops come in the order of their earliest nodes, and are entered there', () => {
  const edges = [[{ to: 3 }, { to: 1 }], [{ to: 1 }, { to: 4 }], [{ to: 3 }], [{ to: 2 }], [{ to: 4 }]];
  const components = fairComponents({
    nodes: [...edges.keys()],
    edgesOf: (node) => edges[node],
    verdictsOf: () => [],
    marksOf: () => [],
  });
  expect(components.map(({ nodes }) => nodes)).toEqual([[1], [2, 3], [4]]);
});
