import type { AnyMachineSnapshot, AnyStateMachine, StateValue } from 'xstate';
import { machineSnapshotOf } from '../../../model/custom/pure-machine.js';
import { offend, pure, truthOf } from '../../../model/custom/user-code.js';
import {
  JUDGED,
  judgementsOn,
  judgingObligations,
  oblige,
  release,
  waitingSubjects,
} from '../../../properties/custom/monitors.js';
import type { Condition, Property as UserProperty } from '../../../properties/custom/property.js';
import type { Judgement, Monitor, Property, Tally, Transaction, View } from '../../engine/system.js';
import type { System, SystemState } from './definition.js';

type Own = UserProperty<SystemState>;

/** The names of the components that run a machine. */
function running({ components }: System, machine: AnyStateMachine): string[] {
  const names = Object.keys(components).filter((name) => components[name]?.machine === machine);
  return names.length > 0 ? names : offend('asks for a machine that no component runs');
}

const tallies = new WeakMap<System, Map<string, Tally>>();

function tallyOf(system: System, machine: AnyStateMachine, value: StateValue): Tally {
  const addresses = running(system, machine);
  const known = tallies.get(system) ?? new Map<string, Tally>();
  const key = JSON.stringify([addresses, value]);
  const tally = known.get(key) ?? { addresses, test: (local) => machineSnapshotOf(local).matches(value) };
  tallies.set(system, known.set(key, tally));
  return tally;
}

function stateOf(system: System, view: View): SystemState {
  const list = (machine: AnyStateMachine): AnyMachineSnapshot[] =>
    running(system, machine).map((name) => machineSnapshotOf(view.peek(name)));
  const get = (machine: AnyStateMachine, name?: string): AnyMachineSnapshot => {
    const names = running(system, machine);
    const [only, other] = names.filter((each) => (name ?? each) === each);
    if (!only || other) offend(`must name one of ${names.join(', ')}`);
    return machineSnapshotOf(view.peek(only));
  };
  const count: SystemState['count'] = (machine, value) => {
    // A misspelt state would make the count 0 for ever.
    if (typeof value === 'string' && !machine.root.states[value.split('.')[0] ?? '']) {
      offend(`counts '${value}', which is no state of that machine`);
    }
    return (
      view.count?.(tallyOf(system, machine, value)) ??
      list(machine).filter((snapshot) => snapshot.matches(value)).length
    );
  };
  return { get, list, count } as SystemState;
}

function isTrue({ name }: Own, condition: Condition<SystemState> | undefined, state: SystemState): boolean {
  return pure(`property ${name}`, () => condition !== undefined && truthOf(condition, condition(state)));
}

export function judging(system: System, property: Own): Property {
  const { name, form, condition } = property;
  const subject = system.name;
  if (form === 'leads-to')
    return judgingObligations(property, () => `The condition of ${name} comes true, but what should follow`);
  const holds = (view: View): boolean => isTrue(property, condition, stateOf(system, view)) !== (form === 'never');
  if (form === 'sometimes') {
    return { name, mode: form, everyStep: true, judge: (view) => (holds(view) ? [{ subject, status: 'ok' }] : []) };
  }
  const detail = {
    always: `${name} should always be true, but is false after the last step below.`,
    never: `${name} should never be true, but is after the last step below.`,
    'eventually-always': `${name} should come true and stay so, but it can be false for ever, or again and again.`,
  }[form];
  const judge = (view: View): Judgement[] => [{ subject, status: holds(view) ? 'ok' : 'bad', detail }];
  return form === 'eventually-always'
    ? { name, mode: form, judge, judgeFact: judgementsOn(name) }
    : { name, mode: 'always', everyStep: true, judge };
}

/** What the property needs to see at the end of each step, if anything. */
export function monitorOf(system: System, property: Own, { name, judge }: Property): Monitor | undefined {
  if (property.form === 'leads-to') return (view, tx) => updateObligation(system, property, view, tx);
  if (property.form !== 'eventually-always') return undefined;
  // It can be true again before time passes, so each step that leaves it false is noted.
  return (view, tx) => {
    for (const judgement of judge?.(view) ?? [])
      if (judgement.status === 'bad') tx.note({ kind: JUDGED, property: name, ...judgement });
  };
}

/** Opens or closes the obligation of a `leads-to` property. */
function updateObligation(system: System, property: Own, view: View, tx: Transaction): void {
  const state = stateOf(system, view);
  if (waitingSubjects(view, property).length === 0 && !isTrue(property, property.condition, state)) return;
  if (isTrue(property, property.consequence, state)) release(tx, property, system.name);
  else oblige(tx, property, system.name);
}
