import { asObject } from '../../../model/kubernetes/plain-data.js';
import { isJsonObject, type Json, type JsonObject, jsonEqual, valueAt } from '../../engine/json.js';

/** A field as managedFields spells it: `f:spec`, `f:env`, `k:{"name":"B"}`. */
export type FieldPath = readonly string[];

function selects(step: string, item: Json): boolean {
  try {
    const wanted = JSON.parse(step.slice(2)) as Json;
    if (step.startsWith('v:')) return jsonEqual(wanted, item);
    return isJsonObject(wanted) && Object.keys(wanted).every((key) => jsonEqual(wanted[key], valueAt(item, key)));
  } catch {
    return false;
  }
}

function childAt(value: Json | undefined, step: string): Json | undefined {
  if (step.startsWith('f:')) return valueAt(value, step.slice(2));
  return Array.isArray(value) ? value.find((item) => selects(step, item)) : undefined;
}

export function fieldAt(value: Json | undefined, path: FieldPath): Json | undefined {
  return path.reduce(childAt, value);
}

export function withoutField(value: Json, [step = '', ...rest]: FieldPath): Json {
  const inner = (child: Json): Json[] => (rest.length > 0 ? [withoutField(child, rest)] : []);
  if (Array.isArray(value)) return value.flatMap((item: Json) => (selects(step, item) ? inner(item) : [item]));
  if (!isJsonObject(value)) return value;
  const entries = Object.entries(value).flatMap(([key, child = null]) =>
    `f:${key}` === step ? inner(child).map((kept) => [key, kept]) : [[key, child]],
  );
  return Object.fromEntries(entries) as JsonObject;
}

/** `spec.containers[name=web].env[name=B]` */
export function displayField(path: FieldPath): string {
  const steps = path.map((step) =>
    step.startsWith('f:') ? `.${step.slice(2)}` : `[${step.slice(2).replace(/[{}"]/g, '').replaceAll(':', '=')}]`,
  );
  return steps.join('').slice(1);
}

/** The members of a set of managed fields. `.` stands for the holder itself. */
const stepsIn = (set: Json | undefined): string[] => Object.keys(asObject(set)).filter((step) => step !== '.');

/** The outermost members of one set of managed fields that another set lacks. */
export function fieldsOnlyIn(set: Json | undefined, other: Json | undefined, path: FieldPath = []): FieldPath[] {
  return stepsIn(set).flatMap((step) => {
    const theirs = valueAt(other, step);
    return theirs === undefined ? [[...path, step]] : fieldsOnlyIn(valueAt(set, step), theirs, [...path, step]);
  });
}

export function sharesField(set: Json | undefined, other: Json | undefined): boolean {
  if (!isJsonObject(set) || !isJsonObject(other)) return false;
  const steps = stepsIn(set);
  return steps.length === 0 || steps.some((step) => sharesField(set[step], valueAt(other, step)));
}

/** The set of fields that a value has. Lists whose items have names are taken item by item. */
export function fieldSetOf(value: Json | undefined): JsonObject {
  if (isJsonObject(value)) {
    const present = Object.entries(value).filter(([, child]) => child !== undefined && child !== null);
    return Object.fromEntries(present.map(([key, child]) => [`f:${key}`, fieldSetOf(child)]));
  }
  const named = Array.isArray(value) ? value.filter((item) => typeof valueAt(item, 'name') === 'string') : [];
  return Object.fromEntries(named.map((item) => [`k:${JSON.stringify({ name: item.name })}`, fieldSetOf(item)]));
}

/** The first so many members of a set of fields, the outermost first. */
export function fieldsIn(set: Json | undefined, most: number): FieldPath[] {
  const paths: FieldPath[] = [[]];
  for (const path of paths) {
    for (const step of stepsIn(valueAt(set, ...path)).slice(0, most + 1 - paths.length)) paths.push([...path, step]);
  }
  return paths.slice(1);
}
