import { setTimeout as sleep } from 'node:timers/promises';
import type { Load } from './process-tree.js';

const LOOK_EVERY_MS = 40;
/** A longer gap between two looks means that stuckcheck itself was held up, and requests may be waiting for it. */
const LONGEST_COUNTED_MS = 2 * LOOK_EVERY_MS;
/** A request that comes this often with no change in between is a poll or a retry. */
const POLLING = 3;
/** A healthy loop gets these for ever: it looks for what is absent, or creates what is there. */
const EVERYDAY_CODES = [404, 409];
/** The next retry comes after twice the last delay, with some jitter. */
const BACKOFF_FACTOR = 2.5;

/**
 * Measures how long the programs have been quiet: they have changed nothing, and asked nothing new. It counts only the
 * time in which they slept, so a program that computes, or that waits for a core on a busy machine, is not quiet.
 */
export class Quiet {
  /** In milliseconds, as are the other times. */
  length = 0;
  /** The time in which the programs slept or ran. */
  clock = 0;
  /** The longest quiet that a program ended of its own accord. */
  longestPause = 0;
  /** The requests that have been refused again and again since the last change, with the code. */
  readonly failing = new Map<string, number>();
  private readonly requests = new Map<string, { count: number; at: number }>();
  private isPolling = false;
  /** By `clock`: when the failing requests should have been tried again. */
  private retryDue = 0;

  /** How long it may take until each request that keeps failing has been tried again. */
  get untilRetry(): number {
    return Math.max(0, this.retryDue - this.clock);
  }

  /** Something happened that the programs may answer. */
  stir(): void {
    this.length = 0;
    this.requests.clear();
    this.failing.clear();
    this.isPolling = false;
  }

  /** A program does something new. */
  wake(): void {
    this.longestPause = Math.max(this.longestPause, this.length);
    this.length = 0;
  }

  requested(request: string, code: number): void {
    const last = this.requests.get(`${request} ${code}`);
    const count = (last?.count ?? 0) + 1;
    this.requests.set(`${request} ${code}`, { count, at: this.clock });
    if (!last) this.wake();
    else if (code >= 400) this.retryDue = Math.max(this.retryDue, this.clock + BACKOFF_FACTOR * (this.clock - last.at));
    if (last && code >= 400 && !EVERYDAY_CODES.includes(code)) this.failing.set(request, code);
    else this.failing.delete(request);
    this.isPolling ||= count >= POLLING;
  }

  /** Lets a moment pass. */
  async pass(look: () => readonly Load[]): Promise<void> {
    const started = performance.now();
    await sleep(LOOK_EVERY_MS);
    const passed = Math.min(performance.now() - started, LONGEST_COUNTED_MS);
    const loads = look();
    const used = loads.reduce((sum, load) => sum + load.used, 0);
    const ran = Math.min(used, passed);
    const slept = loads.some(({ isBusy }) => isBusy) ? 0 : passed - ran;
    this.clock += slept + ran;
    // A program that polls may never sleep.
    this.length += slept + (this.isPolling ? ran : 0);
  }
}
