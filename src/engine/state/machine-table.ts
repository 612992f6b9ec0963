import {
  type AnyActorLogic,
  type AnyActorScope,
  type AnyMachineSnapshot,
  type AnyStateMachine,
  createEmptyActor,
  initialTransition,
  type StateValue,
  transition,
} from 'xstate';
import { memoize } from '../collections.js';
import { restartsInStep } from '../counters.js';
import { KEEPS_EARLIER } from '../effects.js';
import { ModelMistake } from '../errors.js';
import type { Json, JsonObject } from '../json.js';
import type { Address, Fact, Local, Message } from '../system.js';
import { Interner } from './interner.js';

export type PendingCall = { readonly id: string; readonly src: string; readonly input: Json };

/** All that distinguishes two local states of one machine. */
type Identity = {
  readonly value: Json;
  readonly context: JsonObject;
  readonly status: string;
  readonly output?: Json;
  readonly history: JsonObject;
  readonly calls: readonly PendingCall[];
  readonly timers: Readonly<Record<string, Message>>;
};

export interface LocalState extends Local {
  /** Unique among all machines, and never 0. */
  readonly id: number;
  readonly table: MachineTable;
  readonly identity: Identity;
  readonly snapshot: AnyMachineSnapshot;
  readonly counters: readonly number[];
  readonly reactions: Map<Message | string, Reaction>;
}

export type Effect =
  | { readonly kind: 'send'; readonly to: Address; readonly message: Message }
  | { readonly kind: 'reply'; readonly value: Json | undefined }
  | { readonly kind: 'note'; readonly fact: Fact }
  | { readonly kind: 'emit'; readonly event: Message }
  /** A timer whose event has `slack` may fire up to that much later. */
  | { readonly kind: 'arm'; readonly id: string; readonly earliest: number; readonly latest: number }
  | { readonly kind: 'cancel'; readonly id: string }
  | { readonly kind: 'accept' };

export interface Reaction {
  readonly next: LocalState;
  readonly effects: readonly Effect[];
  /** The counter families that it starts again. */
  readonly restarts?: readonly number[];
}

interface RawAction {
  readonly type: string;
  readonly params?: unknown;
}
type RawStep = readonly [AnyMachineSnapshot, readonly RawAction[]];

const MAX_MICROSTEPS = 1000;

/** The tables of all machines. What they hold is true in any system, so runtimes can share them. */
export class MachineTables {
  readonly interner = new Interner();
  /** By their ids, from 1. */
  readonly locals: LocalState[] = [];
  readonly of = memoize(
    (machine: AnyStateMachine) => new MachineTable(machine, this.interner, this.locals, this.plain),
  );

  constructor(readonly plain: boolean) {}
}

/** Interns one machine's local states. Memoised, it asks XState once per state and message; plain, every time. */
export class MachineTable {
  private readonly states = new Map<Identity, LocalState>();
  private readonly starts = new Map<Json | undefined, Reaction>();

  constructor(
    readonly machine: AnyStateMachine,
    private readonly interner: Interner,
    private readonly all: LocalState[],
    private readonly plain: boolean,
  ) {
    // Without a bound, a cycle of `always` transitions never returns.
    machine.options = { ...machine.options, maxIterations: MAX_MICROSTEPS };
  }

  start(rawInput: Json | undefined): Reaction {
    const input = rawInput === undefined ? undefined : this.interner.intern(rawInput);
    let reaction = this.starts.get(input);
    if (!reaction) {
      const { machine, plain } = this;
      const step = plain
        ? initialTransition(machine, input)
        : quickly((scope) => machine.getInitialSnapshot(scope, input));
      reaction = this.absorb(step as RawStep, [], {});
      this.starts.set(input, reaction);
    }
    return reaction;
  }

  /** A string stands for the timer of that id. */
  react(local: LocalState, stimulus: Message | string): Reaction {
    const key = typeof stimulus === 'string' ? stimulus : this.interner.intern(stimulus);
    const known = local.reactions.get(key);
    if (known?.restarts) restartsInStep.push(...known.restarts);
    if (known) return known;
    const earlier = restartsInStep.length;
    const { identity, snapshot } = local;
    const timers = { ...identity.timers };
    const message = typeof key === 'string' ? (timers[key] as Message) : key;
    if (typeof key === 'string') delete timers[key];
    const calls = identity.calls.filter((call) => call.id !== message.actorId);
    const step = this.plain
      ? transition(startingIn(snapshot, this.machine), snapshot, message)
      : quickly((scope) => this.machine.transition(snapshot, message, scope));
    const restarts = restartsInStep.length > earlier ? restartsInStep.slice(earlier) : undefined;
    const reaction = this.absorb(step as RawStep, calls, timers, restarts);
    if (!this.plain) local.reactions.set(key, reaction);
    return reaction;
  }

  renumber(local: LocalState, replacements: ReadonlyMap<number, number>): LocalState {
    return this.localOf(this.interner.renumber(local.identity, replacements), local.snapshot);
  }

