// The clock gives out moments in order. A moment that something holds has a timer for each age that matters to the design.
import { assign, emit, setup } from 'xstate';
import { nextCounter } from '../../../src/engine/counters.js';
import { SECOND } from '../../../src/engine/duration.js';
import type { Json } from '../../../src/engine/json.js';
import type { Address, Transaction, View } from '../../../src/engine/system.js';
import { type KubeObject, type ObjectKey, parseKey } from '../../kubernetes/object.js';
import { cells, readCell, writeCell } from '../../runtime/cell.js';
import type { Model } from '../../runtime/definition.js';
import { isFact, note } from '../../runtime/facts.js';
import type { Modelled } from '../needs.js';
import { firstMoment, mayHoldTimes, momentsIn, PRESENT, type SeenMoment, stampOf } from './stamps.js';
import type { Alarm } from './valuation.js';

/** What holds times, and the sort of thing that it is: a kind, a process's memory or a service. */
export type Holder = { readonly name: string; readonly sort: string };

const LATEST: Address = 'clock latest';
/** For each age, the newest moment that has it. All earlier moments have it too, even those with no timer. */
const REACHED: Address = 'clock reached';

const ASSUMPTIONS = {
  clock:
    'The clock stands still within a reconcile, and each reconcile sees a later time than the last. A time counts as a few seconds old as soon as it is written.',
  creation: 'Objects of different kinds never have the same creationTimestamp.',
};

type Ageing = {
  readonly moment: number;
  readonly sort: string;
  readonly holders: readonly string[];
  /** The age that it has, and then those to come. */
  readonly ages: readonly number[];
};

const ageingMachine = setup({
  types: {
    context: {} as Ageing,
    input: {} as Ageing,
    events: {} as { type: 'held'; holders: readonly string[] },
    emitted: {} as { type: 'aged' } & Alarm,
  },
  guards: { isOldest: ({ context }) => context.ages.length < 2 },
  // A real requeue comes a little late. So after a requeue of an hour, an hour has passed for certain.
  delays: {
    older: ({
      context: {
        ages: [age = 0, next = 0],
      },
    }) => next - (age || 1),
  },
}).createMachine({
  id: 'ageing',
  context: ({ input }) => ({ ...input }),
  initial: 'ageing',
  on: { held: { actions: assign({ holders: ({ event }) => event.holders }) } },
  states: {
    ageing: { after: { older: 'aged' } },
    aged: {
      entry: [
        assign({ ages: ({ context }) => context.ages.slice(1) }),
        emit(({ context }) => ({ type: 'aged' as const, moment: context.moment, age: context.ages[0] as number })),
      ],
      always: [{ guard: 'isOldest', target: 'old' }, { target: 'ageing' }],
    },
    old: { type: 'final' },
  },
});

/** The second in which the latest object of a kind was created. */
const secondMachine = setup({ types: { context: {} as { moment: number }, input: {} as number } }).createMachine({
  id: 'second',
  context: ({ input }) => ({ moment: input }),
  initial: 'running',
  states: { running: { after: { [SECOND - 1]: 'over' } }, over: { type: 'final' } },
});

export function newMoment(tx: Transaction): number {
  const latest = readCell<number>(tx, LATEST);
  const moment = latest === undefined ? firstMoment() : nextCounter(latest);
  writeCell(tx, LATEST, moment);
  return moment;
}

const reachedIn = (view: View): Record<string, number> => readCell<Record<string, number>>(view, REACHED) ?? {};

function ageOf(view: View, moment: number): number {
  return Math.max(
    0,
    ...Object.entries(reachedIn(view)).flatMap(([age, newest]) => (moment <= newest ? Number(age) : [])),
  );
}

const storedMoments = (value: Json | undefined): number[] =>
  mayHoldTimes() ? momentsIn(value).filter((each) => each !== PRESENT) : [];

/** What a reconcile learns of the times in a reply. */
export function see(view: View, value: Json | undefined, holder: string): SeenMoment[] | undefined {
  const seen = storedMoments(value).map((moment) => ({ moment, age: ageOf(view, moment), holder }));
  return seen.length > 0 ? seen : undefined;
}

