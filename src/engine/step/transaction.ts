import { ModelMistake } from '../errors.js';
import type { Json, JsonObject } from '../json.js';
import type { Effect, LocalState, Reaction } from '../state/machine-table.js';
import { AWAKE, type ComponentSlot, type Projection, type Slots, type TimerSlot } from '../state/slots.js';
import { afterArming, afterCancelling, afterFiring, timerState } from '../state/timer-states.js';
import type { Address, ChannelEnd, Fact, Local, Message, Transaction } from '../system.js';

export const REFUSED = Symbol('refused');
/** The ways to use a channel, as bits. */
export const USES = { whole: 1, head: 2, tail: 4, arrivals: 8 } as const;
const MAX_DELIVERIES = 1_000_000;
const MAX_NESTING = 200;

/** Runs one step, along one sequence of choices, on top of a state that it leaves alone. */
export class RunningTransaction implements Transaction {
  readonly writes = new Map<number, number>();
  readonly facts: Fact[] = [];
  readonly stops: number[] = [];
  readonly choices: { readonly taken: number; readonly options: readonly string[] }[] = [];
  optional = false;
  /** It would have offered optional outcomes, had they been wanted. */
  hasSkipped = false;
  isAside = false;
  private projection: string | undefined;
  private use: number = USES.whole;
  private deliveries = 0;
  private nesting = 0;

  constructor(
    private readonly slots: Slots,
    private readonly read: (slot: number) => number,
    /** Reads without depending on what is read. */
    private readonly glance: (slot: number) => number,
    private readonly plan: readonly number[],
    private readonly isFull: boolean,
    /** Collects how each channel is used. */
    private readonly uses: Map<number, number>,
  ) {}

  peek<Context = JsonObject>(at: Address): Local<Context> {
    return this.current(this.slots.component(at)) as Local as Local<Context>;
  }

  isAwake(at: Address): boolean {
    return this.value(this.slots.component(at).index) !== 0;
  }

  list(prefix: string): Address[] {
    const { index, members } = this.slots.listing(prefix);
    this.read(index);
    const awake: Address[] = [];
    for (const slot of members) {
      if (this.writes.get(slot.index) ?? this.read((slot.projections.get(AWAKE) as Projection).index))
        awake.push(slot.address);
    }
    return awake.sort();
  }

  send<Reply = undefined>(at: Address, message: Message): Reply {
    const slot = this.slots.component(at);
    return this.commit(slot, this.react(slot, message)) as Reply;
  }

  accepts(at: Address, message: Message): boolean {
    const slot = this.slots.component(at);
    const { next, effects } = this.react(slot, message);
    return next !== this.current(slot) || effects.length > 0;
  }

  start(at: Address, input?: Json): void {
    const slot = this.slots.component(at);
    this.reset(at);
    this.commit(slot, started(slot, input));
  }

  reset(at: Address): void {
    const slot = this.slots.component(at);
    if (this.value(slot.index) === 0) return;
    for (const id of Object.keys(this.current(slot).identity.timers)) this.perform(slot, { kind: 'cancel', id });
    this.writes.set(slot.index, 0);
  }

  isDue(at: Address, timer: string): boolean {
    return timerState(this.value(this.slots.timer(this.slots.component(at), timer).index)).phase === 'due';
  }

  note(fact: Fact): void {
    this.facts.push(fact);
    this.slots.system.onFact?.(fact, this);
  }

  choose<Option extends string>(options: readonly Option[]): Option {
    if (options.length === 0) this.refuse();
    if (options.length === 1) return options[0] as Option;
    const taken = this.plan[this.choices.length] ?? 0;
    this.choices.push({ taken, options });
    return options[taken] as Option;
  }

  through<Value>(projection: string, run: () => Value): Value {
    const outer = this.projection;
    this.projection = projection;
    try {
      return run();
    } finally {
      this.projection = outer;
    }
  }

