import fc from 'fast-check';
import { createMachine, emit } from 'xstate';

const MESSAGES = ['ping', 'pong'];
const STEPS = ['left', 'right'];

const times = (arbitrary, length) => fc.array(arbitrary, { minLength: length, maxLength: length });

/**
 * Each component is a table: for each state, where its steps and its messages lead. `musts` says which of its steps
 * must be taken. A pattern has a state for some of the components.
 */
export const tables = (most: number, sizes: { min: number; max: number }) =>
  fc
    .record({ components: fc.integer({ min: 1, max: most }), size: fc.integer(sizes) })
    .chain(({ components, size }) => {
      const target = fc.noBias(fc.nat(size - 1));
      const send = fc.option(fc.record({ type: fc.constantFrom(...MESSAGES), offset: fc.nat(2) }), { freq: 2 });
      const step = fc.option(fc.record({ target, send }));
      const state = fc.record({ left: step, right: step, ping: fc.option(target), pong: fc.option(target) });
      return fc.record({
        rows: times(times(state, size), components),
        musts: times(fc.noBias(fc.subarray(STEPS)), components),
        patterns: times(times(fc.option(target, { freq: 2 }), components), 3),
      });
    });

export const fits = (pattern, state) => pattern.every((value, actor) => value === null || value === state[actor]);

const receiverOf = (rows, sender, send) =>
  send && rows.length > 1 ? (sender + 1 + (send.offset % (rows.length - 1))) % rows.length : undefined;

/** Every reachable state with its edges, by a search that shares nothing with the engine. */
export function reachable(rows, musts = []) {
  const nodes = new Map();
  const nodeOf = (state) => nodes.get(`${state}`) ?? nodes.set(`${state}`, { state, edges: [] }).get(`${state}`);
  nodeOf(rows.map(() => 0));
  for (const { state, edges } of nodes.values()) {
    for (const [actor, table] of rows.entries()) {
      for (const name of STEPS.filter((each) => table[state[actor]][each])) {
        const { target, send } = table[state[actor]][name];
        const next = state.with(actor, target);
        const to = receiverOf(rows, actor, send);
        if (to !== undefined) next[to] = rows[to][state[to]][send.type];
        if (!next.includes(null)) edges.push({ actor, must: musts[actor]?.includes(name), to: nodeOf(next) });
      }
    }
  }
  return [...nodes.values()];
}

/** The nodes that one or more such edges lead to. */
export function after(starts, follows) {
  const reached = new Set(starts.flatMap(({ edges }) => edges.filter(follows).map(({ to }) => to)));
  for (const node of reached) for (const edge of node.edges) if (follows(edge)) reached.add(edge.to);
  return reached;
}

/** Whether a fair run can come back to the node for ever, or rest in it, without leaving those that it `mayVisit`. */
export function canStay(node, mayVisit = (_) => true) {
  const mustsOf = ({ edges }) => edges.filter(({ must }) => must);
  const onward = (start) => after([start], ({ must, to }) => must && mayVisit(to));
  const circle = [...onward(node)].filter((other) => onward(other).has(node));
  const getsItsTurn = ({ actor }) =>
    circle.some((other) => {
      const own = mustsOf(other).filter((edge) => edge.actor === actor);
      return own.length === 0 || own.some(({ to }) => circle.includes(to));
    });
  return mustsOf(node).every(getsItsTurn);
}

/** The tables as components of a system, and the way to read their states. */
export function componentsOf(rows, musts = []) {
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
  const components = machines.map((machine, actor) => {
    const steps = STEPS.filter((name) => machine.events.includes(name));
    const must = steps.filter((name) => musts[actor]?.includes(name));
    return [`c${actor}`, { machine, must, may: steps.filter((name) => !must.includes(name)) }];
  });
  const valuesIn = (state) => machines.map((machine) => Number(state.get(machine).value.slice(1)));
  return { components: Object.fromEntries(components), valuesIn };
}
