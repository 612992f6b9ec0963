// Source: kubernetes/apimachinery v0.34.3, pkg/util/managedfields/internal/{managedfields,capmanagers,conflict}.go.
import type { ManagedFieldsEntry } from '../object.js';
import { compareText, isEmpty, withFields } from '../plain-data.js';
import { StatusError } from '../status.js';
import { type FieldSet, parseTrie, pathsOf, type Trie, union } from './field-set.js';

export type Entry = ManagedFieldsEntry;
export type Entries = readonly Entry[];

const MAX_UPDATE_ENTRIES = 10;

export function fieldsOf(entry: Entry | undefined): FieldSet {
  return entry?.fieldsV1 && !isEmpty(entry.fieldsV1) ? (entry.fieldsV1 as Trie) : undefined;
}

/** The entry with these fields in place of its own. */
export function holding(entry: Entry, fields: FieldSet): Entry {
  return withFields(entry, { fieldsV1: fields ?? {} });
}

export function entryFor(manager: string, operation: string, apiVersion: string, subresource?: string): Entry {
  const entry = { manager, operation, apiVersion, fieldsType: 'FieldsV1' };
  return subresource ? { ...entry, subresource } : entry;
}

/** An applier is one manager across API versions; an updater is one per version. */
export function sameManager(a: Entry, b: Entry): boolean {
  const sameName = a.manager === b.manager && a.operation === b.operation && a.subresource === b.subresource;
  return sameName && (a.operation === 'Apply' || a.apiVersion === b.apiVersion);
}

/** Of two entries with one identity the later wins. */
export function distinct(entries: Entries = []): Entries {
  return entries.filter((entry, index) => entries.findLastIndex((other) => sameManager(entry, other)) === index);
}

/** The entries that a client sent, or `undefined` if the server could not decode them. */
export function decodeEntries(entries: Entries): Entries | undefined {
  const wellFormed = ({ operation, apiVersion, fieldsType }: Entry): boolean =>
    (operation === 'Apply' || operation === 'Update') && Boolean(apiVersion) && fieldsType === 'FieldsV1';
  if (!entries.every(wellFormed)) return undefined;
  try {
    return distinct(entries.map((entry) => holding(entry, parseTrie(entry.fieldsV1 ?? {}))));
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

export function sortEntries(entries: Entries): Entries | undefined {
  if (entries.length === 0) return undefined;
  return entries.toSorted(
    (a, b) =>
      compareText(a.operation, b.operation) ||
      compareText(a.time, b.time) ||
      compareText(a.manager, b.manager) ||
      compareText(a.apiVersion, b.apiVersion) ||
      compareText(a.subresource, b.subresource),
  );
}

function identifier({ manager, operation, apiVersion, subresource }: Entry): string {
  return JSON.stringify({
    manager,
    operation,
    apiVersion: operation === 'Apply' ? undefined : apiVersion,
    subresource,
  });
}

/** Folds the oldest updaters into `ancient-changes`, one such entry per API version. */
export function capUpdaters(entries: Entries): Entries {
  const updaters = entries.filter(({ operation }) => operation === 'Update');
  let excess = updaters.length - MAX_UPDATE_ENTRIES;
  if (excess <= 0) return entries;
  updaters.sort((a, b) => compareText(a.time, b.time) || compareText(identifier(a), identifier(b)));
  let result = entries;
  const oldest = new Map<string | undefined, Entry>();
  for (const entry of updaters) {
    const first = oldest.get(entry.apiVersion);
    if (!first) oldest.set(entry.apiVersion, entry);
    if (!first || excess === 0) continue;
    const bucket = entryFor('ancient-changes', 'Update', entry.apiVersion ?? '');
    const previous = result.find((other) => sameManager(other, bucket)) ?? first;
    const folded = holding({ ...bucket, time: entry.time }, union(fieldsOf(previous), fieldsOf(entry)));
    result = [...result.filter((other) => other !== previous && other !== entry), folded];
    excess--;
  }
  return result;
}

function describe({ manager = '', operation, apiVersion, subresource }: Entry): string {
  const through = subresource ? ` with subresource "${subresource}"` : '';
  return `${JSON.stringify(manager)}${through}${operation === 'Update' ? ` using ${apiVersion}` : ''}`;
}

/** Each entry holds the fields on which it conflicts. */
export function applyConflict(conflicts: Entries): StatusError {
  const groups = conflicts
    .toSorted((a, b) => compareText(identifier(a), identifier(b)))
    .map((entry) => ({ who: describe(entry), paths: pathsOf(fieldsOf(entry)) }));
  const causes = groups.flatMap(({ who, paths }) =>
    paths.map((field) => ({ reason: 'FieldManagerConflict', message: `conflict with ${who}`, field })),
  );
  const lines = groups.flatMap(({ who, paths }) => [`conflicts with ${who}:`, ...paths.map((path) => `- ${path}`)]);
  const text =
    causes.length === 1
      ? `1 conflict: ${causes[0]?.message}: ${causes[0]?.field}`
      : `${causes.length} conflicts: ${lines.join('\n')}`;
  return new StatusError(409, 'Conflict', `Apply failed with ${text}`, { causes });
}
