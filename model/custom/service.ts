import type { AnyStateMachine } from 'xstate';
import { ModelMistake } from '../../src/engine/errors.js';
import { branded } from './brand.js';
import { checkNoMore } from './options.js';
import { isMachine } from './pure-machine.js';

/** Something outside the cluster, which outlives a controller's restart. */
export interface Service<Machine extends AnyStateMachine = AnyStateMachine> {
  readonly name: string;
  readonly machine: Machine;
}

/** The machine answers each call by emitting an event. Its timers run from the start. */
export function defineService<Machine extends AnyStateMachine>(
  name: string,
  machine: Machine,
  ...extra: never[]
): Service<Machine> {
  checkNoMore('defineService', extra);
  if (typeof name !== 'string' || !/^\S+$/.test(name) || !isMachine(machine)) {
    throw new ModelMistake('defineService takes a name without spaces, and an XState machine');
  }
  return branded('service', { name, machine });
}
