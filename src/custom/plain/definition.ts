import type { AnyStateMachine, SnapshotFrom, StateValue } from 'xstate';
import { branded, hasBrand } from '../../../model/custom/brand.js';
import { eventsOf, isMachine } from '../../../model/custom/pure-machine.js';
import type { Property } from '../../../properties/custom/property.js';
import { ModelMistake } from '../../engine/errors.js';
import type { Json } from '../../engine/json.js';

/** An event, or only its type. */
export type SystemEvent = string | { readonly type: string; readonly [field: string]: Json | undefined };

export interface SystemComponent {
  readonly machine: AnyStateMachine;
  readonly input?: Json;
  /** Events that may be sent to it at any moment, or never. */
  readonly may?: readonly SystemEvent[];
  /** Events that are sent to it, before time passes, whenever it takes them. */
  readonly must?: readonly SystemEvent[];
}

/** What a property of a system can ask. Components are picked by the machine that they run. */
export interface SystemState {
  /** The name can be left out if only one component runs the machine. */
  get<Machine extends AnyStateMachine>(machine: Machine, name?: string): SnapshotFrom<Machine>;
  list<Machine extends AnyStateMachine>(machine: Machine): SnapshotFrom<Machine>[];
  /** How many are in a state, as `snapshot.matches` has it. */
  count(machine: AnyStateMachine, state: StateValue): number;
}

export interface SystemOptions {
  readonly name?: string;
  readonly components: Readonly<Record<string, AnyStateMachine | SystemComponent>>;
  readonly properties: readonly Property<SystemState>[];
}

export interface System {
  readonly name: string;
  readonly components: Readonly<Record<string, SystemComponent>>;
  /** Not named as in a scenario, or TypeScript could not tell what an inline property of either is about. */
  readonly claims: readonly Property<SystemState>[];
}

export const isSystem = (value: unknown): value is System => hasBrand(value, 'system');

export const knows = (machine: AnyStateMachine, type: string): boolean =>
  eventsOf(machine.root).some((known) => known === type || known.endsWith('*'));

function componentOf(name: string, given: AnyStateMachine | SystemComponent): SystemComponent {
  const component = isMachine(given) ? { machine: given } : given;
  if (!/^\S+$/.test(name)) throw new ModelMistake(`component "${name}" needs a name without spaces`);
  if (!isMachine(component?.machine)) throw new ModelMistake(`component ${name} needs an XState machine`);
  const { machine, may = [], must = [], input: _, ...others } = component as SystemComponent;
  const [other] = Object.keys(others);
  if (other) throw new ModelMistake(`component ${name} has no option "${other}"; it has machine, input, may and must`);
  for (const event of [...may, ...must]) {
    const type = typeof event === 'string' ? event : event.type;
    if (!knows(machine, type)) {
      throw new ModelMistake(`component ${name} is sent '${type}', which its machine takes in no state`);
    }
  }
  return component;
}

/** XState machines that send each other messages with `emit({ type, to })`. No Kubernetes is involved. */
export function defineSystem({ name = 'system', components, properties }: SystemOptions): System {
  const entries = Object.entries(components ?? {}).map(([each, given]) => [each, componentOf(each, given)] as const);
  if (entries.length === 0) throw new ModelMistake(`system ${name} has no components`);
  if (!Array.isArray(properties)) throw new ModelMistake(`system ${name} needs a list of properties`);
  for (const [index, property] of properties.entries()) {
    if (!hasBrand(property, 'property') || typeof property.condition !== 'function') {
      throw new ModelMistake(`properties[${index}] of system ${name} is not a property of the system's state`);
    }
    if (properties.findIndex((other) => other.name === property.name) < index) {
      throw new ModelMistake(`two properties are named ${property.name}`);
    }
  }
  return branded('system', { name, components: Object.fromEntries(entries), claims: properties });
}
