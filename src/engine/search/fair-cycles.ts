import type { Budget } from '../budget.js';
import { cyclicComponentsFrom, Integers } from './components.js';
import { type Explored, UNEXPLORED } from './explored.js';

/**
 * The strongly connected parts of an instant in which it can go on for ever, by steps that must be taken. It looks at
 * what the roots lead to through nodes that it `mayVisit`. Each part is a view, which the next one spoils.
 */
export function* fairParts(
  explored: Explored,
  budget: Budget,
  roots: Iterable<number>,
  mayVisit: (node: number) => boolean = () => true,
): Generator<Int32Array> {
  const expand = (node: number, successors: Integers): void => {
    budget.tick();
    explored.eachStep(node, ({ optional }, to) => {
      if (!optional && to !== UNEXPLORED && mayVisit(to)) successors.push(to);
    });
  };
  const partOf = new Integers();
  let part = 0;
  for (const members of cyclicComponentsFrom(roots, expand)) {
    part++;
    for (const node of members) partOf.set(node, part);
    if (isFair(explored, members, (node) => node !== UNEXPLORED && partOf.get(node) === part)) yield members;
  }
}

/** Weak fairness: each actor takes a step among these nodes, or has none to take in one of them. */
function isFair(explored: Explored, members: Int32Array, isMember: (node: number) => boolean): boolean {
  let starved: number[] | undefined;
  for (const node of members) {
    const [waiting, moving] = [new Set<number>(), new Set<number>()];
    explored.eachStep(node, ({ optional, offer }, to) => {
      if (!optional) (isMember(to) ? moving : waiting).add(offer.actor);
    });
    starved = (starved ?? [...waiting]).filter((actor) => waiting.has(actor) && !moving.has(actor));
    if (starved.length === 0) return true;
  }
  return false;
}
