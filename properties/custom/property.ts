import { branded } from '../../model/custom/brand.js';
import { checkNoMore, checkOptions, type Duration, milliseconds } from '../../model/custom/options.js';
import { ModelMistake } from '../../src/engine/errors.js';
import type { ClusterState, KindCondition } from './conditions.js';

/** A test of the whole state or, in a cluster, what `objects` or `requests` gives. */
export type Condition<State> = ((state: State) => boolean) | (State extends ClusterState ? KindCondition : never);

export interface Property<State = ClusterState> {
  readonly name: string;
  readonly form: 'always' | 'never' | 'sometimes' | 'eventually-always' | 'leads-to';
  readonly condition: Condition<State>;
  /** For `leads-to`: what must follow, and within how many milliseconds. */
  readonly consequence?: Condition<State>;
  readonly within?: number;
  /** For a ready-made one: what is wrong, in a sentence without its subject, or the sort of fact that violates it. */
  readonly complaint?: string;
  readonly forbids?: 'unleased';
  /** For a ready-made one: the names of what is wrong in a state that violates it. */
  culprits?(state: State): string[];
}

export function define<State>(property: Property<State>, extra: readonly unknown[] = []): Property<State> {
  const { name, form, condition, consequence } = property;
  if (typeof name !== 'string' || !/^\S+$/.test(name)) {
    throw new ModelMistake(`a property needs a name without spaces as its first argument, not ${String(name)}`);
  }
  checkNoMore(`property ${name}`, extra);
  for (const each of form === 'leads-to' ? [condition, consequence] : [condition]) {
    if (typeof each !== 'function' && typeof (each as KindCondition | undefined)?.test !== 'function') {
      throw new ModelMistake(`property ${name} needs a function, objects(...) or requests(...) as its condition`);
    }
  }
  return branded('property', property);
}

const definerOf =
  (form: Property['form']) =>
  <State = ClusterState>(name: string, condition: Condition<NoInfer<State>>, ...extra: never[]): Property<State> =>
    define({ name, form, condition }, extra);

/** True after every step, or of every object, or of every request. */
export const always = definerOf('always');

/** True after no step, of no object and of no request. */
export const never = definerOf('never');

/** True at some point of some run. Use it to show that a run really reaches the case that other properties are about. */
export const sometimes = definerOf('sometimes');

/** Once single steps and faults are over, it comes true and stays so. */
export const eventuallyAlways = definerOf('eventually-always');

/** Whenever `condition` is true, `consequence` is true then or later, and with `within` no later than that. */
export function leadsTo<State = ClusterState>(
  name: string,
  condition: Condition<NoInfer<State>>,
  consequence: Condition<NoInfer<State>>,
  options: { readonly within?: Duration } = {},
): Property<State> {
  checkOptions(`property ${name}`, options, { within: 'any' });
  const within = options.within === undefined ? undefined : milliseconds(options.within, `within of ${name}`);
  return define({ name, form: 'leads-to', condition, consequence, within });
}
