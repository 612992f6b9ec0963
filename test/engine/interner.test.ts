import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { isJsonObject, type Json, jsonEqual } from '../../src/engine/json.js';
import { Interner } from '../../src/engine/state/interner.js';

const key = fc.constantFrom('a', 'b', '', '0', '10', '__proto__', 'constructor');
const { json } = fc.letrec<{ json: Json }>((tie) => ({
  json: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom(null, true, 0, '0', 'a'),
    fc.array(tie('json'), { maxLength: 2 }),
    fc.array(fc.tuple(key, tie('json')), { maxLength: 3 }).map((entries) => Object.fromEntries(entries)),
  ),
}));

function reordered(value: Json): Json {
  if (Array.isArray(value)) return value.map(reordered);
  if (!isJsonObject(value)) return value;
  const entries = Object.entries(value).map(([name, item]) => [name, reordered(item ?? null)]);
  return Object.fromEntries([['absent', undefined], ...entries.reverse()]);
}

/** Equal for equal values, by other means than the code under test. */
const spelt = (value: Json): string =>
  JSON.stringify(value, (_, part: Json) =>
    isJsonObject(part) ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part,
  );

describe('the interner', () => {
  it('gives one object for equal values, whatever the order of their keys, and keeps others apart', () => {
    const interner = new Interner();
    const law = fc.property(json, json, (one, other) => {
      const interned = interner.intern(one);
      expect(JSON.stringify(interned)).toBe(spelt(one));
      expect(interner.intern(reordered(one))).toBe(interned);
      expect(jsonEqual(reordered(one), one)).toBe(true);
      expect(interner.intern(other) === interned).toBe(spelt(one) === spelt(other));
      expect(jsonEqual(one, other)).toBe(spelt(one) === spelt(other));
    });
    fc.assert(law, { seed: 1, numRuns: 1000 });
  });
});
