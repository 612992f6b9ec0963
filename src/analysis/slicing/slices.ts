import { IF_READY, INTENT } from '../../../model/kubernetes/cluster/projections.js';
import { objectAddress } from '../../../model/kubernetes/cluster/stored-object.js';
import { CRD_KIND, type ObjectKey, parseKey } from '../../../model/kubernetes/object.js';
import type { World } from '../../../model/runtime/definition.js';
import { isFact } from '../../../model/runtime/facts.js';
import { ONCE_READY } from '../../../model/runtime/informer.js';
import { keyReconciledAt } from '../../../model/runtime/worker.js';
import type { PropertyReads } from '../../../properties/custom/reads.js';
import type { ComponentSlot, Slots } from '../../engine/state/slots.js';
import type { Attempt, Offer } from '../../engine/step/moves.js';
import { type OwnCode, OwnSlices } from './own-slices.js';

/** An object, and all whose reconciles can make a difference to its own. Sorted. */
export type Slice = readonly ObjectKey[];

const OBJECT = objectAddress('');
/** Stands for the timeline and the cluster's own controllers, which are in every slice. */
const EVERYONE = '';
const ENTANGLED = 'a deletion or a wait ties the objects together';

/**
 * Who depends on whom, as learnt from the steps tried so far. A slice whose search teaches nothing that widens it
 * is closed: the first step to reach outside would have been tried in it.
 */
export class Slices {
  /** Why all objects are searched together, once they must be. */
  tie: string | undefined;
  /** For users' controllers, this has the slices. */
  readonly own: OwnSlices | undefined;
  /** Rises whenever a slice that was asked for has changed. */
  version = 0;
  private readonly objects = new Set<ObjectKey>();
  /** Objects whose status, or whose place in an informer, the key's reconciles read. */
  private readonly awaited = new Map<ObjectKey, Set<ObjectKey>>();
  /** Those of them of which it reads more than their health. */
  private readonly readInFull = new Map<ObjectKey, Set<ObjectKey>>();
  /** Those of them that must be Ready before it does anything, as with `dependsOn`. */
  private readonly dependencies = new Map<ObjectKey, Set<ObjectKey>>();
  private readonly consulted = new Map<ObjectKey, Set<string>>();
  private readonly writers = new Map<string, Set<ObjectKey>>();
  private readonly learnt = new WeakSet<Attempt>();
  private readonly known = new Map<string, { readonly slice: Slice; make(): Slice }>();
  private isStale = false;

  constructor(
    private readonly world: World,
    private readonly slots: Slots,
    private readonly extension: { readonly reads?: PropertyReads; readonly code?: OwnCode } = {},
  ) {
    this.own = extension.code && new OwnSlices(world, slots, extension.code);
    for (const { action } of this.own ? [] : world.scenario.timeline) {
      if (action.type !== 'waitFor') continue;
      if ('object' in action.expectation) this.await(EVERYONE, action.expectation.object);
      else this.tieAll(ENTANGLED);
    }
  }

  tieAll(because: string | undefined): void {
    if (this.tie || !because) return;
    this.tie = because;
    this.version++;
  }

  learn(attempts: Iterable<Attempt>): void {
    const { own, extension } = this;
    const fresh = [...attempts].filter((attempt) => !this.learnt.has(attempt));
    for (const attempt of fresh) {
      this.learnt.add(attempt);
      this.learnObjects(attempt);
      if (!own) this.learnFrom(attempt);
    }
    if (!own && extension.reads) this.learnFromProperties(extension.reads);
    if (own && !this.tie) {
      this.tieAll(own.learn(fresh));
      for (const key of this.tie ? [] : own.keys) this.objects.add(key);
      this.isStale = true;
    }
    for (const [name, { slice, make }] of this.isStale ? this.known : []) {
      const fresh = make();
      if (String(fresh) === String(slice)) continue;
      this.known.set(name, { slice: fresh, make });
      this.version++;
    }
    this.isStale = false;
  }

  /** The slices that lie within no other, of these objects or else of all. */
  widest(keys: Iterable<ObjectKey> = this.objects): Slice[] {
    const slices = [...keys].sort().map((key) => ({ key, slice: this.sliceOf(key) }));
    const kept: Slice[] = [];
    for (const { key, slice } of slices.sort((a, b) => b.slice.length - a.slice.length)) {
      if (!kept.some((other) => other.includes(key))) kept.push(slice);
    }
    return kept;
  }

  /** Grows when a reconcile is first seen to change something that another could read. */
  get writerCount(): number {
    return [...this.writers.values()].reduce((sum, { size }) => sum + size, 0);
  }

  get all(): ObjectKey[] {
    return [...this.objects].sort();
  }

  /** Where no object is reconciled, one empty key stands for what is judged. */
  get everything(): Slice {
    return this.remembered('everything', () => (this.objects.size > 0 ? this.all : [EVERYONE]));
  }