/** Keeps the timers of these moments running for the holder, and those of no others. */
function holdMoments(tx: Transaction, modelled: Modelled, { name, sort }: Holder, moments: readonly number[]): void {
  const untimed = new Set(moments);
  for (const at of tx.list('age ')) {
    const { moment, holders, sort: first } = tx.peek<Ageing>(at).context;
    const isHeld = untimed.delete(moment);
    // The timers are those of its first holder, so that must have the ages of all to which it is copied.
    if (isHeld) modelled.requireAges(first, modelled.agesOf(sort));
    const now = [...holders.filter((other) => other !== name), ...(isHeld ? [name] : [])].sort();
    if (now.length === 0) tx.reset(at);
    else tx.send(at, { type: 'held', holders: now });
  }
  for (const moment of untimed) {
    const age = ageOf(tx, moment);
    const ages = [age, ...modelled.agesOf(sort).filter((later) => later > age)];
    let slot = 1;
    while (tx.isAwake(`age ${name} ${slot}`)) slot++;
    if (ages.length > 1) tx.start(`age ${name} ${slot}`, { moment, sort, holders: [name], ages } satisfies Ageing);
  }
}

/** Call it when what the holder holds has changed. */
export function hold(tx: Transaction, modelled: Modelled, holder: Holder, value: Json | undefined): void {
  if (modelled.agesOf(holder.sort).length > 0) holdMoments(tx, modelled, holder, storedMoments(value));
}

/** Queues a worker's key when the alarm is due. As with a `requeueAfter` that is not positive, one in the past is dropped. */
export function setAlarm(tx: Transaction, modelled: Modelled, worker: string, alarm: Alarm & { holder: string }): void {
  const at = `alarm ${worker}`;
  if (alarm.age <= ageOf(tx, alarm.moment)) return;
  writeCell(tx, at, { moment: alarm.moment, age: alarm.age });
  holdMoments(tx, modelled, { name: at, sort: alarm.holder }, [alarm.moment]);
}

function onAged(tx: Transaction, { moment, age }: Alarm): void {
  const reached = reachedIn(tx);
  writeCell(tx, REACHED, { ...reached, [age]: Math.max(moment, reached[age] ?? 0) });
  for (const at of tx.list('alarm ')) {
    const alarm = readCell<Alarm>(tx, at) as Alarm;
    if (alarm.moment !== moment || alarm.age !== age) continue;
    tx.reset(at);
    tx.send(at.replace('alarm', 'queue'), { type: 'addAfter', delay: 1 });
  }
}

/** A creationTimestamp has whole seconds, so objects that are created together may or may not have the same. */
function creationMoment(tx: Transaction, key: ObjectKey): number {
  const at = `second ${parseKey(key).groupKind}`;
  const isTied = tx.isAwake(at) && tx.choose(['the same second', 'the next second']) === 'the same second';
  if (isTied) return tx.peek<{ moment: number }>(at).context.moment;
  const moment = newMoment(tx);
  tx.start(at, moment);
  return moment;
}

/** `readsCreation`: the design looks at creationTimestamps. */
export function clockModel(modelled: Modelled, readsCreation: boolean): Model {
  const { clock } = modelled.needs;
  const isCreated = (verb: string, before: KubeObject | null): boolean => !before && ['create', 'apply'].includes(verb);
  return {
    families: {
      clock: cells({ shared: true }),
      alarm: cells({ lifetime: 'memory', shared: true }),
      second: { component: () => ({ machine: secondMachine, input: 0, shared: true, finish: () => {} }) },
      age: {
        component: () => ({
          machine: ageingMachine,
          input: { moment: 0, sort: '', holders: [], ages: [] },
          shared: true,
          route: (event, tx) => onAged(tx, event as Json as Alarm),
          finish: () => {},
        }),
      },
    },
    boot: ({ tx }) => {
      if (clock) note(tx, { kind: 'assumption', text: ASSUMPTIONS.clock });
      if (readsCreation) note(tx, { kind: 'assumption', text: ASSUMPTIONS.creation });
    },
    timestamp: ({ tx }, key, { verb }, before) => {
      if (readsCreation && isCreated(verb, before)) return stampOf(creationMoment(tx, key), 0, 'second');
      const isMarked = verb === 'delete' && before && !before.metadata.deletionTimestamp;
      return clock && isMarked ? stampOf(newMoment(tx), 0, 'second') : undefined;
    },
    onFact: (fact, { tx }) => {
      if (isFact(fact, 'write'))
        hold(tx, modelled, { name: fact.object, sort: parseKey(fact.object).groupKind }, fact.after);
    },
  };
}
