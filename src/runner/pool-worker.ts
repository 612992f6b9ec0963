import { Console } from 'node:console';
import { getEnvironmentData, type MessagePort } from 'node:worker_threads';
import { showStretchesIn } from '../../model/custom/endless-loop.js';
import { optimiseOnlyHotCode } from './optimiser.js';
import { readInput } from './read-input.js';
import { runJob } from './run-job.js';
import type { Input, Job, Outcome, Overrides, Subject } from './run-subject.js';

export interface Task {
  readonly job: Job;
  /** Carries the job's events while this thread is busy. */
  readonly port: MessagePort;
  /** Given if the caller watches for an endless loop in users' code. */
  readonly cell?: Int32Array;
}

export interface ReadTask {
  readonly input: Input;
  readonly overrides: Overrides;
}

/** An error that crosses threads loses its class, so its name goes as data. */
export type Answer<Value> = { readonly value: Value } | { readonly failure: Pick<Error, 'name' | 'message' | 'stack'> };

// What a user's reconciler logs must not end up inside the report.
globalThis.console = new Console(process.stderr);

if (getEnvironmentData('needsModels')) await import('../analysis/analyse.js');

async function answer<Value>(promise: Promise<Value>): Promise<Answer<Value>> {
  try {
    return { value: await promise };
  } catch (error) {
    const { name, message, stack } = error instanceof Error ? error : new Error(String(error));
    return { failure: { name, message, stack } };
  }
}

export default function work({ job, port, cell }: Task): Promise<Answer<Outcome>> {
  showStretchesIn(cell);
  optimiseOnlyHotCode(job.subject.kind === 'system' ? 'loops' : 'spread');
  return answer(runJob(job, (event) => port.postMessage(event)));
}

export function read({ input, overrides }: ReadTask): Promise<Answer<Subject>> {
  showStretchesIn(undefined);
  return answer(readInput(input, overrides));
}
