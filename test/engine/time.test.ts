import { describe, expect, it } from 'vitest';
import { createMachine, raise } from 'xstate';
import { KEEPS_EARLIER } from '../../src/engine/effects.js';
import {
  clock,
  is,
  lasting,
  never,
  neverStuck,
  onFacts,
  poller,
  prove,
  read,
  script,
  variable,
  window,
  write,
} from './small-system.js';

const stuckIf = (at, value) => (tx) => (is(tx, at, value) ? 'stuck' : undefined);
const times = ({ prefix }) => prefix.map(({ at }) => at);
const once = (at, value, run) => script((tx) => (is(tx, at, value) ? run(tx) : tx.refuse()));

describe('timers', () => {
  it.each([
    [999, ['safe']],
    [1000, ['safe']],
    [1001, []],
  ])('are exact: one of %i ms against one of 1000', (delay, expected) => {
    const parts = {
      a: clock(['before', delay], ['after']),
      b: clock(['before', 1000], ['after']),
      watch: once('a', 'after', (tx) => is(tx, 'b', 'before') && tx.note({ kind: 'safe' })),
    };
    expect(prove(parts, [onFacts('safe', 'always')])).toMatchObject({ found: expected, inconclusiveReasons: [] });
  });

  it('reach beyond 32 bits', () => {
    const days = 86_400_000;
    const parts = { a: clock(['before', 90 * days], ['after']), b: clock(['before', 90 * days + 1], ['after']) };
    const { way } = prove(parts, [never((view) => is(view, 'a', 'after') && is(view, 'b', 'before'))]);
    expect(times(way)).toEqual([0, 90 * days]);
  });

  it.each([
    [1000, 4999, []],
    [1000, 5500, ['live']],
    [6001, 9000, []],
  ])('fire anywhere in a window from %i to %i', (earliest, latest, expected) => {
    const parts = {
      step: window(earliest, latest),
      outage: clock(['up', 5000], ['down', 1000], ['over']),
      hit: variable(),
      watch: once('step', 'after', (tx) => write(tx, 'hit', Number(is(tx, 'outage', 'down')))),
    };
    expect(prove(parts, [lasting((view) => (read(view, 'hit') ? 'bad' : 'ok'))])).toMatchObject({
      found: expected,
      byDefault: [],
      inconclusiveReasons: [],
    });
  });

  describe('that keep the earlier deadline', () => {
    const arm = (delay) => raise({ type: 'ring' }, { id: `${KEEPS_EARLIER}bell`, delay });
    const bell = (again) => ({
      machine: createMachine({
        initial: 'set',
        states: { set: { entry: arm(10_000), on: { again: { actions: arm(again) }, ring: 'rung' } }, rung: {} },
      }),
    });
    const rungBy = (again, moment, limit) =>
      prove(
        {
          bell: bell(again),
          moment,
          limit: clock(['before', limit], ['after']),
          caller: once('moment', 'after', (tx) => tx.send('bell', { type: 'again' })),
        },
        [
          { ...never((view) => is(view, 'bell', 'rung') && is(view, 'limit', 'before')), name: 'early' },
          { ...never((view) => is(view, 'bell', 'set') && is(view, 'limit', 'after')), name: 'late' },
        ],
      );

    it.each([
      [3000, 5000, []],
      [3000, 4999, ['late']],
      [3000, 5001, ['early']],
      [9000, 10_000, []],
    ])('armed again for %i ms, against a limit of %i', (again, limit, expected) => {
      expect(rungBy(again, clock(['before', 2000], ['after']), limit)).toMatchObject({
        found: expected,
        inconclusiveReasons: [],
      });
    });

    it('take either deadline when the moment is uncertain', () => {
      expect(rungBy(5000, window(1000, 9000), 8000)).toMatchObject({
        found: ['early', 'late'],
        inconclusiveReasons: [],
      });
      expect(rungBy(5000, window(1000, 9000), 10_000).found).toEqual(['early']);
      expect(rungBy(5000, window(1000, 9000), 6000).found).toEqual(['late']);
    });

    it('go on with the old deadline after a late moment', () => {
      const call = (tx) => {
        tx.send('bell', { type: 'again' });
        write(tx, 'wasLate', Number(is(tx, 'limit', 'after')));
      };
      const parts = {
        bell: bell(5000),
        moment: window(1000, 9000),
        limit: clock(['before', 6000], ['after']),
        wasLate: variable(),
        caller: once('moment', 'after', call),
      };
      const ringsAfterLateCall = never((view) => is(view, 'bell', 'rung') && read(view, 'wasLate') === 1);
      expect(prove(parts, [ringsAfterLateCall])).toMatchObject({
        found: ['safe'],
        byDefault: [],
        inconclusiveReasons: [],
      });
    });
  });

  it('tell apart two orders that differ only in a deadline', () => {
    const arm = raise({ type: 'ring' }, { id: 'bell', delay: ({ event }) => event.delay });
    const states = { set: { on: { arm: { actions: arm }, ring: 'rung' } }, rung: {} };
    const parts = {
      bell: { machine: createMachine({ initial: 'set', states }) },
      caller: script((tx) => tx.send('bell', { type: 'arm', delay: Number(tx.choose(['1000', '3000'])) })),
      limit: clock(['before', 2000], ['after']),
    };
    const late = never((view) => is(view, 'bell', 'set') && is(view, 'limit', 'after'));
    expect(prove(parts, [late])).toMatchObject({ found: ['safe'], byDefault: [], inconclusiveReasons: [] });
  });

  it('leave room between their deadlines for a step from outside', () => {
    const states = { ready: { on: { light: 'burning' } }, burning: { after: { 1000: 'out' } }, out: {} };
    const parts = {
      fuse: { machine: createMachine({ initial: 'ready', states }) },
      match: script({ role: 'optional', run: (tx) => tx.send('fuse', { type: 'light' }) }),
      outage: clock(['up', 5000], ['down', 100], ['over']),
      seen: variable(),
      counterexample: once('fuse', 'out', (tx) => write(tx, 'seen', Number(is(tx, 'outage', 'down')))),
    };
    expect(prove(parts, [never((view) => read(view, 'seen') === 1)])).toMatchObject({
      found: ['safe'],
      inconclusiveReasons: [],
    });
  });
});

