// RFC 6902 as the server's library applies it. The npm packages are stricter, change their input and refuse
// `__proto__`, so none is used. Source: evanphx/json-patch v4.12.0, patch.go.
import { isJsonObject, type Json, type JsonObject, jsonEqual } from '../../../src/engine/json.js';
import { isList, own, withFields } from '../plain-data.js';
import { badRequest, StatusError } from '../status.js';

type Container = JsonObject | readonly Json[];
type Edit = (parent: Container, key: string) => Json;

const MAX_OPERATIONS = 10_000;
const MAX_COPIED_BYTES = 3 * 1024 * 1024;

function rejected(): StatusError {
  return new StatusError(422, 'Invalid', 'the server rejected our request due to an error in our request', {});
}

/** Negative indices count from the end. */
function indexIn(size: number, key: string): number {
  const index = /^[+-]?\d+$/.test(key) ? Number(key) : size;
  if (index >= size || index < -size) throw rejected();
  return index < 0 ? index + size : index;
}

function childOf(parent: Container, key: string): Json | undefined {
  return isList(parent) ? parent[indexIn(parent.length, key)] : own(parent, key);
}

function replaced(parent: Container, key: string, value: Json): Json {
  return isList(parent) ? parent.with(indexIn(parent.length, key), value) : withFields(parent, { [key]: value });
}

function added(parent: Container, key: string, value: Json): Json {
  if (!isList(parent)) return replaced(parent, key, value);
  return parent.toSpliced(key === '-' ? parent.length : indexIn(parent.length + 1, key), 0, value);
}

function removed(parent: Container, key: string): Json {
  if (childOf(parent, key) === undefined) throw rejected();
  return isList(parent) ? parent.toSpliced(indexIn(parent.length, key), 1) : withFields(parent, { [key]: undefined });
}

function editAt(value: Json | undefined, [key, ...rest]: readonly string[], edit: Edit): Json {
  if (typeof value !== 'object' || value === null || key === undefined) throw rejected();
  return rest.length === 0 ? edit(value, key) : replaced(value, key, editAt(childOf(value, key), rest, edit));
}

export function pointerKeys(pointer: Json | undefined): string[] {
  if (typeof pointer !== 'string') throw rejected();
  const keys = pointer.split('/').slice(1);
  return keys.map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
}

function valueIn(document: Json, pointer: Json | undefined): Json {
  let found: Json = null;
  editAt(document, pointerKeys(pointer), (parent, key) => {
    found = childOf(parent, key) ?? null;
    return parent;
  });
  return found;
}

function applyOperation(document: Json, { op, path, from, value = null }: JsonObject): Json {
  const add = (target: Json, item: Json): Json =>
    editAt(target, pointerKeys(path), (parent, key) => added(parent, key, item));
  switch (op) {
    case 'add':
      return add(document, value);
    case 'remove':
      return editAt(document, pointerKeys(path), removed);
    case 'replace':
      return path === '' ? value : editAt(document, pointerKeys(path), (parent, key) => replaced(parent, key, value));
    case 'move':
      return add(editAt(document, pointerKeys(from), removed), valueIn(document, from));
    case 'copy':
      return add(document, valueIn(document, from));
    case 'test':
      if (jsonEqual(path === '' ? document : valueIn(document, path), value)) return document;
  }
  throw rejected();
}

export function jsonPatch(document: Json, patch: Json | undefined): Json {
  if (!isList(patch) || !patch.every(isJsonObject)) {
    throw badRequest(
      'error decoding patch: json: cannot unmarshal object into Go value of type []handlers.jsonPatchOp',
    );
  }
  if (patch.length > MAX_OPERATIONS) {
    const problem = `The allowed maximum operations in a JSON patch is ${MAX_OPERATIONS}, got ${patch.length}`;
    throw new StatusError(413, 'RequestEntityTooLarge', `Request entity too large: ${problem}`);
  }
  let copiedBytes = 0;
  return patch.reduce<Json>((current, operation) => {
    if (operation.op === 'copy') copiedBytes += JSON.stringify(valueIn(current, operation.from)).length;
    if (copiedBytes > MAX_COPIED_BYTES) throw rejected();
    return applyOperation(current, operation);
  }, document);
}
