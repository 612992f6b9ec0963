import { familyOf } from '../counters.js';
import { LimitReached } from '../errors.js';
import type { Json } from '../json.js';
import type { Address, Component, Judgement, Local, Property, System } from '../system.js';
import { describeGrowth } from './growth.js';
import type { Interner } from './interner.js';
import type { LocalState, MachineTable, MachineTables, Reaction } from './machine-table.js';

export interface ComponentSlot {
  readonly kind: 'component';
  readonly index: number;
  readonly address: Address;
  readonly label: string;
  readonly component: Component;
  readonly table: MachineTable;
  readonly projections: ReadonlyMap<string, Projection>;
  readonly timers: Map<string, TimerSlot>;
  initial?: Reaction;
  /** Every local state that it has been in. */
  readonly seen: Set<LocalState>;
}

export interface TimerSlot {
  readonly kind: 'timer';
  readonly index: number;
  readonly owner: ComponentSlot;
  readonly id: string;
  readonly label: string;
}

/** A judgement of a fact. Where a loop could repeat it, its slot remembers it until the instant ends. */
export interface Mark {
  readonly kind: 'mark';
  readonly index: number;
  readonly property: Property;
  readonly subject: string;
  readonly status: Judgement['status'];
}

/** The components known so far whose address has a prefix. */
interface Listing {
  readonly index: number;
  readonly prefix: string;
  readonly members: ComponentSlot[];
  scanned: number;
}

export interface Projection {
  readonly index: number;
  readonly owner: ComponentSlot;
  /** Absent where it is only whether the component is awake. */
  readonly project?: (local: Local) => Json;
  readonly values: Map<number, number>;
}

/** Something that a step can read which is no part of a state. Its index is negative. */
type Derived = Listing | Projection;

export type Slot = ComponentSlot | TimerSlot | Mark;

/** The projection that every component has. */
export const AWAKE = '';

/** Numbers the components, timers and marks of a system as steps come to reach them. */
export class Slots {
  readonly interner: Interner;
  readonly plain: boolean;
  readonly all: Slot[] = [];
  /** The slots of channels, and of their timers. */
  readonly channels = new Set<number>();
  /** How many pairs there are of a counter family and a component that has held it. */
  holdings = 0;
  private readonly components = new Map<Address, ComponentSlot>();
  private readonly marks = new Map<string, Mark>();
  private readonly locals: readonly LocalState[];
  private readonly derived: Derived[] = [];
  private readonly listings = new Map<string, Listing>();
  private readonly holders = new Map<number, Set<ComponentSlot>>();
  private counting: ComponentSlot | undefined;

  constructor(
    readonly system: System,
    readonly tables: MachineTables,
    private readonly maxLocalStates: number,
  ) {
    this.interner = tables.interner;
    this.plain = tables.plain;
    this.locals = tables.locals;
  }

  /** The slot that counts the optional steps that are left. */
  get allowance(): ComponentSlot | undefined {
    this.counting ??= this.system.allowance && this.component(this.system.allowance.at);
    return this.counting;
  }

  at(index: number): Slot {
    return this.all[index] as Slot;
  }

  component(address: Address): ComponentSlot {
    return this.components.get(address) ?? this.addComponent(address);
  }

  timer(owner: ComponentSlot, id: string): TimerSlot {
    let timer = owner.timers.get(id);
    if (!timer) {
      const label = `${owner.label}: ${id.replace(/^xstate\./, '')}`;
      timer = { kind: 'timer', index: this.all.length, owner, id, label };
      if (owner.component.isChannel) this.channels.add(timer.index);
      this.all.push(timer);
      owner.timers.set(id, timer);
    }
    return timer;
  }

  listing(prefix: string): Listing {
    const listing = this.listings.get(prefix) ?? this.derive((index) => ({ index, prefix, members: [], scanned: 0 }));
    this.listings.set(prefix, listing);
    return this.refresh(listing);
  }

  /** The component whose projection this is. */
  ownerOf(index: number): ComponentSlot | undefined {
    const derived = this.derived[-1 - index];
    return derived && 'owner' in derived ? derived.owner : undefined;
  }

