// Source: kubernetes-sigs/structured-merge-diff v6.3.0, merge/update.go.
import type { Json } from '../../../src/engine/json.js';
import type { ResourceType } from '../resource-type.js';
import type { Schema } from '../schema/schema.js';
import { serverError } from '../status.js';
import { compare, type FieldChanges } from './compare.js';
import { type Entries, type Entry, fieldsOf, holding } from './entries.js';
import { difference, type FieldSet, intersection, union, withoutSubtrees } from './field-set.js';
import { structureProblem } from './structure.js';
import { fitToSchema, ownedFields, removePaths, withNamedFields } from './typed-value.js';

/** The type that a write goes through, and the paths that it ignores. */
export interface Scope {
  readonly type: ResourceType;
  readonly ignored: FieldSet;
}

/**
 * The schema under which an entry was written. The server converts the object to that version without pruning it,
 * so a field that the older schema lacks fails the request, and so does a version that the CRD no longer lists.
 */
function schemaAt(type: ResourceType, { apiVersion = '' }: Entry, object: Json, failure = ''): Schema {
  if (apiVersion === type.apiVersion) return type.schema;
  const schema = type.atVersion(apiVersion)?.schema;
  if (!schema) throw serverError(`request to convert CR to an invalid group/version: ${apiVersion}`);
  const problem = structureProblem(schema, object, false);
  if (problem) throw serverError(failure + problem);
  return schema;
}

/** A built-in kind drops the entries of versions that it no longer has. */
export function fitEntries(type: ResourceType, entries: Entries, live: Json): Entries {
  return entries
    .filter(({ apiVersion = '' }) => type.custom || type.atVersion(apiVersion))
    .map((entry) => holding(entry, fitToSchema(schemaAt(type, entry, live), fieldsOf(entry))));
}

export interface Transfer {
  readonly comparison: FieldChanges;
  /** The other entries, without what was changed or removed. */
  readonly remaining: Entries;
  /** The other entries, each with the changed fields that it held. */
  readonly conflicts: Entries;
}

/** What a write takes from the other managers. */
export function transfer({ type, ignored }: Scope, others: Entries, before: Json, after: Json): Transfer {
  const whole = compare(type.schema, before, after);
  const comparison = {
    changed: withoutSubtrees(whole.changed, ignored),
    removed: withoutSubtrees(whole.removed, ignored),
  };
  const remaining: Entry[] = [];
  const conflicts: Entry[] = [];
  for (const entry of others) {
    const schema = schemaAt(type, entry, after, 'failed to convert new object: ');
    // Nothing is ignored for an entry of another version, so a status write can take its spec fields.
    const { changed, removed } = schema === type.schema ? comparison : compare(schema, before, after);
    const taken = intersection(changed, fieldsOf(entry));
    const left = difference(difference(fieldsOf(entry), taken), removed);
    if (taken) conflicts.push(holding(entry, taken));
    if (left) remaining.push(holding(entry, left));
  }
  return { comparison, remaining, conflicts };
}

/** Removes what the applier held last time and nobody holds now. `entries` ends with the applier's new set. */
export function pruneAbandoned(type: ResourceType, merged: Json, entries: Entries, last: Entry | undefined): Json {
  if (!last || !fieldsOf(last)) return merged;
  const failure = 'failed to prune fields: failed';
  const schema = schemaAt(type, last, merged, `${failure} to convert merged object to last applied version: `);
  for (const entry of entries) {
    const step = `add back owned items: failed to convert merged object at version ${entry.apiVersion}`;
    schemaAt(type, entry, merged, `${failure} ${step}: `);
  }
  // The usual case: the applier gives nothing up.
  if (!difference(fieldsOf(last), fieldsOf(entries.at(-1)))) return merged;
  const named = (set: FieldSet): FieldSet => withNamedFields(schema, set);
  const lastHeld = named(fieldsOf(last));
  const present = named(ownedFields(schema, merged));
  const held = named(entries.map(fieldsOf).reduce(union, undefined));
  const neverApplied = named(ownedFields(schema, removePaths(schema, merged, lastHeld)));
  const kept = removePaths(schema, merged, difference(present, union(neverApplied, held)));
  const lost = kept === merged ? undefined : difference(present, named(ownedFields(schema, kept)));
  return removePaths(schema, merged, intersection(lost, lastHeld));
}
