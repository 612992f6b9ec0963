import fc from 'fast-check';
import { createMachine, emit, raise } from 'xstate';
import { firstCounter, nextCounter } from '../../src/engine/counters.js';
import { KEEPS_EARLIER } from '../../src/engine/effects.js';
import { onFacts, read, settles, step, variable, write } from './small-system.js';

const END = Symbol('the pass ends');
const AGAIN = Symbol('the pass starts again');
const cell = ({ key }) => `cell ${key}`;
const wake = (tx, who) => tx.isAwake(`worker ${who}`) || write(tx, `worker ${who}`, { next: 0, seen: 0 });

/** What a line of a program can do. A number is what the worker has seen from then on. */
const LINES = {
  read: (tx, line) => read(tx, cell(line)),
  glance: (tx, line) => tx.through('isSet', () => Number(read(tx, cell(line)) > 0)),
  set: (tx, line) => write(tx, cell(line), line.value),
  copy: (tx, line, seen) => write(tx, cell(line), 1 - Math.min(seen, 1)),
  await: (tx, line) => read(tx, cell(line)) === line.value || tx.refuse(),
  'go on if': (tx, line) => read(tx, cell(line)) === line.value || END,
  'again if': (tx, line) => read(tx, cell(line)) === line.value && AGAIN,
  pick: (tx) => Number(tx.choose(['0', '1'])),
  count: (tx) => tx.list('worker ').length - 1,
  wake: (tx, { key }) => wake(tx, key),
  complain: (tx, { value }, seen) => seen === value && tx.note({ kind: 'complaint' }),
  grumble: (tx, { value }, seen) => seen === value && tx.note({ kind: 'grumbling' }),
  bump: (tx) => write(tx, 'version', read(tx, 'version') ? nextCounter(read(tx, 'version')) : firstCounter('programs')),
  remember: (tx) => write(tx, 'remembered', read(tx, 'version')),
  compare: (tx) => Number(read(tx, 'remembered') === read(tx, 'version')),
  light: (tx) => tx.send('fuse', { type: 'light' }),
  'may fail': (tx, line) => {
    if (!tx.wantsOptional() || read(tx, 'faults') > 0 || tx.choose(['works', 'fails']) === 'works') return true;
    tx.markOptional();
    write(tx, 'faults', 1);
    write(tx, cell(line), 2);
    return END;
  },
};

const bit = fc.nat(1);
const often = ['read', 'set', 'set', 'copy', 'go on if', 'go on if', 'complain', 'wake'];

/** Workers that each run a few lines on two shared cells: at the start, when they are woken, or every so often. */
export function programs({ workers = 2, lines = 3, timed = false, fused = timed, looping = false, without = [] } = {}) {
  const among = (...all) =>
    fc.constantFrom(...all.filter((each) => !without.includes(each) && (fused || each !== 'light')));
  const line = fc.record({
    does: among(
      ...Object.keys(LINES).filter((does) => does !== 'again if'),
      ...often,
      'light',
      ...Array(looping ? 8 : 0).fill('again if'),
    ),
    key: bit,
    value: bit,
    comes: among('at once', 'at once', 'at once', 'at once', 'later', 'last'),
  });
  const worker = fc.record({
    lines: fc.array(line, { minLength: 1, maxLength: lines, size: 'max' }),
    starts: timed ? fc.boolean() : fc.constant(true),
    period: timed ? fc.constantFrom(0, 2000, 3000) : fc.constant(0),
  });
  return fc.noBias(
    fc.record({
      workers: fc.array(worker, { minLength: workers, maxLength: workers }),
      /** The cell that a user may set, at the cost of the one fault. */
      meddled: fc.option(bit, { freq: 2 }),
    }),
  );
}

const ringing = { actions: emit({ type: 'ring' }) };
const alarms = Object.fromEntries(
  [2000, 3000].map((period) => [
    period,
    createMachine({
      initial: 'set',
      states: { set: { after: { [period]: { ...ringing, target: 'set', reenter: true } } } },
    }),
  ]),
);
const fuse = createMachine({
  on: { light: { actions: raise({ type: 'burnt' }, { id: `${KEEPS_EARLIER}fuse`, delay: 3000 }) }, burnt: ringing },
});

/** Each settled state is a subject of `reached`, and one of `lasts` if a run can come back to it for ever. */
export function systemOf({ workers, meddled }) {
  const work = (at, { lines }, { next, seen }) => {
    const line = lines[next];
    const run = (tx) => {
      const result = LINES[line.does](tx, line, seen);
      if (result === AGAIN) write(tx, at, { next: 0, seen });
      else if (result === END || next + 1 === lines.length) tx.reset(at);
      else write(tx, at, { next: next + 1, seen: typeof result === 'number' ? result : seen });
    };
    // A chain would take a last step ahead of its turn, if only a cut kept it from being refused.
    const isLater = line.comes === 'later' || (line.comes === 'last' && line.does === 'await');
    return step(`line ${next}`, run, line.comes === 'last' ? 'last' : 'fair', isLater ? 30 : 20);
  };
  const meddle = (tx) => {
    if (read(tx, 'faults') > 0) tx.refuse();
    write(tx, 'faults', 1);
    write(tx, `cell ${meddled}`, 1);
  };
  const families = {
    worker: (at, who) => variable((state) => (state ? [work(at, workers[who], state)] : [])),
    cell: () => ({ ...variable(), projections: { isSet: ({ context }) => context.value > 0 } }),
    timer: (_, who) => ({ machine: alarms[workers[who].period], route: (_event, tx) => wake(tx, who) }),
    fuse: () => ({ machine: fuse, route: (_event, tx) => write(tx, 'cell 0', 1 - Math.min(read(tx, 'cell 0'), 1)) }),
    user: () => variable(() => [step('meddle', meddle, 'optional')]),
  };
  const shown = ['cell 0', 'cell 1', 'faults', ...workers.map((_, who) => `worker ${who}`)];
  const judge = (view) => {
    const values = [...shown.map((at) => read(view, at)), read(view, 'remembered') === read(view, 'version')];
    return [{ subject: JSON.stringify(values), status: 'bad' }];
  };
  const system = {
    component: (at) => families[at.split(' ')[0]]?.(at, Number(at.split(' ')[1])) ?? variable(),
    properties: [
      { name: 'reached', mode: 'always', judge },
      { name: 'lasts', mode: 'eventually-always', judge },
      onFacts('complaint', 'always'),
      onFacts('grumbling', 'eventually-always'),
      settles,
    ],
    allowance: { at: 'faults', isSpent: ({ context }) => context.value > 0 },
  };
  const boot = (tx) => {
    for (const [who, { starts, period }] of workers.entries()) {
      if (starts) wake(tx, who);
      if (period) tx.start(`timer ${who}`);
    }
    if (meddled !== null) tx.start('user');
  };
  return { system, boot };
}
