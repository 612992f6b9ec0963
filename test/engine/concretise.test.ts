import { describe, expect, it } from 'vitest';
import { concretise } from '../../src/engine/search/concretise.js';
import { Zone } from '../../src/engine/search/zone.js';

const [a, b] = ['a', 'b'].map((label, index) => ({ label, index }));
const set = (earliest, latest = earliest, phase = 'set') => ({ phase, earliest, latest });
const OFF = { phase: 'off' };

/** An instant in which these timers are due, and which leaves these so. */
const hop = (due, timers, more = {}) => ({ due, moves: [], ending: { settled: {}, timers: new Map(timers) }, ...more });
const times = (...path) => concretise(path, [])?.prefix.map(({ at }) => at);

describe('a path gets the earliest times', () => {
  it('at which each timer fires within its window, and no other is overdue', () => {
    const start = hop(
      [],
      [
        [a, set(10, 50)],
        [b, set(30)],
      ],
    );
    expect(times(start, hop([a], [[a, OFF]]), hop([b], []))).toEqual([0, 10, 30]);
    expect(times(start, hop([b], [[b, OFF]]), hop([a], []))).toEqual([0, 30, 30]);
    expect(
      times(
        hop(
          [],
          [
            [a, set(10, 29)],
            [b, set(30)],
          ],
        ),
        hop([b], []),
      ),
    ).toBeUndefined();
  });

  it('also where a later deadline moves an earlier instant', () => {
    expect(times(hop([], [[a, set(100)]]), hop([], [[b, set(10)]]), hop([a], [[a, OFF]]), hop([b], []))).toEqual([
      0, 90, 100, 100,
    ]);
  });

  it('at which a timer that is armed again keeps the earlier deadline', () => {
    const again = (delay, replaced) =>
      times(hop([], [[a, set(100)]]), hop([], [[a, set(delay, delay, 'sooner')]], { replaced }), hop([a], []));
    expect([again(20, [a]), again(20, []), again(200, [a])]).toEqual([[0, 0, 20], [0, 80, 100], undefined]);
    expect(times(hop([], [[a, set(100)]]), hop([], [[a, set(200)]]), hop([a], []))).toEqual([0, 0, 200]);
  });

  it('at which a timer that drifts is late if need be, but never early', () => {
    const from = { idle: new Map([[a, { period: 10 }]]), zone: Zone.EMPTY };
    const joins = (optional, actor) => ({ from, moves: [{ label: 'fires', optional, offer: { actor } }] });
    const path = (delay, more) => [
      hop(
        [],
        [
          [a, set(10)],
          [b, set(delay)],
        ],
      ),
      hop([b], [], more),
    ];
    expect(
      times(
        hop(
          [],
          [
            [a, set(10)],
            [b, set(95)],
          ],
        ),
        hop([], [], joins(false, 7)),
        hop([b], []),
      ),
    ).toEqual([0, 85, 95]);
    expect(concretise(path(95, joins(true, a.index)), []).prefix[1]).toEqual({
      at: 95,
      timers: ['b', 'a'],
      steps: ['fires'],
    });
    expect(
      [joins(true, a.index), joins(false, a.index), joins(true, 7)].map((more) => times(...path(5, more))),
    ).toEqual([undefined, [0, 5], [0, 5]]);
  });
});

describe('a cycle gets the shortest period', () => {
  const lap = (timer, delay) => hop([timer], [[timer, set(delay)]]);
  const loopOf = (prefix, cycle) => {
    const schedule = concretise(prefix, cycle);
    return schedule && [schedule.prefix.length, schedule.loop.period, schedule.loop.instants.map(({ at }) => at)];
  };

  it('that suits all its timers', () => {
    const start = hop(
      [],
      [
        [a, set(20)],
        [b, set(25)],
      ],
    );
    expect(loopOf([start], [lap(a, 20), lap(b, 40), lap(a, 20)])).toEqual([1, 40, [20, 25, 40]]);
    expect(loopOf([start], [lap(a, 20), lap(b, 21)])).toBeUndefined();
  });

  it('and two laps to fall into step, if it needs them', () => {
    const start = hop(
      [],
      [
        [a, set(10)],
        [b, set(10)],
      ],
    );
    const cycle = [hop([a], [[a, set(30)]]), hop([b], [[b, OFF]]), hop([], [[b, set(5, 5)]])];
    expect(loopOf([start], cycle)).toEqual([1, 30, [10, 10, 35]]);
    const chained = [
      hop([a], [[a, OFF]]),
      hop(
        [b],
        [
          [a, set(10)],
          [b, set(30)],
        ],
      ),
    ];
    expect(loopOf([start], chained)).toEqual([5, 30, [50, 70]]);
  });
});

it('a path starts at 0, and passes on a delay through any number of instants', () => {
  const timers = Array.from({ length: 6 }, (_, index) => ({ label: `t${index}`, index: index + 1 }));
  const relay = timers.slice(1).map((next, index) =>
    hop(
      [timers[index]],
      [
        [timers[index], OFF],
        [next, set(10)],
      ],
    ),
  );
  expect(times(hop([], [[a, set(100)]]), hop([], [[timers[0], set(10)]]), ...relay, hop([a, timers[5]], []))).toEqual([
    0, 40, 50, 60, 70, 80, 90, 100,
  ]);
});
