import { INTENT } from '../../../model/kubernetes/cluster/projections.js';
import { objectAddress } from '../../../model/kubernetes/cluster/stored-object.js';
import { CRD_KIND, type ObjectKey, parseKey } from '../../../model/kubernetes/object.js';
import type { World } from '../../../model/runtime/definition.js';
import { isFact } from '../../../model/runtime/facts.js';
import { keyReconciledAt } from '../../../model/runtime/worker.js';
import type { ComponentSlot, Slots } from '../../engine/state/slots.js';
import type { Attempt, Offer } from '../../engine/step/moves.js';

/** An object, and all whose reconciles can make a difference to its own. Sorted. */
export type Slice = readonly ObjectKey[];

const OBJECT = objectAddress('');
/** Stands for the timeline and the cluster's own controllers, which are in every slice. */
const EVERYONE = '';

function add<Value>(map: Map<string, Set<Value>>, key: string, value: Value): void {
  map.set(key, (map.get(key) ?? new Set()).add(value));
}

/**
 * Who depends on whom, as learnt from the steps tried so far. A slice whose search teaches nothing that widens it
 * is closed: the first step to reach outside would have been tried in it.
 */
export class Slices {
  /** Once a deletion takes other objects with it, nothing is independent. */
  isEntangled = false;
  private readonly objects = new Set<ObjectKey>();
  /** Objects whose status, or whose place in an informer, the key's reconciles read. */
  private readonly awaited = new Map<ObjectKey, Set<ObjectKey>>();
  private readonly consulted = new Map<ObjectKey, Set<string>>();
  private readonly writers = new Map<string, Set<ObjectKey>>();
  private readonly learnt = new WeakSet<Attempt>();

  constructor(
    private readonly world: World,
    private readonly slots: Slots,
  ) {
    for (const { action } of world.scenario.timeline) {
      if (action.type !== 'waitFor') continue;
      if ('object' in action.expectation) this.await(EVERYONE, action.expectation.object);
      else this.isEntangled = true;
    }
  }

  learn(attempts: Iterable<Attempt>): void {
    for (const attempt of attempts) {
      if (this.learnt.has(attempt)) continue;
      this.learnt.add(attempt);
      this.learnFrom(attempt);
    }
  }

  /** The slices that lie within no other, of these objects or else of all. */
  widest(keys: Iterable<ObjectKey> = this.objects): Slice[] {
    const slices = [...keys].sort().map((key) => ({ key, members: this.sliceOf(key) }));
    const kept: Set<ObjectKey>[] = [];
    for (const { key, members } of slices.sort((a, b) => b.members.size - a.members.size)) {
      if (!kept.some((other) => other.has(key))) kept.push(members);
    }
    return kept.map((members) => [...members].sort());
  }

  /** Grows when a reconcile is first seen to change something that another could read. */
  get writerCount(): number {
    return [...this.writers.values()].reduce((sum, { size }) => sum + size, 0);
  }

  get all(): ObjectKey[] {
    return [...this.objects].sort();
  }

  sliceOf(start: ObjectKey): Set<ObjectKey> {
    const members = new Set([start, EVERYONE]);
    for (const key of members) {
      for (const other of this.awaited.get(key) ?? []) if (this.objects.has(other)) members.add(other);
      for (const address of [OBJECT + key, ...(this.consulted.get(key) ?? [])]) {
        for (const writer of this.writers.get(address) ?? []) members.add(writer);
      }
    }
    members.delete(EVERYONE);
    return members;
  }

  private await(by: ObjectKey, object: ObjectKey): void {
    add(this.awaited, by, object);
    add(this.consulted, by, OBJECT + object);
  }

  private isReconciled(key: ObjectKey): boolean {
    return this.world.reconciledKinds.includes(parseKey(key).groupKind);
  }

  /** The object whose reconcile the step belongs to. */
  reconciledIn(offer: Offer): ObjectKey {
    const actor = offer.actor < 0 ? undefined : this.slots.at(offer.actor);
    const address = actor?.kind === 'timer' ? actor.owner.address : actor?.kind === 'component' ? actor.address : '';
    const key = keyReconciledAt(address);
    return key && this.isReconciled(key) ? key : EVERYONE;
  }

  /** How many objects of the slice wait for this one. */
  dependentsOf(key: ObjectKey, slice: Slice): number {
    return slice.filter((other) => other !== key && this.awaited.get(other)?.has(key)).length;
  }

  private learnFrom({ offer, reads, moves }: Attempt): void {
    const by = this.reconciledIn(offer);
    for (const slot of by === EVERYONE ? [] : reads) {
      const component = this.componentAt(slot);
      if (component && (component.component.shared || component.address.startsWith(OBJECT)))
        add(this.consulted, by, component.address);
    }
    for (const move of moves) {
      for (const slot of by === EVERYONE ? [] : move.touched) {
        const component = this.componentAt(slot);
        if (component && (component.component.shared || component.projections.get(INTENT)?.index === slot)) {
          add(this.writers, component.address, by);
        }
      }
      for (const fact of move.facts) {
        if (isFact(fact, 'read') && !fact.managed && by !== EVERYONE) this.await(by, fact.object);
        if (!isFact(fact, 'write')) continue;
        const { object, before, after } = fact;
        if (this.isReconciled(object)) this.objects.add(object);
        if (fact.subresource === 'status' && by !== EVERYONE && by !== object) add(this.writers, OBJECT + object, by);
        const isContainer = ['Namespace', CRD_KIND].includes(parseKey(object).groupKind);
        const isDeleted = !after || after.metadata.deletionTimestamp !== undefined;
        this.isEntangled ||=
          (isContainer && isDeleted) || (isDeleted && !fact.by && fact.actor !== 'user' && before !== null);
      }
    }
  }

  private componentAt(index: number): ComponentSlot | undefined {
    const slot = index < 0 ? this.slots.ownerOf(index) : this.slots.at(index);
    return slot?.kind === 'component' ? slot : undefined;
  }
}
