import { storedObject } from '../../../model/kubernetes/cluster/stored-object.js';
import { ownersByManager } from '../../../model/kubernetes/field-owners.js';
import type { ObjectKey } from '../../../model/kubernetes/object.js';
import { queueOfWorker, queueStanding } from '../../../model/runtime/worker.js';
import { formatDuration } from '../../engine/duration.js';
import type { RunInstant } from '../../engine/run/run.js';
import type { Space } from '../../engine/step/space.js';
import type { Address, View } from '../../engine/system.js';
import type { Queue } from '../../report/report.js';

/** `every`: it is idle, and fires with this period until something changes. */
type Deadline = { readonly due: number; readonly every?: number };

/** Follows a run, and says how an object's work queue and field owners stand after the latest instant. */
export class ClusterState {
  private now = 0;
  private view: View;
  /** By the address of the timer's owner. Only queues are asked for, and each has one timer. */
  private readonly deadlines = new Map<Address, Deadline>();
  private readonly queues = new Map<ObjectKey, Address>();
  private readonly seen = new WeakSet<RunInstant['steps']>();

  constructor(private readonly space: Space) {
    this.view = space.view(space.empty.state);
  }

  pass({ steps, idle, timers: [timer], outcome, from }: RunInstant, at: number): void {
    this.now = at;
    this.view = this.space.view((outcome?.settled ?? from).state);
    if (idle && timer) this.deadlines.set(timer.owner.address, { due: at + idle.every, every: idle.every });
    for (const [{ owner }, { phase, earliest }] of outcome?.timers ?? []) {
      const kept = phase === 'sooner' ? this.dueAt(owner.address) : undefined;
      if (phase === 'off') this.deadlines.delete(owner.address);
      else if (kept === undefined || at + earliest < kept) this.deadlines.set(owner.address, { due: at + earliest });
    }
    if (this.seen.has(steps)) return;
    this.seen.add(steps);
    for (const { move } of steps) {
      const slot = this.space.slots.at(move.offer.actor);
      const queue = slot?.kind === 'component' ? queueOfWorker(slot.address) : undefined;
      if (queue) this.queues.set(queue.key, queue.address);
    }
  }

  /** Notes where a lap begins. The result lets so much time pass in laps like it. */
  beginLap(): (skipped: number) => void {
    const before = new Map(this.deadlines);
    return (skipped) => {
      for (const [at, deadline] of this.deadlines)
        if (deadline !== before.get(at)) this.deadlines.set(at, { ...deadline, due: deadline.due + skipped });
    };
  }

  queueOf(key: ObjectKey): Queue | undefined {
    const address = this.queues.get(key);
    if (!address) return undefined;
    const due = this.dueAt(address);
    const next = due === undefined ? undefined : formatDuration(due - this.now);
    return { ...queueStanding(this.view, address), next };
  }

  ownersOf(key: ObjectKey): Record<string, string[]> | undefined {
    const object = storedObject(this.view, key);
    return object ? ownersByManager(object) : undefined;
  }

  private dueAt(address: Address): number | undefined {
    const { due, every } = this.deadlines.get(address) ?? {};
    if (due === undefined || due >= this.now) return due;
    return every ? due + Math.ceil((this.now - due) / every) * every : this.now;
  }
}
