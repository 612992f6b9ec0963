// Source: kubernetes/apimachinery v0.34.3, pkg/util/managedfields/internal: fieldmanager.go, skipnonapplied.go,
// stripmeta.go, managedfieldsupdater.go, lastappliedmanager.go and lastappliedupdater.go.
import { type Json, type JsonObject, jsonEqual, valueAt } from '../../../src/engine/json.js';
import { lastAppliedOf, withLastApplied } from '../last-applied.js';
import type { KubeObject } from '../object.js';
import { asObject, isEmpty, withPath } from '../plain-data.js';
import type { ResourceType } from '../resource-type.js';
import { badRequest, StatusError, serverError } from '../status.js';
import { compare } from './compare.js';
import {
  applyConflict,
  capUpdaters,
  decodeEntries,
  distinct,
  type Entries,
  entryFor,
  fieldsOf,
  holding,
  sameManager,
  sortEntries,
} from './entries.js';
import { difference, type FieldSet, setOfPaths, union, withoutSubtrees } from './field-set.js';
import { merge } from './merge.js';
import { fitEntries, pruneAbandoned, type Scope, transfer } from './ownership.js';
import { structureProblem } from './structure.js';
import { ownedFields } from './typed-value.js';

export interface FieldWriter extends Scope {
  readonly manager: string;
  readonly subresource?: string;
  readonly now: string;
}

const SYSTEM_METADATA = 'name namespace creationTimestamp selfLink uid generation managedFields resourceVersion';
const NEVER_OWNED = setOfPaths(
  ['apiVersion'],
  ['kind'],
  ['metadata'],
  ...SYSTEM_METADATA.split(' ').map((key) => ['metadata', key]),
);

export function withEntries<T extends JsonObject>(object: T, entries: Entries | undefined): T {
  return withPath(object, ['metadata', 'managedFields'], entries);
}

function recordUpdate(writer: FieldWriter, entries: Entries, before: JsonObject, after: JsonObject): Entries {
  const { type, manager, subresource, now } = writer;
  const { comparison, remaining } = transfer(writer, fitEntries(type, entries, before), before, after);
  const gained = difference(comparison.changed, NEVER_OWNED);
  if (!gained) return capUpdaters(remaining);
  const self = { ...entryFor(manager, 'Update', type.apiVersion, subresource), time: now };
  const previous = remaining.find((entry) => sameManager(entry, self));
  const others = remaining.filter((entry) => entry !== previous);
  return capUpdaters([...others, holding(self, union(fieldsOf(previous), gained))]);
}

function startingEntries(writer: FieldWriter, live: KubeObject | null, sent: Entries | undefined): Entries {
  const stored = live?.metadata.managedFields;
  if (writer.subresource || !sent || sent === stored) return distinct(stored);
  if (sent.length <= 1 && sent.every(isEmpty)) return [];
  return decodeEntries(sent) ?? distinct(stored);
}

/** The written object with its managedFields, for every write that is not an apply. */
export function trackUpdate(writer: FieldWriter, live: KubeObject | null, written: KubeObject): KubeObject {
  const entries = startingEntries(writer, live, written.metadata.managedFields);
  const bare = withEntries(written, undefined);
  // An existing object without entries is not tracked until its next apply.
  if (live && entries.length === 0) return bare;
  const after = writer.type.encode(bare, live);
  // Where the server can't work the entries out, it erases them and lets the write go on.
  const before = live ? withEntries(live, undefined) : writer.type.empty;
  if ([before, after].some((object) => structureProblem(writer.type.schema, object, true))) return bare;
  try {
    return withEntries(bare, sortEntries(recordUpdate(writer, entries, before, after)));
  } catch (error) {
    if (error instanceof StatusError) return bare;
    throw error;
  }
}

function kindOf({ apiVersion = '', kind = '' }: JsonObject): string {
  return `${String(apiVersion).includes('/') ? '' : '/'}${apiVersion}, Kind=${kind}`;
}

function subjectOf(object: JsonObject): string {
  const { namespace, name } = asObject(object.metadata);
  return `${namespace ?? ''}/${name ?? ''}; ${kindOf(object)}`;
}

function checkApplied(type: ResourceType, applied: JsonObject): void {
  if (applied.apiVersion !== type.apiVersion || applied.kind !== type.kind)
    throw badRequest(`invalid object type: ${kindOf(applied)}`);
  if (Array.isArray(valueAt(applied, 'metadata', 'managedFields')))
    throw badRequest('metadata.managedFields must be nil');
  const problem = structureProblem(type.schema, applied, false);
  if (problem) throw serverError(`failed to create typed patch object (${subjectOf(applied)}): ${problem}`);
}

/** The fields that kubectl may take over silently: those still as its client-side apply left them. */
function clientSideFields(type: ResourceType, live: JsonObject): FieldSet {
  const last = lastAppliedOf(live);
  if (last?.apiVersion !== type.apiVersion) return undefined;
  if ([last, live].some((object) => structureProblem(type.schema, object, false))) return undefined;
  const { changed, removed } = compare(type.schema, last, live);
  return difference(ownedFields(type.schema, last), union(changed, removed));
}

function refuseConflicts({ type, manager }: FieldWriter, conflicts: Entries, live: JsonObject): void {
  const allowed = manager === 'kubectl' && conflicts.length > 0 ? clientSideFields(type, live) : undefined;
  const left = conflicts.map((entry) => holding(entry, difference(fieldsOf(entry), allowed))).filter(fieldsOf);
  if (left.length > 0) throw applyConflict(left);
}

/** Server-side apply: the merged, defaulted object with its managedFields. */
export function trackApply(
  writer: FieldWriter,
  live: KubeObject | null,
  applied: JsonObject,
  force: boolean,
): KubeObject {
  const { type, manager, subresource, ignored, now } = writer;
  checkApplied(type, applied);
  const before = live ? withEntries(live, undefined) : type.empty;
  const flaw = live && structureProblem(type.schema, before, true);
  if (flaw) throw serverError(`failed to create typed live object (${subjectOf(live)}): ${flaw}`);
  const tracked = distinct(live?.metadata.managedFields);
  const untracked = (): Entries => recordUpdate({ ...writer, manager: 'before-first-apply' }, [], type.empty, before);
  const entries = fitEntries(type, live && tracked.length === 0 ? untracked() : tracked, before);

  const fields = withoutSubtrees(ownedFields(type.schema, applied), ignored);
  const self = holding(entryFor(manager, 'Apply', type.apiVersion, subresource), fields);
  const last = entries.find((entry) => sameManager(entry, self));
  const others = entries.filter((entry) => entry !== last);
  const merged: Json = pruneAbandoned(type, merge(type.schema, before, applied), [...others, self], last);
  const { remaining, conflicts } = transfer(writer, others, before, merged);
  if (!force) refuseConflicts(writer, conflicts, before);

  const unchanged = jsonEqual(before, merged);
  const time = unchanged ? last?.time : now;
  const owned = difference(fields, NEVER_OWNED);
  const result = owned ? [...remaining, holding(time === undefined ? self : { ...self, time }, owned)] : remaining;
  let object = unchanged ? (before as KubeObject) : type.completeApplied(asObject(merged), live);
  if (manager === 'kubectl' && lastAppliedOf(object)) object = withLastApplied(object, applied);
  return withEntries(object, sortEntries(result));
}
