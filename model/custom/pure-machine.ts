import type {
  AnyEventObject,
  AnyMachineSnapshot,
  AnyStateMachine,
  AnyStateNode,
  AnyTransitionDefinition,
  StateValue,
} from 'xstate';
import { ModelMistake } from '../../src/engine/errors.js';
import { isJsonObject } from '../../src/engine/json.js';
import type { LocalState } from '../../src/engine/state/machine-table.js';
import type { Fact, Local, Message } from '../../src/engine/system.js';
import { apiErrorOf, isApiError } from './api-error.js';
import { pure } from './user-code.js';

const guarded = new WeakMap<AnyStateMachine, AnyStateMachine>();
const taken = new WeakMap<Local, Map<string, boolean>>();

export const isMachine = (value: unknown): value is AnyStateMachine =>
  typeof (value as Partial<AnyStateMachine> | undefined)?.transition === 'function';

/** State and messages are plain data, but users' code gets a failed call as an Error. */
const withError = (event: Message): AnyEventObject =>
  isApiError(event.error) ? { ...event, error: apiErrorOf(event.error) } : event;

function withoutErrors(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutErrors);
  if (!isJsonObject(value) || !(isApiError(value) || Object.getPrototypeOf(value) === Object.prototype)) return value;
  return Object.fromEntries(Object.entries(value).map(([field, item]) => [field, withoutErrors(item)]));
}

/**
 * A user's machine whose guards and actions are watched for mistakes. The original is left as it is.
 * With `factOf`, each transition notes a fact.
 */
export function pureMachine(machine: AnyStateMachine, factOf?: (event: Message) => Fact): AnyStateMachine {
  const known = factOf ? undefined : guarded.get(machine);
  if (known) return known;
  const copy = machine.provide({});
  const code = [machine.config, machine.implementations];
  const { transition, getInitialSnapshot } = copy;
  copy.getInitialSnapshot = (...parameters) => pure('the machine', () => getInitialSnapshot(...parameters), { code });
  copy.transition = (snapshot, event, scope) => {
    const next = pure('the machine', () => transition(snapshot, withError(event), scope), { code, timed: true });
    if (next.status === 'error' && event.type.startsWith('xstate.error.actor')) {
      throw new ModelMistake(`the machine has no onError for a call that fails: ${event.error?.message}`);
    }
    if (factOf) scope.actionExecutor({ type: 'note', params: factOf(event) } as never);
    return isApiError(event.error) ? { ...next, context: withoutErrors(next.context) } : next;
  };
  if (!factOf) guarded.set(machine, copy);
  return copy;
}

export const hasTimers = ({ after, states }: AnyStateNode): boolean =>
  after.length > 0 || Object.values(states).some(hasTimers);

export const machineSnapshotOf = (local: Local): AnyMachineSnapshot => (local as LocalState).snapshot;

export const isCalling = (local: Local): boolean => (local as LocalState).identity.calls.length > 0;

/** One with no target, action or guard is XState's way to forbid an event. `can` would also pass over one with only a guard. */
const isAllowed = ({ target, actions, guard }: AnyTransitionDefinition): boolean =>
  target !== undefined || actions.length > 0 || guard !== undefined;

/** The events, and patterns of events, that some state has a transition for. */
export const eventsOf = ({ transitions, states }: AnyStateNode): string[] => [
  ...[...transitions].flatMap(([type, each]) => (each.some(isAllowed) ? type : [])),
  ...Object.values(states).flatMap(eventsOf),
];

/** Whether the machine has a transition for the event, even one that changes nothing. */
export function takes(name: string, local: Local, event: Message): boolean {
  const snapshot = machineSnapshotOf(local);
  if (snapshot.status !== 'active') return false;
  const known = taken.get(local) ?? new Map<string, boolean>();
  taken.set(local, known);
  const key = JSON.stringify(event);
  const { config, implementations } = snapshot.machine;
  const isTaken = (): boolean => snapshot.machine.getTransitionData(snapshot, event).some(isAllowed);
  const can = known.get(key) ?? pure(`${name}: the machine`, isTaken, { code: [config, implementations] });
  known.set(key, can);
  return can;
}

export function describeValue(value: StateValue): string {
  if (typeof value === 'string') return value;
  const regions = Object.entries(value).map(([name, inner]) => [name, describeValue(inner ?? {})].filter(Boolean));
  return regions.map((path) => path.join('.')).join(', ');
}
