import { createRequire } from 'node:module';
import { MessageChannel, receiveMessageOnPort, setEnvironmentData } from 'node:worker_threads';
import { optimiseOnlyHotCode } from './optimiser.js';
import type { Answer, ReadTask, Task } from './pool-worker.js';
import { readInput } from './read-input.js';
import type { Input, Job, JobEvent, Outcome, Overrides, Subject } from './run-subject.js';

export interface Pool {
  /** How many jobs may run at once. */
  readonly size: number;
  /** Whether this thread stays free to hear a signal while a job runs. */
  readonly interruptible: boolean;
  /** If it is interruptible, rejects once `signal` aborts, even in the middle of a search. */
  run(job: Job, emit: (event: JobEvent) => void, signal: AbortSignal): Promise<Outcome>;
  /** Reads where jobs run, so that a huge input or a module's own code can't hang or crash this thread. */
  read(input: Input, overrides: Overrides, signal: AbortSignal): Promise<Subject>;
}

/**
 * Starts one worker at once, which can load the models while the caller looks for its input. 0 uses no threads.
 * The workers last until the process exits.
 */
export function openPool(workers: number, needsModels: boolean): Pool {
  setEnvironmentData('needsModels', needsModels);
  // A worker thread cannot load TypeScript, so the unbundled source runs its jobs itself.
  if (workers > 0 && !import.meta.url.endsWith('.ts')) return threads(workers);
  const run: Pool['run'] = async (job, emit) => {
    const { runJob } = await import('./run-job.js');
    if (job.subject.kind === 'scenario') await import('../analysis/analyse.js');
    optimiseOnlyHotCode(job.subject.kind === 'system' ? 'loops' : 'spread');
    return runJob(job, emit);
  };
  return { size: 1, interruptible: false, run, read: readInput };
}

function threads(size: number): Pool {
  // A run without threads does not pay for loading it.
  const { Piscina }: typeof import('piscina') = createRequire(import.meta.url)('piscina');
  const filename = new URL('./pool-worker.js', import.meta.url).href;
  const pool = new Piscina({ filename, minThreads: 1, maxThreads: size, idleTimeout: 60_000, recordTiming: false });
  // An idle worker's failure shows again in the next job, where it is handled.
  pool.on('error', () => {});
  const run = async (task: Omit<Task, 'port'>, emit: (event: JobEvent) => void, signal: AbortSignal) => {
    const { port1: events, port2: port } = new MessageChannel();
    events.on('message', emit);
    try {
      return unwrap<Outcome>(await pool.run({ ...task, port }, { transferList: [port], signal }));
    } finally {
      for (let last = receiveMessageOnPort(events); last; last = receiveMessageOnPort(events)) emit(last.message);
      events.close();
    }
  };
  return {
    size,
    interruptible: true,
    async run(job, emit, signal) {
      const { cell, stuck, end } = watchStretches();
      let decided = false;
      const emitOnce = (event: JobEvent): void => {
        if (!decided || event.type === 'progress') emit(event);
        decided ||= event.type === 'verdict';
      };
      try {
        return await run({ job, cell }, emitOnce, AbortSignal.any([signal, stuck]));
      } catch (error) {
        if (signal.aborted || !stuck.aborted) throw error;
      } finally {
        end();
      }
      // Without a cell, the worker times users' code itself. It then names the code that loops, or finishes if that was only slow.
      return run({ job }, emitOnce, signal);
    },
    read: async (input, overrides, signal) =>
      unwrap<Subject>(await pool.run({ input, overrides } satisfies ReadTask, { name: 'read', signal })),
  };
}

function unwrap<Value>(answer: Answer<Value>): Value {
  if ('failure' in answer) throw Object.assign(new Error(), answer.failure);
  return answer.value;
}

const LOOK_EVERY_MS = 1000;

/** Watches for an endless loop. `stuck` aborts once the worker's `cell` shows the same call of users' code twice. */
function watchStretches(): { cell: Int32Array; stuck: AbortSignal; end(): void } {
  const cell = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  const controller = new AbortController();
  let last = 0;
  const timer = setInterval(() => {
    const stretch = Atomics.load(cell, 0);
    if (stretch !== 0 && stretch === last) controller.abort();
    last = stretch;
  }, LOOK_EVERY_MS);
  return { cell, stuck: controller.signal, end: () => clearInterval(timer) };
}