  atEnd<Value>(end: ChannelEnd, run: () => Value): Value {
    const outer = this.use;
    this.use = USES[end];
    try {
      return run();
    } finally {
      this.use = outer;
    }
  }

  aside<Value>(run: () => Value): Value {
    const outer = this.isAside;
    this.isAside = true;
    try {
      return run();
    } finally {
      this.isAside = outer;
    }
  }

  wantsOptional(): boolean {
    this.hasSkipped ||= !this.isFull;
    return this.isFull;
  }

  markOptional(): void {
    this.optional = true;
  }

  refuse(): never {
    throw REFUSED;
  }

  fire(timer: TimerSlot): void {
    this.stops.push(timer.index);
    this.writes.set(timer.index, afterFiring(this.value(timer.index)));
    this.commit(timer.owner, this.react(timer.owner, timer.id));
  }

  private value(slot: number): number {
    this.noteUse(slot);
    return this.writes.get(slot) ?? this.read(slot);
  }

  private noteUse(slot: number): void {
    if (this.slots.channels.has(slot)) this.uses.set(slot, (this.uses.get(slot) ?? 0) | this.use);
  }

  private current(slot: ComponentSlot): LocalState {
    const projection = this.projection === undefined ? undefined : slot.projections.get(this.projection);
    if (!projection || this.writes.has(slot.index)) return this.slots.local(slot, this.value(slot.index));
    this.read(projection.index);
    return this.slots.local(slot, this.glance(slot.index));
  }

  private react(slot: ComponentSlot, stimulus: Message | string): Reaction {
    try {
      return slot.table.react(this.current(slot), stimulus);
    } catch (cause) {
      throw mistakeAt(slot, cause);
    }
  }

  private commit(slot: ComponentSlot, { next, effects }: Reaction): Json | undefined {
    if (++this.deliveries > MAX_DELIVERIES || ++this.nesting > MAX_NESTING) {
      throw new ModelMistake(`${slot.address}: the messages of one step never end`);
    }
    const value = this.slots.valueOf(slot, next);
    if (this.projection === undefined || value !== (this.writes.get(slot.index) ?? this.glance(slot.index))) {
      this.noteUse(slot.index);
      this.writes.set(slot.index, value);
    }
    let reply: Json | undefined;
    // Timers first: what the machine sends may come back to it, and cancel or arm them again.
    for (const effect of effects) if (effect.kind === 'arm' || effect.kind === 'cancel') this.perform(slot, effect);
    for (const effect of effects) {
      if (effect.kind === 'reply') reply = effect.value;
      else if (effect.kind !== 'arm' && effect.kind !== 'cancel') this.perform(slot, effect);
    }
    if (next.identity.status === 'done' && slot.component.finish) {
      this.reset(slot.address);
      slot.component.finish(next.identity.output ?? null, this);
    }
    this.nesting--;
    return reply;
  }

  private perform(slot: ComponentSlot, effect: Effect): void {
    if (effect.kind === 'send') this.send(effect.to, effect.message);
    else if (effect.kind === 'note') this.note(effect.fact);
    else if (effect.kind === 'emit') slot.component.route?.(effect.event, this);
    else if (effect.kind === 'arm' || effect.kind === 'cancel') {
      const { index } = this.slots.timer(slot, effect.id);
      const value = this.value(index);
      const next = effect.kind === 'arm' ? afterArming(value, effect.earliest, effect.latest) : afterCancelling(value);
      this.writes.set(index, next);
      if (effect.kind === 'cancel') this.stops.push(index);
    }
  }
}

function started(slot: ComponentSlot, input: Json | undefined): Reaction {
  try {
    return slot.table.start(input ?? slot.component.input);
  } catch (cause) {
    throw mistakeAt(slot, cause);
  }
}

const mistakeAt = ({ address }: ComponentSlot, cause: unknown): ModelMistake =>
  new ModelMistake(`${address}: ${cause instanceof Error ? cause.message : String(cause)}`, { cause });
