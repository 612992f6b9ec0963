import { describe, expect, it } from 'vitest';
import { assign, createMachine, raise, sendTo } from 'xstate';
import { firstCounter, nextCounter, restartCounter, withPlainCounters } from '../../src/engine/counters.js';
import { formatDuration, parseDuration } from '../../src/engine/duration.js';
import { build, never, poller, prove, read, script, variable, write } from './small-system.js';

describe('counters', () => {
  const bumping = poller(1000, (tx) => {
    write(tx, 'copy', `at ${read(tx, 'version')}`);
    write(tx, 'version', read(tx, 'version') ? nextCounter(read(tx, 'version')) : firstCounter('test'));
  });
  const parts = { version: variable(), copy: variable(), bump: bumping };

  it.each([undefined, 0])(
    'are ranks under search, also within texts, so that the loop closes (level %s)',
    (interruptions) => {
      const isOrdered = never(
        (view) => read(view, 'version') > 0 && Number(read(view, 'copy').slice(3)) >= read(view, 'version'),
      );
      expect(prove(parts, [isOrdered], { interruptions })).toMatchObject({ found: [], inconclusiveReasons: [] });
    },
  );

  it('that start again do not pass for an old value that is still held', () => {
    const restarting = script(
      (tx) => write(tx, 'version', restartCounter('restarting')),
      (tx) => write(tx, 'version', nextCounter(read(tx, 'version'))),
      (tx) => write(tx, 'copy', read(tx, 'version')),
      (tx) => {
        write(tx, 'version', restartCounter('restarting'));
        write(tx, 'done', 1);
      },
    );
    const differs = never((view) => read(view, 'done') === 1 && read(view, 'copy') !== read(view, 'version'));
    const { found } = prove({ version: variable(), copy: variable(), done: variable(), restarting }, [differs]);
    expect(found).toHaveLength(1);
  });

  it('are real on plain XState', () => {
    const { checker, boot } = build(parts, []);
    const { run } = checker.confirm(boot);
    const view = run.space.view(run.instants.at(-1).steps.at(-1).state);
    expect(withPlainCounters([read(view, 'copy'), read(view, 'version')])).toEqual(['at 2', 3]);
  });
});

describe('a mistake in a machine is named', () => {
  const reacting = (actions) => ({
    a: { machine: createMachine({ on: { go: { actions } } }) },
    b: script((tx) => tx.send('a', { type: 'go' })),
  });

  it.each([
    ['inline function', () => {}],
    ['sendTo and sendParent', sendTo(({ self }) => self, { type: 'x' })],
    ['holds a Set', assign({ seen: () => new Set() })],
    ['arithmetic', assign({ version: () => firstCounter('mistaken') + 1 })],
    ['is armed while it runs', [raise({ type: 'x' }, { delay: 5 }), raise({ type: 'x' }, { delay: 5 })]],
  ])('%s', (text, actions) => {
    expect(() => prove(reacting(actions), [])).toThrow(new RegExp(`^a: .*${text}`));
  });
});

it.each(['0s', '0.75s', '25m35.25s', '36h', '90d1s'])('reads and writes the duration %s', (text) => {
  expect(formatDuration(parseDuration(text))).toBe(text);
});

it.each(['', '5', '-1s', '1 h', '1w', 'h'])('takes "%s" for no duration', (text) => {
  expect(parseDuration(text)).toBeUndefined();
});

it('gives up on a step whose choices multiply without end', () => {
  const choosing = script((tx) => Array.from({ length: 40 }, () => tx.choose(['a', 'b'])));
  const { checker, boot } = build({ choosing }, []);
  expect(() => checker.run(boot)).toThrow("the step 'choosing: part 0' can go more than 10000 ways");
});
