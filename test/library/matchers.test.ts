import { readFileSync } from 'node:fs';
import { check, fuzz, replay } from 'stuckcheck';
import { describe, expect, it } from 'vitest';
import 'stuckcheck/vitest';
import { scenario as missedState } from '../../examples/missed-state.js';
import { scenario as staleList } from '../../examples/stale-list.js';

function failureOf(assertion: () => void): string {
  try {
    assertion();
  } catch (error) {
    return error.message;
  }
  throw new Error('the assertion passed');
}

describe('a failure of toHold', () => {
  it("marks the stale read, points at the user's line, and says how to replay it", async () => {
    const result = await fuzz(staleList(false), { seed: 1 });
    const message = failureOf(() => expect(result).toHold());
    const lines = readFileSync('examples/stale-list.ts', 'utf8').split('\n');
    const lineOf = (code: string) => lines.findIndex((line) => line.includes(code)) + 1;
    expect(message).toContain(
      `reads Queue/default/mq (stale read; examples/stale-list.ts:${lineOf("api.get('Queue'")})`,
    );
    expect(message).toContain(`deletes StatefulSet/default/mq (examples/stale-list.ts:${lineOf('!fixed')})`);
    expect(message).not.toMatch(/flux/i);

    const [, schedule] = /schedule: '(.*)'/.exec(message);
    expect(await replay(staleList(false), { schedule })).toViolate('loses-live-set');
    expect(await replay(staleList(false))).toHold();
    expect(result.findings[0].trace.actions).toHaveLength(3);
  });
});

describe('a search that is cut short', () => {
  it('passes no matcher, negated or not', async () => {
    const result = await check(missedState('fixed'), { maxStates: 5 });
    expect(failureOf(() => expect(result).toHold())).toContain('inconclusive');
    expect(() => expect(result).not.toHold()).toThrow();
    expect(() => expect(result).toViolate('no-leaked-claim')).toThrow();
    expect(() => expect(result).not.toViolate('no-leaked-claim')).toThrow();
  });
});

describe('the matchers', () => {
  it('tell properties and objects apart', async () => {
    const result = await check(missedState('original'));
    expect(result).not.toHold();
    expect(result).not.toViolate('settles');
    expect(result).not.toViolate('no-leaked-claim', 'PersistentVolumeClaim/default/data-dc-0');
  });

  it('fail on a failed expect, and on a missing await', async () => {
    const { timeline, ...rest } = missedState('fixed');
    const pending = replay({ ...rest, timeline: [...timeline, { expect: { object: 'Pod/dc-0', exists: false } }] });
    expect(() => expect(pending).toHold()).toThrow(/await/);
    expect(await pending).not.toHold();
  });

  it('refuse a schedule that is cut short', async () => {
    await expect(replay(missedState('original'), { schedule: 'q1Yq' })).rejects.toThrow(/cut short/);
  });
});
