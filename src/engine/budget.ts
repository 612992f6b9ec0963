import { getHeapStatistics } from 'node:v8';
import { LimitReached } from './errors.js';

export interface BudgetLimits {
  readonly maxStates?: number;
  /** The most states in all, if those that are only ever packed into a few bytes are not to count as `maxStates`. */
  readonly maxPackedStates?: number;
  /** For a single run, which has no states to count. */
  readonly maxInstants?: number;
  /** As `performance.now()` counts. */
  readonly deadline?: number;
  readonly onProgress?: (states: number) => void;
}

const CHECK_EVERY = 256;
const HEAP_SHARE = 0.8;

/** Counts the work done, and ends it at a limit. */
export class Budget {
  states = 0;
  transitions = 0;
  private packed = 0;
  private ticks = 0;

  constructor(readonly limits: BudgetLimits = {}) {}

  countPackedStates(count: number): void {
    if (this.limits.maxPackedStates !== undefined) this.packed += count;
    this.countStates(count);
  }

  countStates(count = 1): void {
    const { maxStates = Number.POSITIVE_INFINITY, maxPackedStates = maxStates } = this.limits;
    const states = this.states + count;
    if (states > maxPackedStates || states - this.packed > maxStates)
      throw new LimitReached(
        'states',
        `the search reached its limit of ${states > maxPackedStates ? maxPackedStates : maxStates} states`,
      );
    this.states = states;
    this.tick();
  }

  tick(): void {
    if (++this.ticks % CHECK_EVERY !== 0) return;
    const { deadline = Number.POSITIVE_INFINITY, onProgress } = this.limits;
    if (performance.now() > deadline) throw new LimitReached('time', 'the time limit was reached');
    const heap = getHeapStatistics();
    if (heap.used_heap_size + heap.external_memory > HEAP_SHARE * heap.heap_size_limit) {
      throw new LimitReached('memory', 'the memory limit was nearly reached');
    }
    if (this.states > 0) onProgress?.(this.states);
  }
}
