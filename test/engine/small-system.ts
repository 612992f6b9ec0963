import { assign, createMachine, emit, raise } from 'xstate';
import { Budget } from '../../src/engine/budget.js';
import { Checker } from '../../src/engine/checker.js';
import { Chains } from '../../src/engine/search/reductions/chains.js';
import { violationKey } from '../../src/engine/violation.js';

/** A machine that goes through these states, after these delays, and stays in the last unless it has a delay too. */
export function clock(...phases) {
  const states = phases.map(([name, delay], index) => [
    name,
    { after: delay ? { [delay]: { target: phases[(index + 1) % phases.length][0], reenter: true } } : {} },
  ]);
  return {
    machine: createMachine({ initial: phases[0][0], states: Object.fromEntries(states) }),
    isEventful: true,
  };
}

/** Goes from `before` to `after` at some moment of a window. */
export function window(earliest, latest) {
  const entry = raise({ type: 'due', slack: latest - earliest }, { id: 'due', delay: earliest });
  return {
    machine: createMachine({ initial: 'before', states: { before: { entry, on: { due: 'after' } }, after: {} } }),
  };
}

/** Wakes every so often, and then goes to the state that `look` names, or back to sleep. */
export function poller(every, look) {
  const machine = createMachine({
    initial: 'asleep',
    states: {
      asleep: { after: { [every]: 'looking' } },
      looking: { on: { asleep: 'asleep', stuck: 'stuck' } },
      stuck: {},
    },
  });
  return (at) => ({
    machine,
    offers: ({ value }) =>
      value === 'looking' ? [step('look', (tx) => tx.send(at, { type: look(tx) ?? 'asleep' }))] : [],
  });
}

const counting = createMachine({
  context: { value: 0 },
  on: { set: { actions: assign({ value: ({ event }) => event.value }) } },
});

export const step = (label, run, role = 'fair', priority = undefined) => ({ label, run, role, priority });
export const variable = (offers) => ({ machine: counting, offers: offers && (({ context }) => offers(context.value)) });
export const read = (view, at) => view.peek(at).context.value;
export const write = (tx, at, value) => tx.send(at, { type: 'set', value });

/** Takes these steps in order, once. */
export const script =
  (...runs) =>
  (at) =>
    variable((done) => {
      const next = typeof runs[done] === 'function' ? { run: runs[done] } : runs[done];
      const run = (tx) => {
        next.run(tx);
        write(tx, at, done + 1);
      };
      return next ? [step(`part ${done}`, run, next.role, next.priority)] : [];
    });

export const nothing = (_?) => {};
/** A part of a script that begins a chain of its own. */
export const begin = (run = nothing) => ({ priority: 30, run });
export const sets =
  (at, value = 1) =>
  (tx) =>
    write(tx, at, value);
export const reads = (at) => (tx) => void read(tx, at);

export const both =
  (...runs) =>
  (tx) =>
    runs.map((run) => run(tx));
export const notes =
  (kind, status = undefined) =>
  (tx) =>
    tx.note({ kind, status });
export const optional = (run = nothing) => ({ role: 'optional', run });
export const is = (view, at, value) => view.peek(at).value === value;

/** Goes from each value to one of those that `nextOf` gives, without pause, and stops where that is none. */
export const spinning =
  (nextOf = (value, _tx) => [1 - value], role = 'fair') =>
  (at) =>
    variable((value) => [step('spin', (tx) => write(tx, at, Number(tx.choose(nextOf(value, tx).map(String)))), role)]);

/** One fault may happen in a run. */
export const oneFault = { at: 'faults', isSpent: ({ context }) => context.value > 0 };
export const mayFail = (harm) => (tx) => {
  if (!tx.wantsOptional() || read(tx, 'faults') > 0 || tx.choose(['works', 'fails']) === 'works') return;
  tx.markOptional();
  write(tx, 'faults', 1);
  harm(tx);
};
/** The component `faults`, which offers a crash that ends the script at `victim`. */
export const crashing = (victim, harm = nothing) => {
  const crash = (tx) => {
    harm(tx);
    write(tx, 'faults', 1);
    write(tx, victim, 9);
  };
  return variable((spent) => (spent ? [] : [{ ...step('crash', crash, 'optional'), wipes: (at) => at === victim }]));
};

