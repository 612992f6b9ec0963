import semver from 'semver';
import { always, apiCall, defineService, objects, watch } from 'stuckcheck';
import { describe, expect, it } from 'vitest';
import { assign, emit, setup } from 'xstate';
import { z } from 'zod';
import 'stuckcheck/vitest';
import { stuckcheck } from '../cli/command.js';
import { folderWith } from '../cli/folder.js';
import { checking, Widget, widget } from './widgets.js';

const idle = function* () {};
const doing = (act) =>
  function* (key, api) {
    act(key, yield* api.get(Widget, key));
  };

class Cloud {
  #buckets = new Set();
  #isUp = false;
  make(name) {
    this.#buckets.add(name);
  }
  start() {
    this.#isUp = true;
    return this.#isUp;
  }
}

describe('state outside a reconciler is a mistake, even if each run does the same', () => {
  const [set, map, record] = [new Set(), new Map(), { by: { name: {} } }];
  const [cloud, other, bound] = [new Cloud(), new Cloud(), new Set()];
  const add = bound.add.bind(bound);
  let flag = false;
  it.each([
    ['set', ({ name }) => set.add(name)],
    ['map', ({ name }) => map.set(name, 1)],
    ['record', ({ name }) => Object.assign(record.by.name, { [name]: true })],
    ['flag', () => (flag ||= true)],
    ['cloud', ({ name }) => cloud.make(name)],
    ['other', () => other.start()],
    ['add', ({ name }) => add(name)],
    ['lastWidget', ({ name }) => (globalThis.lastWidget = name)],
  ])('%s', async (name, act) => {
    await expect(checking(doing(act))).rejects.toThrow(`changes '${name}': keep no state outside`);
  });

  it('that only a late reconcile changes', async () => {
    const gone = new Set();
    const timeline = [{ apply: [widget()] }, { at: '1h', delete: 'Widget/a' }];
    const reconcile = doing(({ name }, own) => own || gone.add(name));
    await expect(checking(reconcile, {}, { timeline })).rejects.toThrow("changes 'gone'");
  });

  it('that another module holds', async () => {
    const cwd = folderWith({
      'cloud.ts': 'let region; export const cloud = { move: (to) => { region = to; }, where: () => region };',
      'design.ts': `import { defineController } from 'stuckcheck';
        import { cloud } from './cloud.js';
        const maps = defineController({ for: 'ConfigMap', *reconcile() { cloud.move('north'); } });
        export default { controllers: [maps], timeline: [{ apply: [{ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'a' } }] }] };`,
    });
    const { status, stderr } = await stuckcheck(['check', 'design.ts'], { cwd });
    expect(stderr).toContain("changes 'region'");
    expect(status).toBe(2);
  });
});

describe('and so is state outside', () => {
  it('a predicate, a mapper or a condition', async () => {
    const [first, second, third] = [new Set(), new Set(), new Set()];
    await expect(checking(idle, { predicate: () => first.add(1).size > 0 })).rejects.toThrow(/predicate .* 'first'/);
    const watches = [watch(Widget, ({ metadata }) => (second.add(1) ? [metadata] : []))];
    await expect(checking(idle, { watches })).rejects.toThrow(/mapper .* 'second'/);
    const isSeen = objects(Widget, () => third.add(1).size > 0);
    await expect(checking(idle, {}, { properties: [always('p', isSeen)] })).rejects.toThrow(/property p .* 'third'/);
  });

  it("a machine's call or action", async () => {
    const [called, made] = [new Set(), new Set()];
    const reconcile = setup({
      actors: { read: apiCall((_, api) => called.add(1) && api.list(Widget)) },
    }).createMachine({ initial: 'a', states: { a: { invoke: { src: 'read', onDone: 'b' } }, b: { type: 'final' } } });
    await expect(checking(reconcile)).rejects.toThrow("changes 'called'");
    const make = { actions: [assign(() => ({ count: made.add(1).size })), emit({ type: 'ok' })] };
    const cloud = defineService('cloud', setup({}).createMachine({ on: { make } }));
    const calling = function* (_, api) {
      yield* api.call(cloud, { type: 'make' });
    };
    await expect(checking(calling, {}, { services: [cloud] })).rejects.toThrow("changes 'made'");
  });
});

it("constants, local variables that hide outer ones, and libraries' caches are no mistake", async () => {
  const [sizes, pattern, shape] = [new Map([[1, { name: 'small' }]]), /a/g, z.object({ size: z.number() })];
  const count = 1;
  const outer = () => count;
  const reading = doing((key, own) => {
    let count = outer();
    count += key.name.replace(pattern, '').length;
    return [sizes.get(shape.parse(own.spec).size), semver.satisfies('1.2.3', `^1.${count}.0`)];
  });
  expect(await checking(reading)).toHold();
});