  /** With `isCut`, it leaves out what is in it only because its applier waits for it to be healthy. */
  sliceOf(start: ObjectKey, isCut = false): Slice {
    if (start === EVERYONE) return this.everything;
    return this.remembered(`${isCut} ${start}`, () => {
      if (this.own) return this.own.sliceOf(start);
      const members = new Set([start, EVERYONE]);
      for (const key of members) {
        const isLeftOut = (other: ObjectKey): boolean => isCut && this.onlyWaitsFor(key, other);
        for (const other of this.awaited.get(key) ?? []) {
          if (this.objects.has(other) && !isLeftOut(other)) members.add(other);
        }
        for (const address of [OBJECT + key, ...(this.consulted.get(key) ?? [])]) {
          for (const writer of this.writers.get(address) ?? []) if (!isLeftOut(writer)) members.add(writer);
        }
      }
      members.delete(EVERYONE);
      return [...members].sort();
    });
  }

  private onlyWaitsFor(key: ObjectKey, other: ObjectKey): boolean {
    const applies = this.writers.get(OBJECT + other)?.has(key) ?? false;
    return applies && this.awaited.get(key)?.has(other) === true && !this.readInFull.get(key)?.has(other);
  }

  private remembered(name: string, make: () => Slice): Slice {
    const known = this.known.get(name) ?? { slice: make(), make };
    this.known.set(name, known);
    return known.slice;
  }

  private add<Value>(map: Map<string, Set<Value>>, key: string, value: Value): void {
    const values = map.get(key) ?? new Set();
    this.isStale ||= !values.has(value);
    map.set(key, values.add(value));
  }

  private await(by: ObjectKey, object: ObjectKey, isHealthOnly = false): void {
    this.add(this.awaited, by, object);
    this.add(this.consulted, by, OBJECT + object);
    if (!isHealthOnly) this.add(this.readInFull, by, object);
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

  dependenciesOf(key: ObjectKey): ObjectKey[] {
    return [...(this.dependencies.get(key) ?? [])];
  }

  /** An object is judged with all that its properties read. One that nothing reconciles is judged in every slice. */
  private learnFromProperties({ objects, kinds }: PropertyReads): void {
    const judgeOf = (key: ObjectKey): ObjectKey => (key && this.isReconciled(key) ? key : EVERYONE);
    for (const [by, keys] of objects) for (const key of keys) this.await(judgeOf(by), key);
    const written = [...this.writers.keys()].flatMap((at) => (at.startsWith(OBJECT) ? at.slice(OBJECT.length) : []));
    for (const [by, listed] of kinds) {
      for (const key of [...this.objects, ...written])
        if (listed.has(parseKey(key).groupKind)) this.await(judgeOf(by), key);
    }
  }

  private learnObjects({ moves }: Attempt): void {
    for (const { facts } of moves) {
      for (const fact of facts) {
        if (!isFact(fact, 'write') || this.objects.has(fact.object) || !this.isReconciled(fact.object)) continue;
        this.objects.add(fact.object);
        this.isStale = true;
      }
    }
  }

  private learnFrom({ offer, reads, moves }: Attempt): void {
    const by = this.reconciledIn(offer);
    for (const slot of by === EVERYONE ? [] : reads) {
      const component = this.componentAt(slot);
      if (component && (component.component.shared || component.address.startsWith(OBJECT)))
        this.add(this.consulted, by, component.address);
      if (component && [IF_READY, ONCE_READY].some((name) => component.projections.get(name)?.index === slot))
        this.add(this.dependencies, by, component.address.slice(component.address.lastIndexOf(' ') + 1));
    }
    for (const move of moves) {
      for (const slot of by === EVERYONE ? [] : move.touched) {
        const component = this.componentAt(slot);
        if (component && (component.component.shared || component.projections.get(INTENT)?.index === slot)) {
          this.add(this.writers, component.address, by);
        }
      }
      for (const fact of move.facts) {
        if (isFact(fact, 'read') && !fact.managed && by !== EVERYONE) this.await(by, fact.object, fact.isHealthOnly);
        if (!isFact(fact, 'write')) continue;
        const { object, before, after } = fact;
        if (fact.subresource === 'status' && by !== EVERYONE && by !== object)
          this.add(this.writers, OBJECT + object, by);
        const isContainer = ['Namespace', CRD_KIND].includes(parseKey(object).groupKind);
        const isDeleted = !after || after.metadata.deletionTimestamp !== undefined;
        if (isDeleted && (isContainer || (!fact.by && fact.actor !== 'user' && before !== null)))
          this.tieAll(ENTANGLED);
      }
    }
  }

  private componentAt(index: number): ComponentSlot | undefined {
    const slot = index < 0 ? this.slots.ownerOf(index) : this.slots.at(index);
    return slot?.kind === 'component' ? slot : undefined;
  }
}