describe('an idle timer', () => {
  const outage = (start) => clock(['up', start], ['down', 100], ['over']);

  it('can meet a short outage that round periods would miss', () => {
    const result = prove({ poll: poller(1000, stuckIf('outage', 'down')), outage: outage(5300) }, [neverStuck('poll')]);
    expect(result).toMatchObject({ found: ['live'], byDefault: [], inconclusiveReasons: [] });
    expect(result.counterexamples[0].strayed).toBe(false);
    expect(result.searched.isInevitable(result.counterexamples[0].violations[0])).toBe(false);
  });

  it('is never early', () => {
    const parts = { poll: poller(10_000, stuckIf('outage', 'down')), outage: outage(5300) };
    expect(prove(parts, [neverStuck('poll')])).toMatchObject({ found: [], inconclusiveReasons: [] });
  });

  it.each([
    [999, ['safe']],
    [1000, []],
  ])('fires within its period once it matters, against a limit of %i', (limit, expected) => {
    const parts = {
      poll: poller(1000, stuckIf('world', 'changed')),
      world: clock(['same', 5500], ['changed']),
      limit: clock(['before', 5500 + limit], ['after']),
    };
    const late = never((view) => is(view, 'limit', 'after') && !is(view, 'poll', 'stuck'));
    expect(prove(parts, [late])).toMatchObject({ found: expected, inconclusiveReasons: [] });
  });

  it('can meet a fault in its own pass', () => {
    const fallible = poller(1000, (tx) => {
      if (tx.choose(['works', 'fails']) === 'works') return undefined;
      tx.markOptional();
      return 'stuck';
    });
    expect(prove({ poll: fallible }, [neverStuck('poll')])).toMatchObject({ found: ['live'], byDefault: [] });
  });

  it('can look in the middle of an instant', () => {
    const parts = {
      start: clock(['before', 5500], ['after']),
      work: script(
        (tx) => is(tx, 'start', 'before') && tx.refuse(),
        () => {},
      ),
      poll: poller(1000, (tx) => (read(tx, 'work') === 1 ? 'stuck' : undefined)),
    };
    expect(prove(parts, [neverStuck('poll')])).toMatchObject({ found: ['live'], byDefault: [] });
  });

  it('can be caught awake by a step from outside', () => {
    const parts = {
      poll: poller(1000, () => undefined),
      fault: script({
        role: 'optional',
        run: (tx) => (is(tx, 'poll', 'looking') ? tx.send('poll', { type: 'stuck' }) : tx.refuse()),
      }),
    };
    expect(times(prove(parts, [neverStuck('poll')]).schedule)).toEqual([0, 1000]);
  });

  it('is judged on what it notes', () => {
    const parts = { poll: poller(1000, (tx) => tx.note({ kind: 'stale' })) };
    expect(times(prove(parts, [onFacts('stale', 'always')]).way)).toEqual([0, 1000]);
  });

  it('costs no states, however far off the next event is', () => {
    const states = (delay) =>
      prove(
        {
          a: poller(1000, () => undefined),
          b: poller(1700, () => undefined),
          far: clock(['before', delay], ['after']),
        },
        [],
      ).states;
    expect(states(1e9)).toBe(states(1e4));
    expect(states(1e9)).toBeLessThan(20);
  });

  it('is not idle beside another that can see it awake', () => {
    const parts = { a: poller(2000, () => undefined), b: poller(3000, stuckIf('a', 'looking')) };
    expect(prove(parts, [neverStuck('b')])).toMatchObject({ found: ['live'], inconclusiveReasons: [] });
  });
});