/** Runs `rings` after the delay, once or again and again. */
export function alarm(delay, rings, repeats = false) {
  const ring = { target: repeats ? 'set' : 'over', reenter: true, actions: emit({ type: 'ring' }) };
  const machine = createMachine({ initial: 'set', states: { set: { after: { [delay]: ring } }, over: {} } });
  return { machine, route: (_, tx) => rings(tx) };
}

/** Takes these steps in order, once it has been set to 1, and then falls back to 0. */
export const job =
  (...runs) =>
  (at) =>
    variable((next) => {
      const part = typeof runs[next - 1] === 'function' ? { run: runs[next - 1] } : runs[next - 1];
      const run = (tx) => {
        part.run(tx);
        write(tx, at, (next + 1) % (runs.length + 1));
      };
      return part ? [{ ...step(`part ${next - 1}`, run), ...part, run }] : [];
    });

const judgement = (status) => (status ? [{ subject: 'it', status }] : []);
export const lasting = (statusOf) => ({
  name: 'live',
  mode: 'eventually-always',
  judge: (view) => judgement(statusOf(view)),
});
export const neverStuck = (at) => lasting((view) => (view.peek(at).value === 'stuck' ? 'bad' : 'ok'));
export const never = (isBad) => ({
  name: 'safe',
  mode: 'always',
  judge: (view) => judgement(isBad(view) ? 'bad' : 'ok'),
});
export const onFacts = (name, mode) => ({
  name,
  mode,
  judgeFact: (fact) => judgement(fact.kind === name && (fact.status ?? 'bad')),
});
export const settles = { name: 'settles', mode: 'eventually-always', judgeLivelock: () => judgement('bad') };

/** Takes each violation for a finding of its own. */
export function collecting() {
  const counterexamples = [];
  const ignores = (violation) =>
    counterexamples.some(({ violations }) => violations.map(violationKey).includes(violationKey(violation)));
  const collector = {
    ignores,
    isNew: ({ violations }) => !violations.every(ignores),
    add: (each) => counterexamples.push(each),
  };
  return { counterexamples, collector };
}

/** The boot starts each of the parts. Any other address has a variable. */
export function assemble(parts, properties = [], more = {}) {
  const components = new Map(
    Object.entries(parts).map(([at, part]) => [at, typeof part === 'function' ? part(at) : part]),
  );
  const boot = (tx) => {
    for (const at of components.keys()) tx.start(at);
  };
  return { system: { component: (at) => components.get(at) ?? variable(), properties, ...more }, boot };
}

export function build(parts, properties, allowance = undefined) {
  const { system, boot } = assemble(parts, properties, { allowance });
  return { checker: new Checker(system), boot };
}

export function prove(parts, properties, { maxStates = 20_000, interruptions, hurries, allowance, ...options } = {}) {
  const { checker, boot } = build(parts, properties, allowance);
  if (interruptions !== undefined) options.level = { chains: new Chains(checker.fast, hurries), interruptions };
  const budget = new Budget({ maxStates });
  const { counterexamples, collector } = collecting();
  const proof = { ...checker.prove(boot, { budget, collector, reduce: true, ...options }), counterexamples };
  const found = [
    ...new Set(proof.counterexamples.flatMap(({ violations }) => violations.map(({ property }) => property.name))),
  ].sort();
  const byDefault = checker.run(boot).violations.map(({ property }) => property.name);
  return {
    ...proof,
    found,
    byDefault,
    states: budget.states,
    transitions: budget.transitions,
    /** As the search found it, before it was simplified. */
    way: proof.searched?.suspects[0]?.schedule(),
    schedule: proof.counterexamples[0]?.schedule,
  };
}
