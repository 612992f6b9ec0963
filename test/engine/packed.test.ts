import fc from 'fast-check';
import { check, defineSystem, never } from 'stuckcheck';
import { expect, it } from 'vitest';
import { createMachine, emit } from 'xstate';

const MESSAGES = ['ping', 'pong'];
const STEPS = ['left', 'right'];

/** Each component is a table: for each state, where its steps and its messages lead. */
const tables = fc
  .record({ components: fc.integer({ min: 1, max: 4 }), size: fc.integer({ min: 2, max: 6 }) })
  .chain(({ components, size }) => {
    const target = fc.nat(size - 1);
    const send = fc.option(fc.record({ type: fc.constantFrom(...MESSAGES), offset: fc.nat(2) }));
    const step = fc.option(fc.record({ target, send }));
    const state = fc.record({ left: step, right: step, ping: fc.option(target), pong: fc.option(target) });
    const times = (arbitrary, length) => fc.array(arbitrary, { minLength: length, maxLength: length });
    return fc.record({ rows: times(times(state, size), components), forbidden: times(fc.option(target), components) });
  });

const receiverOf = (rows, sender, send) =>
  send && rows.length > 1 ? (sender + 1 + (send.offset % (rows.length - 1))) % rows.length : undefined;

/** Every reachable state, by a search that shares nothing with the engine. */
function reachable(rows) {
  const states = new Map([[`${rows.map(() => 0)}`, rows.map(() => 0)]]);
  for (const state of states.values()) {
    for (const [actor, table] of rows.entries()) {
      for (const step of STEPS.flatMap((name) => table[state[actor]][name] ?? [])) {
        const next = state.with(actor, step.target);
        const to = receiverOf(rows, actor, step.send);
        if (to !== undefined) next[to] = rows[to][state[to]][step.send.type];
        if (!next.includes(null)) states.set(`${next}`, next);
      }
    }
  }
  return [...states.values()];
}

function systemOf(rows, isForbidden) {
  const machines = rows.map((table, actor) => {
    const transition = ({ target, send }) => {
      const to = receiverOf(rows, actor, send);
      return { target: `s${target}`, actions: to === undefined ? [] : emit({ type: send.type, to: `c${to}` }) };
    };
    const on = (row) => [
      ...STEPS.flatMap((name) => (row[name] ? [[name, transition(row[name])]] : [])),
      ...MESSAGES.flatMap((name) => (row[name] === null ? [] : [[name, `s${row[name]}`]])),
    ];
    const states = table.map((row, index) => [`s${index}`, { on: Object.fromEntries(on(row)) }]);
    // A message that is taken in no state at all would be a mistake.
    states.push(['unreached', { on: { ping: 's0', pong: 's0' } }]);
    return createMachine({ initial: 's0', states: Object.fromEntries(states) });
  });
  const components = machines.map((machine, actor) => [
    `c${actor}`,
    { machine, may: STEPS.filter((name) => machine.events.includes(name)) },
  ]);
  const valuesIn = (state) => machines.map((machine) => Number(state.get(machine).value.slice(1)));
  return defineSystem({
    components: Object.fromEntries(components),
    properties: [never('forbidden', (state) => isForbidden(valuesIn(state)))],
  });
}

it('counts the states and judges the invariant as a plain search does', async () => {
  const verdicts = new Set();
  await fc.assert(
    fc.asyncProperty(tables, async ({ rows, forbidden }) => {
      const isForbidden = (state) => forbidden.every((value, actor) => value === null || value === state[actor]);
      const states = reachable(rows);
      const result = await check(systemOf(rows, isForbidden), { reduce: false });
      verdicts.add(result.verdict);
      expect(result.verdict).toBe(states.some(isForbidden) ? 'violated' : 'holds');
      if (result.verdict === 'holds') expect(result.stats.states).toBe(states.length);
    }),
    { seed: 8, numRuns: 100 },
  );
  expect(verdicts).toEqual(new Set(['holds', 'violated']));
});

it('keeps states apart that need more than one word', async () => {
  // A token goes round 40 components, each of which remembers that it had it.
  const row = (changes) => ({ left: null, right: null, ping: null, pong: null, ...changes });
  const pass = { left: { target: 2, send: { type: 'ping', offset: 0 } } };
  const rows = Array.from({ length: 40 }, (_, actor) => [row(actor === 0 ? pass : { ping: 1 }), row(pass), row({})]);
  const result = await check(systemOf(rows, () => false));
  expect(result.stats.states).toBe(40);
  expect((await check(systemOf(rows, (state) => state[39] === 1))).verdict).toBe('violated');
});
