import fc from 'fast-check';
import { always, check, defineSystem, eventuallyAlways, leadsTo, never, sometimes } from 'stuckcheck';
import { expect, it } from 'vitest';
import { assign, createMachine } from 'xstate';
import { showStretchesIn } from '../../model/custom/endless-loop.js';
import { PlainSystem } from '../../src/custom/plain/system.js';
import { Budget } from '../../src/engine/budget.js';
import { Checker } from '../../src/engine/checker.js';
import { after, canStay, componentsOf, fits, reachable, tables } from './plain-systems.js';
import { collecting } from './small-system.js';

const numRuns = Number(process.env.RANDOM_SYSTEMS ?? 100);
const seed = Number(process.env.RANDOM_SEED ?? 8);

// The guard against endless loops would start a thread for each transition.
showStretchesIn(new Int32Array(1));

function forbidding(rows, isForbidden) {
  const { components, valuesIn } = componentsOf(rows);
  return defineSystem({ components, properties: [never('forbidden', (state) => isForbidden(valuesIn(state)))] });
}

it('counts the states and judges the invariant as a plain search does', async () => {
  const verdicts = new Set();
  await fc.assert(
    fc.asyncProperty(tables(4, { min: 2, max: 6 }), async ({ rows, patterns: [forbidden] }) => {
      const isForbidden = (state) => fits(forbidden, state);
      const states = reachable(rows).map(({ state }) => state);
      const result = await check(forbidding(rows, isForbidden), { reduce: false });
      verdicts.add(result.verdict);
      expect(result.verdict).toBe(states.some(isForbidden) ? 'violated' : 'holds');
      if (result.verdict === 'holds') expect(result.stats.states).toBe(states.length);
    }),
    { seed, numRuns },
  );
  expect(verdicts).toEqual(new Set(['holds', 'violated']));
});

/** The properties that are violated, and the `sometimes` that happen. */
function shownBy(definition, startsTimeless: boolean): string[] {
  const system = new PlainSystem(definition);
  const [checker, budget] = [new Checker(system), new Budget()];
  const { counterexamples, collector } = collecting();
  const { inconclusiveReasons } = checker.prove(system.boot, { budget, collector, reduce: true, startsTimeless });
  expect(inconclusiveReasons.filter((reason) => !reason.includes('every property'))).toEqual([]);
  const violated = counterexamples.flatMap(({ violations }) => violations.map(({ property }) => property));
  return [...new Set([...violated, ...checker.happened].map(({ name }) => name))].sort();
}

it('judges every form of property as brute force does, and as the search with zones does', () => {
  const seen = new Set();
  const agrees = ({ rows, musts, patterns }) => {
    const { components, valuesIn } = componentsOf(rows, musts);
    const [p, q, r] = patterns.map((pattern) => (state) => fits(pattern, valuesIn(state)));
    const properties = [
      always('always', (state) => p(state) || !q(state)),
      never('never', r),
      sometimes('sometimes', q),
      eventuallyAlways('lasting', (state) => !p(state)),
      leadsTo('answered', q, r),
      leadsTo('timely', p, q, { within: '1s' }),
    ];
    const nodes = reachable(rows, musts);
    const [isP, isQ, isR] = patterns.map((pattern) => (node) => fits(pattern, node.state));
    const goesUnanswered = (asks, answers) => {
      const starts = nodes.filter((node) => asks(node) && !answers(node));
      const waiting = [...starts, ...after(starts, ({ to }) => !answers(to))];
      return waiting.some((node) => canStay(node, (other) => !answers(other)));
    };
    const shown = {
      always: nodes.some((node) => !isP(node) && isQ(node)),
      answered: goesUnanswered(isQ, isR),
      lasting: nodes.some((node) => isP(node) && canStay(node)),
      never: nodes.some(isR),
      sometimes: nodes.some(isQ),
      timely: goesUnanswered(isP, isQ),
    };
    const expected = Object.keys(shown).filter((name) => shown[name]);
    const definition = defineSystem({ components, properties });
    expect([shownBy(definition, true), shownBy(definition, false)]).toEqual([expected, expected]);
    for (const [name, isShown] of Object.entries(shown)) seen.add(`${name} ${isShown}`);
  };
  fc.assert(fc.property(tables(3, { min: 2, max: 4 }), agrees), { seed, numRuns });
  expect(seen.size).toBe(12);
});

it('keeps states apart that need more than one word', async () => {
  // A token goes round 40 components, each of which remembers that it had it.
  const row = (changes) => ({ left: null, right: null, ping: null, pong: null, ...changes });
  const pass = { left: { target: 2, send: { type: 'ping', offset: 0 } } };
  const rows = Array.from({ length: 40 }, (_, actor) => [row(actor === 0 ? pass : { ping: 1 }), row(pass), row({})]);
  const result = await check(forbidding(rows, () => false));
  expect(result.stats.states).toBe(40);
  expect((await check(forbidding(rows, (state) => state[39] === 1))).verdict).toBe('violated');
});

it('lets a step wait among many spinning ones only if it need not be taken', async () => {
  const turn = assign({ at: ({ context }) => (context.at + 1) % 12 });
  const wheel = { machine: createMachine({ context: { at: 0 }, on: { turn: { actions: turn } } }), must: ['turn'] };
  const job = createMachine({ initial: 'open', states: { open: { on: { close: 'closed' } }, closed: {} } });
  const isClosed = (state) => state.count(job, 'closed') === 1;
  const checked = (events) =>
    check(
      defineSystem({
        components: { a: wheel, b: wheel, c: wheel, d: wheel, job: { machine: job, ...events } },
        properties: [eventuallyAlways('ends', isClosed), leadsTo('closes', () => true, isClosed)],
      }),
    );
  expect(await checked({ must: ['close'] })).toMatchObject({ verdict: 'holds', notes: [] });
  const { findings } = await checked({ may: ['close'] });
  expect(findings.map(({ property, trace }) => [property, trace.loop.length])).toEqual([
    ['ends', 48],
    ['closes', 48],
  ]);
});

it('goes on with zones once it meets a timer', async () => {
  const states = { off: { on: { start: 'on' } }, on: { after: { 1000: 'done' } }, done: {} };
  const machine = createMachine({ initial: 'off', states });
  const [isOn, isDone] = ['on', 'done'].map((value) => (state) => state.get(machine).matches(value));
  const components = { lamp: { machine, may: ['start'] } };
  const result = await check(defineSystem({ components, properties: [leadsTo('ends', isOn, isDone)] }));
  expect([result.verdict, result.bounds.plan]).toEqual(['holds', expect.stringContaining('there is a timer')]);
});
