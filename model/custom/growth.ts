import { mapCounters } from '../../src/engine/counters.js';
import { LimitReached } from '../../src/engine/errors.js';
import { isJsonObject, type Json } from '../../src/engine/json.js';
import { describeGrowth } from '../../src/engine/state/growth.js';
import { Interner } from '../../src/engine/state/interner.js';
import type { Local } from '../../src/engine/system.js';

/** Lower than the engine's own limit, which a reconciler would take minutes to reach. */
const MAX_VALUES = 500;

/** Counts the different values that a controller writes to each place. */
export class GrowthWatch {
  private readonly interner = new Interner();
  private readonly places = new Map<string, Set<Local>>();

  see(label: string, value: Json | undefined): void {
    const uncounted: Json = JSON.parse(String(mapCounters(JSON.stringify(value ?? null), () => 0)));
    const context = isJsonObject(uncounted) ? uncounted : { value: uncounted };
    const seen = this.places.get(label) ?? new Set();
    const local = this.interner.intern({ value: '', context });
    // A value that was let through once still is, so that a run can be repeated up to the limit.
    if (seen.size > MAX_VALUES && !seen.has(local))
      throw new LimitReached('growth', `a component seems to grow without bound: ${describeGrowth({ label, seen })}`);
    this.places.set(label, seen.add(local));
  }
}
