import type { AnyMachineSnapshot, AnyStateMachine, StateValue } from 'xstate';
import type { LocalState } from '../../src/engine/machine-table.js';
import type { Local, Message } from '../../src/engine/system.js';
import { pure } from './user-code.js';

const guarded = new WeakMap<AnyStateMachine, AnyStateMachine>();

/** A user's machine whose guards and actions are watched for mistakes. The original is left as it is. */
export function pureMachine(machine: AnyStateMachine): AnyStateMachine {
  let copy = guarded.get(machine);
  if (!copy) {
    const made = machine.provide({});
    const { transition, getInitialSnapshot } = made;
    made.transition = (...parameters) => pure('the machine', () => transition(...parameters), { timed: true });
    made.getInitialSnapshot = (...parameters) => pure('the machine', () => getInitialSnapshot(...parameters));
    copy = made;
    guarded.set(machine, made);
  }
  return copy;
}

export const snapshotOf = (local: Local): AnyMachineSnapshot => (local as LocalState).snapshot;

/** Whether the machine has a transition for the event, even one that changes nothing. */
export function takes(name: string, local: Local, event: Message): boolean {
  const snapshot = snapshotOf(local);
  return snapshot.status === 'active' && pure(`${name}: the machine`, () => snapshot.can(event));
}

export function describeValue(value: StateValue): string {
  if (typeof value === 'string') return value;
  const regions = Object.entries(value).map(([name, inner]) => [name, describeValue(inner ?? {})].filter(Boolean));
  return regions.map((path) => path.join('.')).join(', ');
}
