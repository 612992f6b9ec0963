import { getHeapStatistics } from 'node:v8';
import { LimitReached } from './errors.js';

export interface BudgetLimits {
  readonly maxStates?: number;
  /** In place of `maxStates`, for states that are packed into a few bytes. */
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
  /** Whether its states were packed. */
  isPacked = false;
  private ticks = 0;

  constructor(readonly limits: BudgetLimits = {}) {}

  countPackedStates(count: number): void {
    this.isPacked = true;
    this.countStates(count, this.limits.maxPackedStates);
  }

  /** The packed search met a timer, and another starts afresh. */
  forgetPackedStates(): void {
    Object.assign(this, { states: 0, transitions: 0, isPacked: false });
  }

  countStates(count = 1, maxStates = this.limits.maxStates ?? Number.POSITIVE_INFINITY): void {
    if (this.states + count > maxStates)
      throw new LimitReached('states', `the search reached its limit of ${maxStates} states`);
    this.states += count;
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
