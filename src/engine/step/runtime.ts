import { counterOf, familyOf } from '../counters.js';
import { CallFailure, procedureOf } from '../effects.js';
import { ModelMistake } from '../errors.js';
import type { Json } from '../json.js';
import { MachineTables, type PendingCall } from '../state/machine-table.js';
import { Ranks } from '../state/ranks.js';
import { type ComponentSlot, Slots, type TimerSlot } from '../state/slots.js';
import { MAYBE, timerState } from '../state/timer-states.js';
import { CALL_PRIORITY, type Message, type Step, type System, TIMER_PRIORITY, type Transaction } from '../system.js';
import type { Offer } from './moves.js';

export interface RuntimeOptions {
  /** `ranks` renumbers counters after each step, as a search needs. `real` lets them grow. */
  readonly counters: 'ranks' | 'real';
  /** Ask XState's own `transition()` at every step, and memoise no step. */
  readonly plain?: boolean;
}

const MAX_LOCAL_STATES = 20_000;
const NO_OFFERS: readonly Offer[] = [];

/** All that is learnt about a system's machines. Any number of runs and searches can share one. */
export class Runtime {
  readonly slots: Slots;
  readonly ranks: Ranks;
  private readonly shapes = new Map<Json, number>();
  private readonly offerCache: Map<number, readonly Offer[]>[] = [];

  constructor(
    readonly system: System,
    readonly options: RuntimeOptions,
    tables = new MachineTables(options.plain ?? false),
  ) {
    this.slots = new Slots(system, tables, options.counters === 'ranks' ? MAX_LOCAL_STATES : Infinity);
    this.ranks = new Ranks(this.slots);
  }

  /** The steps that a slot offers while it has this value. */
  offers(index: number, value: number): readonly Offer[] {
    if (value === 0) return NO_OFFERS;
    this.offerCache[index] ??= new Map();
    const cache = this.offerCache[index];
    let offers = cache.get(value);
    if (!offers) {
      const slot = this.slots.at(index);
      if (slot.kind === 'component') offers = this.componentOffers(slot, value);
      else offers = slot.kind === 'timer' ? timerOffers(slot, value) : NO_OFFERS;
      cache.set(value, offers);
    }
    return offers;
  }

  /**
   * Equal for offers that differ only in the ranks of their counters, which any step may renumber. A channel's
   * offers are equal whatever it holds.
   */
  shapeOf(offer: Offer): number {
    if (offer.shape === undefined) {
      const { interner } = this.slots;
      const { actor, label, role } = offer;
      const local = this.slots.channels.has(actor) ? undefined : offer.local;
      const blank = new Map(local?.counters.map((counter) => [counter, counterOf(familyOf(counter), 0)]));
      const shape = interner.intern([actor, label, role, local ? interner.renumber(local.identity, blank) : null]);
      offer.shape = this.shapes.get(shape) ?? this.shapes.size;
      this.shapes.set(shape, offer.shape);
    }
    return offer.shape;
  }

  private componentOffers(slot: ComponentSlot, value: number): readonly Offer[] {
    const local = this.slots.local(slot, value);
    const steps = [
      ...local.identity.calls.map((call) => callStep(slot, call)),
      ...(slot.component.offers?.(local) ?? []),
    ];
    return steps.map((step) => ({
      actor: slot.index,
      label: `${slot.label}: ${step.label}`,
      role: step.role,
      priority: step.priority ?? CALL_PRIORITY,
      isDelivery: step.isDelivery,
      wipes: step.wipes,
      run: (tx) => step.run(tx),
      starts: step.starts === undefined ? undefined : this.slots.component(step.starts).index,
      local,
      memo: undefined,
      fullMemo: undefined,
      shape: undefined,
    }));
  }
}

function timerOffers(timer: TimerSlot, value: number): readonly Offer[] {
  if (value !== MAYBE && timerState(value).phase !== 'due') return NO_OFFERS;
  const priority = timer.owner.component.timerPriority ?? TIMER_PRIORITY;
  const role = value === MAYBE ? 'optional' : 'fair';
  return [{ actor: timer.index, label: timer.label, role, priority, run: (tx) => tx.fire(timer) }];
}

function callStep({ address, component }: ComponentSlot, call: PendingCall): Step {
  const perform = procedureOf(component.machine.implementations.actors[call.src] as object | undefined);
  if (!perform) {
    throw new ModelMistake(`${address}: it invokes '${call.src}', which can't be explored: use a timer or a message`);
  }
  const run = (tx: Transaction): void => {
    const actorId = call.id;
    let result: Message;
    try {
      const output = perform(call.input, component.scope ? component.scope(tx) : tx) as Json | undefined;
      result = { actorId, output, type: `xstate.done.actor.${actorId}` };
    } catch (failure) {
      if (!(failure instanceof CallFailure)) throw failure;
      result = { actorId, error: failure.error, type: `xstate.error.actor.${actorId}` };
    }
    // The call itself may have stopped its caller.
    if (tx.isAwake(address)) tx.send(address, result);
  };
  return { label: call.src, role: 'fair', run };
}
