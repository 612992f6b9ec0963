import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { cyclicComponents, pathTo, tour } from '../../src/engine/search/graph.js';
import { Zone } from '../../src/engine/search/zone.js';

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

describe('a zone', () => {
  const two = Zone.EMPTY.with(7, 10, 10).with(3, 4, 6);

  it('keeps the distance between timers as time passes', () => {
    const due = two.elapsed().whereAtMost(3, 0);
    expect([due.upper(7), due.whereAtMost(7, 3), due.whereAtMost(7, 4).upper(7)]).toEqual([6, undefined, 4]);
    expect(two.elapsed().whereAtMost(7, 3)).toBeUndefined();
  });

  it('tells "above" from "at least"', () => {
    expect(two.whereAbove(7, 10)).toBeUndefined();
    expect(two.whereAbove(3, 5).whereAtMost(3, 5)).toBeUndefined();
    expect(two.elapsed().whereAbove(3, 0).whereAtMost(7, 4)).toBeUndefined();
    expect(two.whereAbove(3, 3)).toBe(two);
  });

  it('is the same however it was reached', () => {
    for (const same of [Zone.EMPTY.with(3, 4, 6).with(7, 1, 1).with(7, 10, 10), two.with(5, 1, 2).without(5)])
      expect([same, same.hash()]).toEqual([two, two.hash()]);
    expect(two.without(9)).toBe(two);
  });

  it('includes a narrower one of the same timers', () => {
    const others = [two, two.with(3, 5, 6), two.with(3, 4, 7), two.without(3), two.without(3).with(4, 4, 6)];
    expect(others.map((other) => two.includes(other))).toEqual([true, true, false, false, false]);
  });

  it('lets a timer without a deadline be late but not early', () => {
    const late = two.withoutDeadline(3);
    expect([late.upper(3), late.upper(7), late.whereAtMost(3, 3)]).toEqual([Number.POSITIVE_INFINITY, 10, undefined]);
    expect(late.elapsed().whereAtMost(7, 0).upper(7)).toBe(0);
  });
});
