import { fork } from 'node:child_process';
import { constants, getPriority, setPriority } from 'node:os';
import type { Tasks } from './process.js';

type Reply = { readonly id: number; readonly value?: never; readonly error?: string };

export class ModelFailure extends Error {}

/** The model runs in a process of its own, at a lower priority, so that it never delays a step or a remote's answer. */
export class Model {
  private readonly child = fork(new URL('process.ts', import.meta.url), { serialization: 'advanced' });
  private readonly waiting = new Map<number, (reply: Reply) => void>();
  private count = 0;

  constructor() {
    if (this.child.pid) setPriority(this.child.pid, Math.min(getPriority() + 3, constants.priority.PRIORITY_LOW));
    this.child.on('message', (reply: Reply) => this.waiting.get(reply.id)?.(reply));
    this.child.on('exit', (code) => {
      throw new Error(`the model's process ended with status ${code}`);
    });
    process.once('exit', () => this.child.kill('SIGKILL'));
  }

  /** @throws ModelFailure */
  ask<Task extends keyof Tasks>(
    task: Task,
    ...args: Parameters<Tasks[Task]>
  ): Promise<Awaited<ReturnType<Tasks[Task]>>> {
    const id = this.count++;
    this.child.send({ id, task, args });
    return new Promise((resolve, reject) => {
      this.waiting.set(id, ({ value, error }) => {
        this.waiting.delete(id);
        if (error === undefined) resolve(value as never);
        else reject(new ModelFailure(error));
      });
    });
  }
}
