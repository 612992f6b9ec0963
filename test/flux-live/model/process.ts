import { compare } from './compare.js';
import { plan } from './plan.js';

const TASKS = { plan, compare };
export type Tasks = typeof TASKS;

process.on('message', ({ id, task, args }: { id: number; task: keyof Tasks; args: never[] }) => {
  try {
    process.send?.({ id, value: Reflect.apply(TASKS[task], undefined, args) });
  } catch (error) {
    process.send?.({ id, error: error instanceof Error ? error.stack : String(error) });
  }
});
