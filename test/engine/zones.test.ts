import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Zone } from '../../src/engine/search/zone.js';
import { ZonesMet } from '../../src/engine/search/zones-met.js';
import { forAll } from './seeded.js';

const TIMES = [0, 1, 2, 3];
const TIMERS = [0, 1, 2];
const GRID = TIMES.flatMap((a) => TIMES.flatMap((b) => TIMES.map((c) => [a, b, c])));
const only = (point) => point.reduce((zone, time, timer) => zone.with(timer, time, time), Zone.EMPTY);
const pointsIn = (zone) => GRID.filter((point) => zone.includes(only(point)));
const distinct = (points) => [...new Set(points.map(String))].sort();
const runDown = (points, timers) =>
  points
    .flatMap((point) => TIMES.map((gone) => point.map((time, timer) => time - (timers.includes(timer) ? gone : 0))))
    .filter((point) => Math.min(...point) >= 0);

/** Each operation on a zone, and on its points. */
const OPERATIONS = {
  arm: (zone, points, { timer, low, high }) => [
    zone.with(timer, low, high),
    points.flatMap((point) => TIMES.slice(low, high + 1).map((time) => point.with(timer, time))),
  ],
  wait: (zone, points) => [zone.elapsed(), runDown(points, TIMERS)],
  bound: (zone, points, { timer, high }) => [
    zone.whereAtMost(timer, high),
    points.filter((point) => point[timer] <= high),
  ],
};

it('a zone has the points that its operations give, in its tightest form', () => {
  const operation = fc
    .tuple(fc.constantFrom(...Object.keys(OPERATIONS)), fc.nat(2), fc.nat(3), fc.nat(3))
    .map(([name, timer, ...times]) => ({ name, timer, low: Math.min(...times), high: Math.max(...times) }));
  const agrees = (operations) => {
    let zone = only([3, 2, 3]);
    for (const each of operations) {
      const before = pointsIn(zone);
      const [next, points] = OPERATIONS[each.name](zone, before, each);
      expect(pointsIn(zone).join()).toBe(before.join());
      expect(next && distinct(pointsIn(next))).toEqual(points.length > 0 ? distinct(points) : undefined);
      zone = next ?? zone;
    }
    const points = pointsIn(zone);
    const latest = TIMERS.map((timer) => Math.max(...points.map((point) => point[timer])));
    expect(TIMERS.map((timer) => zone.upper(timer))).toEqual(latest);
    expect(zone.withHeadStart([0, 1, 2])).toEqual(zone.elapsed());
    expect(distinct(pointsIn(zone.withHeadStart([1])))).toEqual(distinct(runDown(points, [1])));
    expect(distinct(pointsIn(zone.withHeadStart([0, 2])))).toEqual(
      expect.arrayContaining(distinct(runDown(points, [0, 2]))),
    );
    expect(pointsIn(zone)).toEqual(points);
  };
  forAll(fc.noBias(fc.array(operation, { minLength: 5, maxLength: 5 })), agrees, { share: 0.5 });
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
    expect([late.whereAtMost(7, 9), two.withoutDeadline(7).upper(3), two.upper(3)]).toEqual([undefined, 6, 6]);
    expect(late.elapsed().whereAtMost(7, 0).upper(7)).toBe(0);
  });

  it('keeps the distance between timers that have a head start, and the bounds of the others', () => {
    const ahead = Zone.EMPTY.with(0, 1, 2).with(1, 50, 50).with(2, 80, 80).withHeadStart([1, 2]);
    expect(ahead).toEqual(Zone.EMPTY.with(1, 50, 50).with(2, 80, 80).elapsed().with(0, 1, 2));
  });
});

describe('the zones met in a state', () => {
  const upTo = (latest) => ({ zone: Zone.EMPTY.with(1, 0, latest) });

  it('are told apart, even where their hashes are equal', () => {
    const [met, nodes] = [new ZonesMet(), [upTo(5 + 2 ** 31), upTo(5), upTo(5 + 2 ** 32)]];
    expect(new Set(nodes.map(({ zone }) => zone.hash())).size).toBe(1);
    for (const node of nodes) {
      expect(met.equal(node.zone)).toBeUndefined();
      met.add(node);
    }
    expect(nodes.map(({ zone }) => met.equal(zone))).toEqual(nodes);
  });

  it('mostly differ in their hashes', () => {
    expect(new Set(GRID.map((point) => only(point).hash())).size).toBeGreaterThan(60);
  });

  it('stand for those within them', () => {
    const [met, wide] = [new ZonesMet(), upTo(9)];
    for (const node of [wide, upTo(2)]) met.add(node);
    expect([met.including(upTo(5).zone), met.including(upTo(10).zone)]).toEqual([wide, undefined]);
  });
});
