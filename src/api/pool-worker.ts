import { Console } from 'node:console';
import type { MessagePort } from 'node:worker_threads';
import { runJob } from './run-job.js';
import type { Job, Outcome } from './run-subject.js';

export interface Task {
  readonly job: Job;
  /** Carries the job's events while this thread is busy. */
  readonly port: MessagePort;
}

/** An error that crosses threads loses its class, so its name goes as data. */
export type Answer = Outcome | { readonly failure: Pick<Error, 'name' | 'message' | 'stack'> };

// What a user's reconciler logs must not end up inside the report.
globalThis.console = new Console(process.stderr);

export default async function work({ job, port }: Task): Promise<Answer> {
  try {
    return await runJob(job, (event) => port.postMessage(event));
  } catch (error) {
    const { name, message, stack } = error instanceof Error ? error : new Error(String(error));
    return { failure: { name, message, stack } };
  }
}
