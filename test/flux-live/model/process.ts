import { checkRepository } from '../repositories/in-model.js';
import { compare } from './compare.js';
import { plan } from './plan.js';

const TASKS = { plan, compare, checkRepository };
export type Tasks = typeof TASKS;

process.on('message', async ({ id, task, args }: { id: number; task: keyof Tasks; args: never[] }) => {
  try {
    process.send?.({ id, value: await Reflect.apply(TASKS[task], undefined, args) });
  } catch (error) {
    process.send?.({ id, error: error instanceof Error ? error.stack : String(error) });
  }
});
