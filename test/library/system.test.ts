import { always, check, defineSystem, eventuallyAlways, fuzz, leadsTo, never, replay, sometimes } from 'stuckcheck';
import { describe, expect, it } from 'vitest';
import { assign, createMachine, emit, sendTo } from 'xstate';
import 'stuckcheck/vitest';

const lock = createMachine({
  initial: 'free',
  states: { free: { on: { take: 'held' } }, held: { on: { give: 'free' } } },
});
/** Its hold lapses after a minute. */
const lease = createMachine({
  initial: 'free',
  states: { free: { on: { take: 'held', give: 'free' } }, held: { after: { 60000: 'free' }, on: { give: 'free' } } },
});
const worker = createMachine({
  initial: 'idle',
  states: {
    idle: { on: { want: 'waiting' } },
    waiting: { on: { enter: { target: 'working', actions: emit({ type: 'take', to: 'lock' }) } } },
    working: { after: { 90000: { target: 'done', actions: emit({ type: 'give', to: 'lock' }) } } },
    done: {},
  },
});
const component = { machine: worker, may: ['want'], must: ['enter'] };
const system = (guard, ...properties) =>
  defineSystem({ components: { lock: guard, a: component, b: component }, properties });
const is = (value) => (state) => state.get(worker, 'a').matches(value);
const exclusive = never('both-work', (state) => state.count(worker, 'working') > 1);

describe('a system of plain machines', () => {
  it('disables a step whose message is not taken', async () => {
    const result = await check(system(lock, exclusive));
    expect(result).toHold();
    expect(result.flux).toBeNull();
  });

  it.each([
    ['a guard that is true', { guard: () => true }, 'violated'],
    ['a guard that is false', { guard: () => false }, 'holds'],
  ])('takes a transition with only %s for what it says', async (_, take, verdict) => {
    const door = createMachine({ on: { take, give: take } });
    expect((await check(system(door, exclusive))).verdict).toBe(verdict);
  });

  describe('with more zones than a first look takes', () => {
    const blinking = (period) => ({
      machine: createMachine({
        initial: 'off',
        states: { off: { on: { press: 'on' } }, on: { after: { [period]: 'dim' } }, dim: { after: { 900: 'off' } } },
      }),
      may: ['press'],
    });
    const components = { a: blinking(1000), b: blinking(1700), c: blinking(2300), d: blinking(3100) };
    const dims = never('dims', (state) => state.count(components.a.machine, 'dim') > 0);

    it('stops once every property is broken, and else goes on', async () => {
      const stopped = await check(defineSystem({ components, properties: [dims] }));
      expect([stopped.verdict, stopped.complete, stopped.stats.states < 11_000]).toEqual(['violated', false, true]);
      const whole = await check(defineSystem({ components, properties: [dims, always('true', () => true)] }));
      expect([whole.findings.length, whole.complete]).toEqual([1, true]);
    });
  });

  it('shows a timer that breaks an invariant, and replays it', async () => {
    const result = await check(system(lease, exclusive));
    expect(result.findings[0].trace.prefix.at(-1)).toMatchObject({
      time: '1m',
      text: expect.stringContaining('sends take to lock'),
    });
    expect(await replay(system(lease, exclusive), { schedule: result.schedule })).toViolate('both-work');
    expect(await fuzz(system(lease, exclusive), { seed: 1 })).toViolate('both-work');
  });

  it.each([
    ['holds', always('p', (state) => state.list(worker).length === 2)],
    ['holds', sometimes('p', (state) => state.count(worker, 'done') === 2)],
    ['violated', sometimes('p', (state) => state.count(worker, 'working') === 2)],
    ['holds', eventuallyAlways('p', (state) => state.get(lock).matches('free'))],
    ['violated', eventuallyAlways('p', is('done'))],
    ['holds', leadsTo('p', is('waiting'), is('done'))],
    ['violated', leadsTo('p', is('done'), is('idle'))],
    ['holds', leadsTo('p', is('waiting'), is('done'), { within: '3m' })],
    ['violated', leadsTo('p', is('waiting'), is('done'), { within: '2m59s' })],
  ])('%s, case %#', async (verdict, property) => {
    expect((await check(system(lock, property))).verdict).toBe(verdict);
  });

  it('finds a deadlock', async () => {
    const hoarder = { machine: worker.provide({}), may: ['want'], must: ['enter'] };
    const jammed = createMachine({
      initial: 'free',
      states: { free: { on: { take: 'held' } }, held: { on: { give: 'held' } } },
    });
    const properties = [leadsTo('served', is('waiting'), is('working'))];
    expect(await check(defineSystem({ components: { lock: jammed, a: component, b: hoarder }, properties }))).toViolate(
      'served',
    );
  });
});

