import fc from 'fast-check';
import { createMachine } from 'xstate';
import { read, settles, variable, write } from './small-system.js';

/** A state may have a timer, a step that depends on a neighbour's state, a step from outside, and an answer to a poke. */
export function randomSystems({ timed }) {
  return fc.integer({ min: 2, max: 3 }).chain((size) => {
    const state = fc.nat(2);
    const other = fc.nat(size - 1);
    const maybe = (arbitrary, weight, against = 1) =>
      fc.oneof({ arbitrary: fc.constant(undefined), weight: against }, { arbitrary, weight });
    const move = fc.record({ to: state, pokes: maybe(other, 1, 2) });
    const step = fc.record({ reads: other, is: state, yes: maybe(move, 4), no: maybe(move, 1) });
    const delay = fc.integer({ min: 1, max: 3 });
    const wild = fc.array(
      fc.record({
        timer: timed ? maybe(fc.record({ delay, to: state }), 2) : fc.constant(undefined),
        step: maybe(step, 1),
        outside: maybe(move, 1, 5),
        poked: maybe(state, 1),
      }),
      { minLength: 3, maxLength: 3 },
    );
    // Like a controller: it wakes, looks at a neighbour, and mostly goes back to sleep. Its timer is then idle.
    const poller = fc
      .tuple(delay, other, state, move, wild)
      .map(([every, reads, is, yes, states]) => [
        { timer: { delay: every, to: 1 }, poked: states[0].poked },
        { step: { reads, is, yes, no: { to: 0 } } },
        states[2],
      ]);
    return fc.record({
      machines: fc.array(timed ? fc.oneof(wild, poller) : wild, { minLength: size, maxLength: size }),
      forbidden: fc.record({ mover: other, to: state, witness: other, is: state }),
      stuck: fc.record({ machine: other, is: state }),
    });
  });
}

function machineOf(states) {
  const go = (to) => ({ target: `s${to}`, reenter: true });
  const config = ({ timer, poked }) => ({
    after: timer ? { [timer.delay * 1000]: go(timer.to) } : {},
    on: { go0: go(0), go1: go(1), go2: go(2), ...(poked === undefined ? {} : { poke: go(poked) }) },
  });
  return createMachine({
    initial: 's0',
    states: Object.fromEntries(states.map((each, index) => [`s${index}`, config(each)])),
  });
}

/** The same system for the engine. With `faults`, only so many steps come from outside. */
export function compile({ machines, forbidden, stuck, faults }) {
  const stateOf = (view, index) => Number(view.peek(String(index)).value.slice(1));
  const take = (tx, index, { to, pokes }) => {
    const watched = index === forbidden.mover && to === forbidden.to;
    if (watched && stateOf(tx, forbidden.witness) === forbidden.is) tx.note({ kind: 'forbidden' });
    tx.send(String(index), { type: `go${to}` });
    if (pokes !== undefined) tx.send(String(pokes), { type: 'poke' });
  };
  const disturb = (tx, index, move) => {
    if (faults !== undefined && read(tx, 'spent') === faults) tx.refuse();
    if (faults !== undefined) write(tx, 'spent', read(tx, 'spent') + 1);
    take(tx, index, move);
  };
  const allowance =
    faults === undefined ? undefined : { at: 'spent', isSpent: ({ context }) => context.value === faults };
  const spent = variable();
  const components = machines.map((states, index) => ({
    machine: machineOf(states),
    offers: ({ value }) => {
      const { step, outside } = states[Number(value.slice(1))];
      const run = (tx) => take(tx, index, (stateOf(tx, step.reads) === step.is ? step.yes : step.no) ?? tx.refuse());
      return [
        ...(step ? [{ label: 'step', role: 'fair', run }] : []),
        ...(outside ? [{ label: 'outside', role: 'optional', run: (tx) => disturb(tx, index, outside) }] : []),
      ];
    },
  }));
  const properties = [
    { name: 'safe', mode: 'always', judgeFact: () => [{ subject: 'system', status: 'bad' }] },
    {
      name: 'live',
      mode: 'eventually-always',
      judge: (view) => [{ subject: 'system', status: stateOf(view, stuck.machine) === stuck.is ? 'bad' : 'ok' }],
    },
    settles,
  ];
  const boot = (tx) => {
    for (const index of machines.keys()) tx.start(String(index));
  };
  return { system: { component: (at) => components[Number(at)] ?? spent, properties, allowance }, boot };
}
