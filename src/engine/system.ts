import type { AnyStateMachine, StateValue } from 'xstate';
import type { Json, JsonObject } from './json.js';

export type Address = string;
export type Message = { readonly type: string } & JsonObject;
/** Something that happened in a step: a log line, a write, a credential used. Facts are not state. */
export type Fact = { readonly kind: string } & JsonObject;

export interface Local<Context = JsonObject> {
  readonly value: StateValue;
  readonly context: Context;
}

/** How many of some components pass a test. The same object must stand for the same question. */
export interface Tally {
  readonly addresses: readonly Address[];
  test(local: Local): boolean;
}

export interface View {
  peek<Context = JsonObject>(at: Address): Local<Context>;
  /** Whether the component has left its initial state, or was started and has not finished. */
  isAwake(at: Address): boolean;
  /** The awake components whose address starts so, in order. The prefix must not end within a word. */
  list(prefix: string): Address[];
  /** Where a view has it, asking this keeps a property's memo on the count, not on each component. */
  count?(tally: Tally): number;
}

/**
 * `tail` adds items. `head` takes items that are there, with the same result before an addition as after it. `arrivals` looks at what is there, and must have each outcome
 * still when more has arrived, so that an arrival can always be moved before it.
 */
export type ChannelEnd = 'head' | 'tail' | 'arrivals';

/** One atomic step in the making. What uses it must be pure: the engine memoises on what was read. */
export interface Transaction extends View {
  /** Runs the machine, and all that it sends in turn, to completion. Returns what it replied. */
  send<Reply = undefined>(at: Address, message: Message): Reply;
  /** Whether the machine would do anything with the message. */
  accepts(at: Address, message: Message): boolean;
  /** Starts the machine afresh, with this input or else its component's. */
  start(at: Address, input?: Json): void;
  /** Drops the machine's state, calls and timers. */
  reset(at: Address): void;
  /** Whether the timer is due in this instant and has yet to fire. */
  isDue(at: Address, timer: string): boolean;
  note(fact: Fact): void;
  /**
   * Promises that what `run` does depends on only this projection of the components that have it, unless it changes them.
   * The step is then memoised on the projection, and independent of steps that leave the projection alone.
   */
  through<Value>(projection: string, run: () => Value): Value;
  /** Promises that `run` uses channels only at this end, so that the search need not order it with uses of the other. */
  atEnd<Value>(end: ChannelEnd, run: () => Value): Value;
  /** Marks what `run` reads as having no bearing on the rest of the step, as what a monitor reads has none. */
  aside<Value>(run: () => Value): Value;
  /** The search tries every option; the default order takes the first. */
  choose<Option extends string>(options: readonly Option[]): Option;
  /**
   * Ask before a choice of optional outcomes, and skip it on false. Most runs want none, and the step then does not
   * depend on what only they would read.
   */
  wantsOptional(): boolean;
  /** This outcome may happen but need not, as with a fault. */
  markOptional(): void;
  /** The step, or this choice in it, is not enabled. Nothing that it did is kept. */
  refuse(): never;
}

export interface Step {
  /** Stable between runs, and unique within the component. */
  readonly label: string;
  /**
   * A `fair` step happens before time passes, an `optional` one at any moment or never,
   * and a `last` one only when no fair step is enabled.
   */
  readonly role: 'fair' | 'optional' | 'last';
  /** The default order takes the lowest first. Calls have `CALL_PRIORITY`, timers `TIMER_PRIORITY`. */
  readonly priority?: number;
  /** It only hands on what an earlier step did, as a cache update does. */
  readonly isDelivery?: boolean;
  /** The component that it starts. It is never on offer while that one is awake. */
  readonly starts?: Address;
  /** For an optional step such as a crash: whether it wipes out the state of this component. */
  readonly wipes?: (at: Address) => boolean;
  run(tx: Transaction): void;
}

export const CALL_PRIORITY = 20;
export const TIMER_PRIORITY = 40;

export interface Component {
  readonly machine: AnyStateMachine;
  readonly input?: Json;
  /** Stands for the address in the labels of steps. */
  readonly label?: string;
  /** The steps that the component can take of its own accord, besides its calls and timers. */
  offers?(local: Local): readonly Step[];
  /** What its procedures get as their second argument. The transaction itself by default. */
  scope?(tx: Transaction): unknown;
  /** Delivers what the machine emits. */
  route?(event: Message, tx: Transaction): void;
  /** Takes the machine's output once it is done. The component is then reset. */
  finish?(output: Json, tx: Transaction): void;
  /** Parts of its state that a step can depend on alone. */
  readonly projections?: Readonly<Record<string, (local: Local) => Json>>;
  /** It holds items first in, first out. What its fair step does is the same whatever else arrives before that is taken. */
  readonly isChannel?: boolean;
  readonly timerPriority?: number;
  /** Each firing of its timers is an event, even one that changes nothing. So they are never idle. */
  readonly isEventful?: boolean;
  /** Whether its timers keep their phase while idle. Otherwise an idle firing may come late, so that they drift. */
  isPunctual?(view: View): boolean;
  /** Otherwise independent parts of the system affect each other through it, so slices must keep them together. */
  readonly shared?: boolean;
}

export interface Judgement {
  readonly subject: string;
  /** `busy` is neither, but a subject that stays busy for ever counts as bad. */
  readonly status: 'ok' | 'bad' | 'busy';
  /** For the explanation. */
  readonly detail?: Json;
}

export interface Property {
  readonly name: string;
  /**
   * `always`: no judgement is ever bad. `eventually-always`: none is bad in a loop that can last for ever.
   * `sometimes`: some run gets a judgement at all.
   */
  readonly mode: 'always' | 'eventually-always' | 'sometimes';
  /** Judges each settled state or, with `everyStep`, each state. */
  judge?(view: View): readonly Judgement[];
  readonly everyStep?: boolean;
  judgeFact?(fact: Fact): readonly Judgement[];
  /** Judges steps that repeat without pause, by the components that take them. */
  judgeLivelock?(actors: readonly Address[]): readonly Judgement[];
}

/**
 * Looks at the state at the end of each step, and may then change components of its own, or note what counts in a loop.
 * To look twice must be the same as to look once.
 */
export type Monitor = (view: View, tx: Transaction) => void;

/** Components are lazy: each is in its initial state, and costs nothing, until a step reaches it. */
export interface System {
  component(at: Address): Component;
  readonly properties: readonly Property[];
  /**
   * The component that only counts how many optional steps are left. Every order of a run's steps spends the same, so
   * they don't depend on each other through it.
   */
  readonly allowance?: { readonly at: Address; isSpent(local: Local): boolean };
  /**
   * Comes before a boot, and makes the system refuse late deliveries that can't happen. Without it the system is cheaper
   * to search, and has all the same runs, by the same labels.
   */
  readonly narrow?: Boot;
  /** Lets monitors follow the facts, within the step that notes them. */
  onFact?(fact: Fact, tx: Transaction): void;
  readonly monitors?: readonly Monitor[];
}

/** Sets up the first state of a run. */
export type Boot = (tx: Transaction) => void;
