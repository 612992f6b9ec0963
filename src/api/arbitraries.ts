import fc from 'fast-check';
import type { Manifest } from '../../model/custom/api.js';
import { type KubeObject, keyOf, parseKey } from '../../model/kubernetes/object.js';
import {
  type Disturbance,
  FAULT_KINDS,
  type FaultBudgets,
  type FaultKind,
  type TimelineStep,
} from '../../model/world/scenario.js';
import { actionsFor, without } from '../../properties/disturbances.js';
import { formatDuration, MINUTE } from '../engine/duration.js';
import { perturbations } from '../engine/fuzz.js';
import { isJsonObject, type Json, valueAt } from '../engine/json.js';
import { InputError } from '../scenario/input-error.js';
import { parseScenario } from '../scenario/load.js';
import type { StepInput } from '../scenario/schema/step.js';
import type { Schedule } from './types.js';

type UserAction = Exclude<Disturbance, 'late-secret'>;

const USER_ACTIONS: readonly UserAction[] = [
  'hand-edit',
  'drop-field',
  'second-manager',
  'recreate',
  'periodic-replace',
];

function nameOf(key: string): string {
  const { groupKind, namespace, name } = parseKey(key);
  return [groupKind, namespace, name].filter(Boolean).join('/');
}

function written({ at, every, action }: TimelineStep): StepInput {
  const when = { ...(at !== undefined && { at: formatDuration(at) }), ...(every && { every: formatDuration(every) }) };
  const { type, ...fields } = action;
  if (action.type === 'delete') return { ...when, delete: nameOf(action.object) };
  if (action.type === 'waitFor' && action.expectation.about === 'exists') {
    return { ...when, waitFor: { object: nameOf(action.expectation.object), exists: action.expectation.exists } };
  }
  return { ...when, [type]: 'object' in action ? { ...fields, object: nameOf(action.object) } : fields };
}

/** What users do to objects that were applied at the start: steps to append to a timeline. */
export function actions(
  manifests: readonly Manifest[],
  { only = USER_ACTIONS, maxLength = 3 }: { readonly only?: readonly UserAction[]; readonly maxLength?: number } = {},
): fc.Arbitrary<StepInput[]> {
  const scenario = parseScenario({ timeline: [{ at: '0s', apply: manifests }] });
  const kinds = only.map((name) => actionsFor(name, scenario)).filter((fitting) => fitting.length > 0);
  if (kinds.length === 0) throw new InputError(`none of ${only.join(', ')} fits these manifests`);
  const one = fc.oneof(...kinds.map((fitting) => fc.constantFrom(...fitting.map(({ steps }) => steps.map(written)))));
  // Two actions at one moment could refuse each other, as a patch of what has just been deleted.
  return fc.uniqueArray(one, { maxLength, size: 'max', selector: ([first]) => first?.at }).map((each) => each.flat());
}

/** Budgets for `faults`, of up to `max` faults in all. */
export function faults({
  only = FAULT_KINDS,
  max = 2,
}: {
  readonly only?: readonly FaultKind[];
  readonly max?: number;
} = {}): fc.Arbitrary<FaultBudgets> {
  return fc
    .array(fc.constantFrom(...only), { maxLength: max, size: 'max' })
    .map((drawn) => Object.fromEntries(drawn.map((kind) => [kind, drawn.filter((each) => each === kind).length])));
}

/** For `replay`: other orders, delays and moments for the scenario's faults, in a run of about `steps` steps. */
export function schedules({
  steps = 60,
  faults: most = 3,
}: {
  readonly steps?: number;
  readonly faults?: number;
} = {}): fc.Arbitrary<Schedule> {
  return perturbations(fc, steps, most);
}

interface HistoryOptions {
  /** The paths that a write may leave out. Default: each label, annotation and key of `data`. */
  readonly fields?: readonly (readonly string[])[];
  readonly managers?: readonly string[];
  readonly maxLength?: number;
}

function mapEntries(manifest: Json): string[][] {
  return [['data'], ['metadata', 'labels'], ['metadata', 'annotations']].flatMap((path) => {
    const map = valueAt(manifest, ...path);
    return isJsonObject(map) ? Object.keys(map).map((key) => [...path, key]) : [];
  });
}

/** One object, written once a minute from 0s by several managers, in all the ways that leave different owners. */
export function fieldManagerHistories(manifest: Manifest, options: HistoryOptions = {}): fc.Arbitrary<StepInput[]> {
  const whole = manifest as KubeObject;
  const { fields = mapEntries(whole), managers = ['kubectl', 'other-tool'], maxLength = 4 } = options;
  const missing = fields.find((path) => valueAt(whole, ...path) === undefined);
  if (missing) throw new InputError(`the manifest has no field ${missing.join('.')}`);
  const object = nameOf(keyOf(whole));
  const write = fc.record({
    way: fc.constantFrom('apply', 'clientSide', 'replace', 'patch'),
    manager: fc.constantFrom(...managers),
    left: fc.subarray([...fields]),
  });
  return fc.array(write, { minLength: 1, maxLength, size: 'max' }).map((writes) =>
    writes.map(({ way, manager, left }, index): StepInput => {
      const at = formatDuration(index * MINUTE);
      const body = left.reduce<Json | undefined>(without, whole) as KubeObject;
      if (way === 'clientSide') return { at, apply: { manifests: [body], manager, clientSide: true } };
      // The first write has to create the object.
      if (way === 'apply' || index === 0) return { at, apply: { manifests: [body], manager, force: true } };
      return way === 'replace'
        ? { at, replace: { manifests: [body], manager } }
        : { at, patch: { object, manager, merge: body } };
    }),
  );
}
