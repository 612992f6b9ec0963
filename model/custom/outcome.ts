import type { View } from '../../src/engine/system.js';
import { displayKey, type ObjectKey } from '../kubernetes/object.js';
import { cells, readCell, writeCell } from '../runtime/cell.js';
import type { Reconcile, WorkResult, World } from '../runtime/definition.js';
import { note } from '../runtime/facts.js';
import { describeValue, isCalling } from './pure-machine.js';

/** How the latest reconcile of a key failed. */
type Failure = { readonly text: string; readonly terminal?: boolean };

export const OUTCOME_FAMILIES = {
  'failed-reconcile': cells({ lifetime: 'memory' }),
  // The latest call that failed in the reconcile that is running.
  'failed-call': cells({ lifetime: 'memory' }),
};

/** The fact that a machine with timers ended well. Such a machine may be running whenever the cluster is judged. */
export const RECONCILED = 'reconciled';

export const workerOf = ({ process, controller, key }: Reconcile): string =>
  `${process.name} ${controller?.name} ${key}`;

export function recordFailedCall(reconcile: Reconcile, message: string): void {
  writeCell(reconcile.tx, `failed-call ${workerOf(reconcile)}`, message);
}

/** To answer a failed call with `requeue` is to back off, so it counts as returning the error. */
export function recordResult(reconcile: Reconcile, result: WorkResult, takesTime: boolean): void {
  const { tx, key, process } = reconcile;
  const worker = workerOf(reconcile);
  const backsOff = result.requeue && !result.after;
  const error = result.error ?? (backsOff ? readCell<string>(tx, `failed-call ${worker}`) : undefined);
  writeCell(tx, `failed-call ${worker}`, undefined);
  if (error === undefined) {
    writeCell(tx, `failed-reconcile ${worker}`, undefined);
    if (takesTime) tx.note({ kind: RECONCILED, object: key });
    return;
  }
  const how = result.terminal ? 'with a terminal error' : 'each time';
  const text = `${process.name} fails to reconcile ${displayKey(key)} ${how}: ${error.replace(/\.$/, '')}.`;
  writeCell(tx, `failed-reconcile ${worker}`, { text, terminal: result.terminal } satisfies Failure);
  // A finding's explanation quotes an error that is returned again and again, but would miss these two.
  if (result.terminal || result.error === undefined) note(reconcile.tx, { kind: 'cause', object: reconcile.key, text });
}

/** The controllers that users wrote. `prefix` and a key name one's worker, or one of its cells. */
export function usersControllers({ models }: World) {
  return models
    .flatMap(({ isUsers, processes = [] }) => (isUsers ? processes : []))
    .flatMap(({ name: process, controllers }) =>
      controllers.map(({ name, kind }) => ({ process, kind, prefix: `${process} ${name} ` })),
    );
}

export type UsersController = ReturnType<typeof usersControllers>[number];

/** The keys whose reconcile is running, or failed last time. Their objects may be gone. */
export function unfinishedKeys(view: View, { prefix }: UsersController): ObjectKey[] {
  return ['worker', 'failed-reconcile'].flatMap((family) =>
    view.list(`${family} ${prefix}`).map((at) => at.slice(`${family} ${prefix}`.length)),
  );
}

/** Why the controller is not done with the key, worded for the case that this lasts. Undefined if it is done. */
export function whyUnfinished(view: View, { process, prefix }: UsersController, key: ObjectKey): Failure | undefined {
  const failure = readCell<Failure>(view, `failed-reconcile ${prefix}${key}`);
  const worker = `worker ${prefix}${key}`;
  // A machine that is in the middle of a call is still making progress.
  if (failure || !view.isAwake(worker) || isCalling(view.peek(worker))) return failure;
  const state = describeValue(view.peek(worker).value);
  const call = readCell<string>(view, `failed-call ${prefix}${key}`);
  const where = `${state ? `: its machine is in '${state}'` : ''}${call ? `, after a call that failed: ${call}` : ''}`;
  return { text: `${process} never finishes reconciling ${displayKey(key)}${where}.` };
}
