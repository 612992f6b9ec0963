import type { Address, Component, Step, Transaction, View } from '../../src/engine/system.js';
import { conditionOf } from '../flux/common/conditions.js';
import { storedObject } from '../kubernetes/cluster/stored-object.js';
import { blameUndecodable } from '../kubernetes/cluster/watch-cache.js';
import type { KubeObject, ObjectKey } from '../kubernetes/object.js';
import { Client } from './client.js';
import type { ControllerDefinition, ProcessDefinition, WorkResult, World } from './definition.js';
import { beginLasting, injected, isFaultActive, isPossible } from './faults.js';
import { readCached } from './informer.js';
import { pause, pauseOf } from './lease.js';
import { losesWorkerToNeighbour } from './neighbours.js';
import { settingsOf } from './settings.js';
import { type Requeue, workQueue } from './work-queue.js';

const START_PRIORITY = 30;

/** One key in one controller. Flux's limit on workers is not modelled, as it only removes orders of events. */
interface Seat {
  readonly name: string;
  readonly world: World;
  readonly process: ProcessDefinition;
  readonly controller: ControllerDefinition;
  readonly key: ObjectKey;
}

function seatOf(name: string, world: World): Seat {
  const [processName, controllerName, ...key] = name.split(' ');
  const process = world.processes.find((candidate) => candidate.name === processName) as ProcessDefinition;
  const controller = process.controllers.find((candidate) => candidate.name === controllerName) as ControllerDefinition;
  return { name, world, process, controller, key: key.join(' ') };
}

/** The object that a queue or worker at this address is for. */
export const keyReconciledAt = (at: Address): ObjectKey | undefined => /^(?:queue|worker) \S+ \S+ (.+)/.exec(at)?.[1];

/** The queue that feeds the worker at this address, which may also be the queue's own. */
export function queueOfWorker(at: Address): { key: ObjectKey; address: Address } | undefined {
  const key = keyReconciledAt(at);
  return key ? { key, address: at.replace(/^worker/, 'queue') } : undefined;
}

/** What a report says of the queue at this address. `orMore`: the backoff is at its cap, where the count stops. */
export function queueStanding(view: View, at: Address): { failures: number; orMore?: true; isReconciling?: true } {
  const { value, context } = view.peek<{ failures: number }>(at);
  const backoff = settingsOf(view, at.split(' ')[1] as string)?.backoff;
  return {
    failures: context.failures,
    ...(backoff && context.failures > 0 && backoff.base * 2 ** context.failures >= backoff.cap && { orMore: true }),
    ...(value !== 'idle' && { isReconciling: true }),
  };
}

const clientOf = ({ world, process, key, controller }: Seat, tx: Transaction): Client =>
  new Client(tx, world, process, key, controller);

/** Flux often retries with a delay of its own in place of an error, and then says so only in the status. */
const isFailing = (object: KubeObject | null): boolean =>
  object !== null && conditionOf(object, 'Ready')?.status === 'False';

export function queue(name: string, world: World): Component {
  const seat = seatOf(name, world);
  const start: Step = {
    label: 'reconcile',
    role: 'fair',
    priority: START_PRIORITY,
    starts: `worker ${name}`,
    run: (tx) => begin(seat, tx),
  };
  return {
    machine: workQueue,
    // A key that is added just before its reconcile ends, or just after, is queued all the same.
    isChannel: true,
    offers: ({ value }) => (value === 'queued' ? [start] : []),
    // The time of the next retry decides when a failing object recovers, so the search keeps it exact.
    isPunctual: (view) => view.peek(`queue ${name}`).context.failures !== 0 || isFailing(storedObject(view, seat.key)),
  };
}

export function worker(name: string, world: World): Component {
  const seat = seatOf(name, world);
  const slowDown: Step = {
    label: 'the call is slow',
    role: 'optional',
    run: (tx) => {
      const client = clientOf(seat, tx);
      if (isFaultActive(tx, world, 'slowCall', name) || !injected(client, 'slowCall', ['slow'])) tx.refuse();
      beginLasting(tx, 'slowCall', name);
      client.note({ kind: 'story', ...client.who, level: 'fault', text: 'its next call is slow' });
    },
  };
  const standStill: Step = {
    label: 'the replica is paused',
    role: 'optional',
    run: (tx) => pause({ tx, world }, seat.process),
  };
  const faults = [
    ...(isPossible(world, 'slowCall') ? [slowDown] : []),
    ...(seat.process.lease && isPossible(world, 'pause') ? [standStill] : []),
  ];
  const isHeld = (tx: Transaction): boolean =>
    isFaultActive(tx, world, 'slowCall', name) || pauseOf(tx, seat.process) === 'paused';
  return {
    machine: seat.controller.machine,
    offers: () => faults,
    scope: (tx) => (isHeld(tx) ? tx.refuse() : clientOf(seat, tx)),
    route: (event, tx) => {
      const client = clientOf(seat, tx);
      if (event.type === 'cause') client.cause(String(event.text));
      if (event.type === 'log')
        client.log(event.level as 'info' | 'error', String(event.message), event.error as string);
    },
    finish: (result, tx) =>
      finish(seat, tx, seat.controller.result?.(result, clientOf(seat, tx)) ?? ((result ?? {}) as WorkResult)),
  };
}

function begin(seat: Seat, tx: Transaction): void {
  const client = clientOf(seat, tx);
  const { workers, name } = seat.controller;
  if (pauseOf(tx, seat.process)) tx.refuse();
  if (workers && tx.list(`worker ${seat.process.name} ${name} `).length >= workers) tx.refuse();
  if (workers === 1 && losesWorkerToNeighbour(client, `${seat.process.name} ${name}`)) return;
  tx.send(`queue ${seat.name}`, { type: 'get' });
  const cached = (): KubeObject | null => {
    const { object, stale } = readCached(client, seat.process.name, seat.key);
    client.note({ kind: 'read', ...client.who, object: seat.key, stale });
    blameUndecodable(client, seat.process, seat.key);
    return object;
  };
  client.tell('detail', 'starts a reconcile');
  const input = seat.controller.input(seat.key, cached, client.settings);
  if (input === undefined) finish(seat, tx, {});
  else tx.start(`worker ${seat.name}`, input);
}

function finish(seat: Seat, tx: Transaction, result: WorkResult): void {
  const client = clientOf(seat, tx);
  if (result.error !== undefined) client.log('error', 'Reconciler error', result.error);
  const { backoff, priorityQueue: replacesTimer } = client.settings;
  const done = { type: 'done', result, backoff, replacesTimer };
  const requeue = tx.atEnd('head', () => tx.send<Requeue>(`queue ${seat.name}`, done));
  client.note({ kind: 'result', ...client.who, ...requeue, error: result.error });
}
