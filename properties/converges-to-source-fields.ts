// Compares an object with what its source says and used to say. It shares nothing with a controller's own drift
// check, which asks the server what an apply would change, and so is blind to the fields that an apply can't remove.
import type { KubeObject, ManagedFieldsEntry } from '../model/kubernetes/object.js';
import { asList, asObject, entriesOf, isList, own } from '../model/kubernetes/plain-data.js';
import { parseDuration } from '../src/engine/duration.js';
import { isJsonObject, type Json, type JsonObject } from '../src/engine/json.js';

/** A field's name, or the list item that contains `item`. */
type Step = string | { readonly item: Json };
export type Path = readonly Step[];

/** Whether `whole` has all that `part` has. A duration may be spelt either way. */
function contains(whole: Json | undefined, part: Json | undefined): boolean {
  if (isJsonObject(part)) return entriesOf(part).every(([key, value]) => contains(own(asObject(whole), key), value));
  if (isList(part)) return part.every((item) => asList(whole).some((other) => contains(other, item)));
  if (whole === part || part === null) return true;
  if (typeof whole !== 'string' || typeof part !== 'string') return false;
  return parseDuration(part) !== undefined && parseDuration(part) === parseDuration(whole);
}

function descend(value: Json | undefined, step: Step): Json | undefined {
  return typeof step === 'string'
    ? own(asObject(value), step)
    : asList(value).find((item) => contains(item, step.item));
}

export const at = (object: Json | undefined, path: Path): Json | undefined => path.reduce(descend, object);

export function sameAt(live: KubeObject, wanted: KubeObject, path: Path): boolean {
  return contains(at(live, path), at(wanted, path));
}

/** The paths of a manifest's values. List items go by their names if these tell them apart, or else count as a whole. */
export function leavesOf(value: Json | undefined, path: Path = []): Path[] {
  if (isJsonObject(value)) return entriesOf(value).flatMap(([key, item]) => leavesOf(item, [...path, key]));
  if (!isList(value)) return value === null || value === undefined ? [] : [path];
  const names = value.map((item) => asObject(item).name);
  const named = !names.includes(undefined) && new Set(names).size === names.length;
  return value.flatMap((item, index) =>
    named ? leavesOf(item, [...path, { item: { name: names[index] } }]) : [[...path, { item }]],
  );
}

function stepOf(element: string): Step {
  return element.startsWith('f:') ? element.slice(2) : { item: JSON.parse(element.slice(2)) };
}

export function pathsHeldBy({ fieldsV1 = {} }: ManagedFieldsEntry): Path[] {
  const walk = (node: JsonObject, path: Path): Path[] => {
    const children = entriesOf(node).filter(([element]) => element !== '.');
    if (children.length === 0) return path.length > 0 ? [path] : [];
    return children.flatMap(([element, child]) => walk(asObject(child), [...path, stepOf(element)]));
  };
  return walk(fieldsV1, []);
}

/** The managedFields entries that hold the value at the path or something in it, or else an atomic value around it. */
export function holdersOf(live: KubeObject, path: Path): ManagedFieldsEntry[] {
  const overlaps = (held: Path): boolean => {
    const shared = Math.min(held.length, path.length);
    const sameStep = (step: Step, index: number): boolean =>
      typeof step === 'string'
        ? step === path[index]
        : at(live, held.slice(0, index + 1)) === at(live, path.slice(0, index + 1));
    return held.slice(0, shared).every(sameStep);
  };
  const holding = (depth: number): ManagedFieldsEntry[] =>
    (live.metadata.managedFields ?? []).filter((entry) =>
      pathsHeldBy(entry).some((held) => held.length >= depth && overlaps(held)),
    );
  const exact = holding(path.length);
  return exact.length > 0 ? exact : holding(0);
}

/** The shortest start of the path that `wanted` lacks: `spec.secretRef` for `spec.secretRef.name`. */
export function outermostAbsent(wanted: KubeObject, path: Path): Path {
  const depth = path.findIndex((_, index) => at(wanted, path.slice(0, index + 1)) === undefined);
  // For a map such as `data` or `labels`, name the key too: `data.password`, not `data`.
  const isMap = ['data', 'labels', 'annotations'].includes(String(path[depth])) || depth === 0;
  return depth < 0 ? path : path.slice(0, depth + (isMap ? 2 : 1));
}

/** The path with each list item's position in the object. */
export function indexed(object: KubeObject, path: Path): (string | number)[] {
  return path.map((step, depth) =>
    typeof step === 'string'
      ? step
      : asList(at(object, path.slice(0, depth))).findIndex((item) => contains(item, step.item)),
  );
}

/** Names only, since an item may hold a value that must not be shown. */
export function showPath(path: Path): string {
  const show = (step: Step): string => {
    if (typeof step === 'string') return `.${step}`;
    const { name } = asObject(step.item);
    return typeof name === 'string' ? `[name=${name}]` : '[]';
  };
  return path.map(show).join('').slice(1);
}