  /** The prefix that is listed, if this is a listing. */
  prefixOf(index: number): string | undefined {
    const derived = this.derived[-1 - index];
    return derived && 'prefix' in derived ? derived.prefix : undefined;
  }

  /** A listing reads as its size, since a memo made before a component was known must not be used after. */
  readDerived(index: number, read: (slot: number) => number): number {
    const derived = this.derived[-1 - index] as Derived;
    return 'owner' in derived
      ? this.projectionValue(derived, read(derived.owner.index))
      : this.refresh(derived).members.length;
  }

  projectionValue({ owner, project, values }: Projection, value: number): number {
    if (!project) return value === 0 ? 0 : 1;
    let id = values.get(value);
    if (id === undefined) {
      id = this.interner.idOf(project(this.local(owner, value)));
      values.set(value, id);
    }
    return id;
  }

  private derive<Made extends Derived>(make: (index: number) => Made): Made {
    const made = make(-1 - this.derived.length);
    this.derived.push(made);
    return made;
  }

  mark(property: Property, { subject, status }: Judgement): Mark {
    const name = `${property.name}\0${subject}\0${status}`;
    let mark = this.marks.get(name);
    if (!mark) {
      mark = { kind: 'mark', index: this.all.length, property, subject, status };
      this.all.push(mark);
      this.marks.set(name, mark);
    }
    return mark;
  }

  /** The value 0 stands for the initial state, in which a component that was never started has no steps. */
  local(slot: ComponentSlot, value: number): LocalState {
    if (value !== 0) return this.locals[value - 1] as LocalState;
    slot.initial ??= slot.table.start(slot.component.input);
    return slot.initial.next;
  }

  /** The counters that a slot's value holds. */
  counters(value: number): readonly number[] {
    return value === 0 ? [] : (this.locals[value - 1] as LocalState).counters;
  }

  /** The value that stands for a local state. */
  valueOf(slot: ComponentSlot, local: LocalState): number {
    if (!slot.seen.has(local)) {
      if (slot.seen.size >= this.maxLocalStates) {
        throw new LimitReached('growth', `a component seems to grow without bound: ${describeGrowth(slot)}`);
      }
      slot.seen.add(local);
      for (const counter of local.counters) {
        const family = familyOf(counter);
        const holders = this.holders.get(family) ?? new Set();
        if (!holders.has(slot)) this.holdings++;
        this.holders.set(family, holders.add(slot));
      }
    }
    return !slot.component.finish && local === this.local(slot, 0) && isPassive(slot, local) ? 0 : local.id;
  }

  /** Every component that has ever held a counter of the family. */
  holdersOf(family: number): ReadonlySet<ComponentSlot> {
    return this.holders.get(family) ?? new Set();
  }

  families(): Iterable<number> {
    return this.holders.keys();
  }

  private refresh(listing: Listing): Listing {
    for (; listing.scanned < this.all.length; listing.scanned++) {
      const slot = this.at(listing.scanned);
      if (slot.kind === 'component' && slot.address.startsWith(listing.prefix)) listing.members.push(slot);
    }
    return listing;
  }

  private addComponent(address: Address): ComponentSlot {
    const component = this.system.component(address);
    const projections = new Map<string, Projection>();
    const owner: ComponentSlot = {
      kind: 'component',
      index: this.all.length,
      address,
      label: component.label ?? address,
      component,
      table: this.tables.of(component.machine),
      projections,
      timers: new Map(),
      initial: undefined,
      seen: new Set(),
    };
    for (const [name, project] of [...Object.entries(component.projections ?? {}), [AWAKE, undefined] as const]) {
      projections.set(
        name,
        this.derive((index) => ({ index, owner, project, values: new Map() })),
      );
    }
    if (component.isChannel) this.channels.add(owner.index);
    this.all.push(owner);
    this.components.set(address, owner);
    return owner;
  }
}

function isPassive({ component, initial }: ComponentSlot, local: LocalState): boolean {
  const quiet = initial?.effects.length === 0 && local.identity.calls.length === 0;
  return quiet && (component.offers?.(local).length ?? 0) === 0;
}