describe('a mistake in a system', () => {
  const doing = (actions) =>
    defineSystem({
      components: { one: { machine: createMachine({ context: { list: [] }, on: { go: { actions } } }), may: ['go'] } },
      properties: [],
    });
  it.each([
    [assign({ at: () => Date.now() }), /one: the machine reads the clock/],
    [assign({ list: ({ context }) => context.list.push(1) }), /mutates its input/],
    [emit({ type: 'hello', to: 'nobody' }), /'nobody', which is no component/],
    [sendTo(({ self }) => self, { type: 'go' }), /emit the event instead/],
  ])('is named, case %#', async (actions, message) => {
    await expect(check(doing(actions))).rejects.toThrow(message);
  });

  it('is named in a definition or a property', async () => {
    expect(() => defineSystem({ components: { a: { machine: worker, may: ['wnt'] } }, properties: [] })).toThrow(
      /'wnt'/,
    );
    const misspelt = never('p', (state) => state.count(worker, 'wrking') > 1);
    await expect(check(system(lock, misspelt))).rejects.toThrow(/'wrking', which is no state/);
  });

  it('growth makes the result inconclusive, and names the field', async () => {
    const result = await check(doing(assign({ count: ({ context }) => (context.count ?? 0) + 1 })), { maxStates: 300 });
    expect(result.verdict).toBe('inconclusive');
    expect(result.notes.join()).toMatch(/'one'.*field count/);
  });
});

describe('nothing holds only because', () => {
  const sender = (type) =>
    createMachine({
      initial: 'waiting',
      states: { waiting: { after: { 1000: { target: 'sent', actions: emit({ type, to: 'lock' }) } } }, sent: {} },
    });
  const bomb = createMachine({ initial: 'ticking', states: { ticking: { after: { 5000: 'off' } }, off: {} } });
  const goesOff = (state) => state.count(bomb, 'off') > 0;
  const sending = (type) =>
    check(defineSystem({ components: { lock, sender: sender(type), bomb }, properties: [never('boom', goesOff)] }));

  it("a timer's message is not taken", async () => {
    expect(await sending('give')).toViolate('boom');
  });

  it('no time passes', async () => {
    const components = { lock: { machine: lock, must: ['take', 'give'] }, bomb };
    const properties = [leadsTo('soon', () => true, goesOff, { within: '1s' })];
    expect(await check(defineSystem({ components, properties }))).toViolate('soon');
  });

  it('of a misspelling', async () => {
    await expect(sending('gvie')).rejects.toThrow(/sends 'gvie' to lock, which takes it in no state/);
    expect(() => defineSystem({ components: { a: { machine: lock, mya: [] } }, properties: [] })).toThrow(/"mya"/);
    expect(() => leadsTo('p', goesOff, goesOff, { withn: '1s' })).toThrow(/has no option 'withn'/);
    const controllers = { 'kustomize-controller': { args: ['--no-cross-namespace-ref=true'] } };
    await expect(check({ controllers, timeline: [] })).rejects.toThrow(/did you mean "no-cross-namespace-refs"/);
  });
});