  private absorb(step: RawStep, calls: PendingCall[], timers: Record<string, Message>, restarts?: number[]): Reaction {
    const [snapshot, actions] = step;
    if (snapshot.status === 'error') throw snapshot.error;
    const effects: Effect[] = [];
    for (const action of actions) {
      const effect = this.interpret(action, calls, timers);
      if (effect) effects.push(effect);
    }
    const identity = this.interner.intern<Identity>({
      calls: calls.filter((call) => snapshot.children[call.id] !== undefined),
      context: snapshot.context ?? {},
      history: historyOf(snapshot.historyValue),
      output: snapshot.output,
      status: snapshot.status,
      timers,
      value: snapshot.value,
    });
    return { next: this.localOf(identity, snapshot), effects, restarts };
  }

  private interpret(action: RawAction, calls: PendingCall[], timers: Record<string, Message>): Effect | undefined {
    switch (action.type) {
      case 'send':
        return { kind: 'send', ...this.interner.intern(action.params as { to: Address; message: Message }) };
      case 'reply':
        return { kind: 'reply', value: this.interner.intern(action.params as { value?: Json }).value };
      case 'note':
        return { kind: 'note', fact: action.params as Fact };
      case 'xstate.emit':
        return { kind: 'emit', event: this.interner.intern((action.params as { event: Message }).event) };
      case 'xstate.spawnChild': {
        const { id, src, input } = action.params as { id: string; src: unknown; input?: Json };
        const earlier = calls.findIndex((call) => call.id === id);
        calls[earlier < 0 ? calls.length : earlier] = { id, input: input ?? null, src: String(src) };
        return undefined;
      }
      case 'xstate.raise':
        return arm(action.params as RaiseParams, timers);
      case 'xstate.cancel': {
        const id = (action.params as { sendId: string }).sendId;
        return Object.hasOwn(timers, id) && delete timers[id] ? { kind: 'cancel', id } : undefined;
      }
      case 'xstate.stopChild':
      case 'xstate.log':
        return undefined;
      case 'xstate.sendTo':
        throw new ModelMistake('sendTo and sendParent reach nobody here: emit the event instead');
      case '(anonymous)':
        throw new ModelMistake('an inline function as an action is never run: use assign, emit or raise');
      default:
        return { kind: 'accept' };
    }
  }

  private localOf(identity: Identity, snapshot: AnyMachineSnapshot): LocalState {
    let local = this.states.get(identity);
    if (!local) {
      const { context } = identity;
      local = {
        id: this.all.length + 1,
        table: this,
        value: identity.value as StateValue,
        context,
        identity,
        snapshot: { ...snapshot, context } as AnyMachineSnapshot,
        counters: this.interner.counters(identity),
        reactions: new Map(),
      };
      this.states.set(identity, local);
      this.all.push(local);
    }
    return local;
  }
}

/** It changes only when a state with a history is left. */
const historyOf = memoize((historyValue: Record<string, { id: string }[]>): JsonObject => {
  const states = Object.entries(historyValue).map(([id, nodes]) => [id, nodes.map((node) => node.id)]);
  return Object.freeze(Object.fromEntries(states));
});

type RaiseParams = { event: Message; id?: string; delay?: number };

function arm({ event, id = event.type, delay }: RaiseParams, timers: Record<string, Message>): Effect | undefined {
  if (delay === undefined) return undefined;
  if (Object.hasOwn(timers, id) && !id.startsWith(KEEPS_EARLIER)) {
    throw new ModelMistake(`timer '${id}' is armed while it runs: cancel it first, or give each timer its own id`);
  }
  timers[id] = event;
  const earliest = Math.max(0, Math.round(delay));
  return { kind: 'arm', id, earliest, latest: earliest + (typeof event.slack === 'number' ? event.slack : 0) };
}

/** `transition()` makes an actor that it never starts, and would work out the machine's initial state for it each time. */
const startingIn = (snapshot: AnyMachineSnapshot, machine: AnyStateMachine): AnyActorLogic => ({
  transition: machine.transition,
  getInitialSnapshot: () => snapshot,
  getPersistedSnapshot: machine.getPersistedSnapshot,
});

/** `transition()` and `initialTransition()` build a throwaway actor on each call, which costs more than the transition. */
function quickly(run: (scope: AnyActorScope) => AnyMachineSnapshot): RawStep {
  const actions: RawAction[] = [];
  const scope = { actionExecutor: (action: RawAction) => actions.push(action), ...inertScope() };
  return [run(scope as AnyActorScope), actions];
}

let sharedScope: Omit<AnyActorScope, 'actionExecutor'> | undefined;

function inertScope(): Omit<AnyActorScope, 'actionExecutor'> {
  if (!sharedScope) {
    const self = createEmptyActor();
    const ignore = (): void => {};
    const { system } = self;
    sharedScope = {
      self,
      system,
      id: '',
      sessionId: '',
      defer: ignore,
      logger: ignore,
      stopChild: ignore,
      emit: ignore,
    };
  }
  return sharedScope;
}