describe('a loop in time', () => {
  const phases = clock(['one', 1000], ['two', 2500], ['three', 700]);
  const inTwo = (status, otherwise) => lasting((view) => (is(view, 'a', 'two') ? status : otherwise));
  const noting = (status) => poller(1000, (tx) => tx.note({ kind: 'live', status }));

  it('is bad if any of its states is, and comes with its period', () => {
    const { way, counterexamples, searched } = prove({ a: phases }, [inTwo('bad', 'ok')]);
    expect([way.loop.period, counterexamples[0].run.period, way.loop.instants.length]).toEqual([4200, 4200, 3]);
    expect(searched.isInevitable(counterexamples[0].violations[0])).toBe(true);
  });

  it('is not bad for a state on the way to it', () => {
    expect(prove({ a: clock(['one', 1000], ['two', 1000], ['three']) }, [inTwo('bad', 'ok')]).found).toEqual([]);
  });

  it('may be busy at times, but not throughout', () => {
    expect(prove({ a: phases }, [inTwo('busy', 'ok')])).toMatchObject({ found: [], inconclusiveReasons: [] });
    expect(prove({ a: phases }, [inTwo('busy', 'busy')]).found).toEqual(['live']);
  });

  it('is judged on its facts too', () => {
    const facts = onFacts('live', 'eventually-always');
    expect(prove({ a: noting('bad') }, [facts]).found).toEqual(['live']);
    expect(prove({ a: noting('ok') }, [facts])).toMatchObject({ found: [], inconclusiveReasons: [] });
    expect(prove({ a: script((tx) => tx.note({ kind: 'live' })), b: phases }, [facts])).toMatchObject({
      found: [],
      inconclusiveReasons: [],
    });
    expect(prove({ a: noting('ok') }, [{ ...lasting(() => 'busy'), ...facts }])).toMatchObject({
      found: [],
      inconclusiveReasons: [],
    });
  });

  it.each([
    ['another subject', { subject: 'other', status: 'ok' }],
    ['more of the same', { subject: 'it', status: 'busy' }],
  ])('is not relieved of being busy by a fact about %s', (_, judgement) => {
    const property = { ...lasting(() => 'busy'), judgeFact: () => [judgement] };
    expect(prove({ a: noting('ok') }, [property]).found).toEqual(['live']);
  });

  it('goes round by the order that has the bad fact', () => {
    const parts = {
      a: poller(1000, (tx) => void (tx.choose(['quiet', 'loud']) === 'loud' && tx.note({ kind: 'live' }))),
    };
    const { found, byDefault, schedule } = prove(parts, [onFacts('live', 'eventually-always')]);
    expect({ found, byDefault }).toEqual({ found: ['live'], byDefault: [] });
    expect(schedule.loop.instants.flatMap(({ steps }) => steps)).toContain('a: look (0:loud)');
  });

  it('does not count if only steps from outside keep it going', () => {
    const breaking = (at) =>
      variable((value) => (value === 0 ? [{ label: 'break', role: 'optional', run: (tx) => write(tx, at, 1) }] : []));
    const parts = { part: breaking, mender: poller(1000, (tx) => write(tx, 'part', 0)) };
    expect(prove(parts, [lasting((view) => (read(view, 'part') ? 'bad' : 'ok'))])).toMatchObject({
      found: [],
      inconclusiveReasons: [],
    });
  });

  it('can rest on an idle timer keeping step with a period of its own', () => {
    const parts = {
      world: clock(['up', 1900], ['down', 100]),
      poll: poller(2000, (tx) => void (is(tx, 'world', 'down') && tx.note({ kind: 'live' }))),
    };
    const properties = [onFacts('live', 'eventually-always')];
    expect(prove(parts, properties)).toMatchObject({ found: ['live'], inconclusiveReasons: [] });
    const { found, inconclusiveReasons, way } = prove(parts, properties, { reduce: false });
    expect({ found, inconclusiveReasons, rest: way.loop.period % 2000 }).toEqual({
      found: ['live'],
      inconclusiveReasons: [],
      rest: 0,
    });
  });
});

describe('a sometimes', () => {
  const looksAt = (when) => {
    const parts = {
      clock: clock(['before', when], ['now', 1], ['after']),
      poller: poller(1000, (tx) => (tx.peek('clock').value === 'now' ? 'stuck' : undefined)),
    };
    const seen = { ...never(() => false), mode: 'sometimes', everyStep: true };
    seen.judge = (view) => (view.peek('poller').value === 'stuck' ? [{ subject: 'it', status: 'ok' }] : []);
    const { inconclusiveReasons, searched } = prove(parts, [seen]);
    return { inconclusiveReasons, happens: searched.judged.has(seen) };
  };

  it('does not happen if it needs an idle timer to fire early', () => {
    expect(looksAt(500)).toEqual({ inconclusiveReasons: [], happens: false });
  });

  it('happens if an idle timer can have drifted there', () => {
    expect(looksAt(5500)).toEqual({ inconclusiveReasons: [], happens: true });
  });
});
