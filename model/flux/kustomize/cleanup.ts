// Source: fluxcd/pkg ssa/v0.12.0 and ssa/v0.76.1 ssa/patch.go; kustomize-controller v1.9.4, `apply`.
import type { Json } from '../../../src/engine/json.js';
import { unionFieldsV1 } from '../../kubernetes/field-owners.js';
import type { KubeObject, ManagedFieldsEntry } from '../../kubernetes/object.js';
import { FIELD_MANAGER } from './keys.js';

const OBSOLETE = {
  annotations: [
    'kubectl.kubernetes.io/last-applied-configuration',
    'kustomize.toolkit.fluxcd.io/checksum',
    'fluxcd.io/sync-checksum',
  ],
  labels: ['fluxcd.io/sync-gc-mark'],
};
const AS_OWN = { manager: FIELD_MANAGER, operation: 'Apply' };

/** The JSON patch that takes over kubectl's fields before an apply. Empty if there is nothing to clean. */
export function cleanupPatch(live: KubeObject, how: 'rename' | 'merge', overridden: readonly string[]): Json[] {
  const removals = (['annotations', 'labels'] as const).flatMap((map) =>
    OBSOLETE[map]
      .filter((key) => live.metadata[map]?.[key] !== undefined)
      .map((key) => ({ op: 'remove', path: `/metadata/${map}/${key.replaceAll('/', '~1')}` })),
  );
  const entries = live.metadata.managedFields ?? [];
  const taken = entries.filter((entry) => isTakenOver(entry, overridden));
  if (taken.length === 0) return removals;
  return [...removals, replaceEntries(how === 'rename' ? renamed(entries, taken) : merged(entries, taken))];
}

/** The JSON patch that moves every managedFields entry to the applied API version. */
export function migrationPatch(live: KubeObject, apiVersion: string): Json[] {
  const entries = live.metadata.managedFields ?? [];
  if (entries.every((entry) => entry.apiVersion === apiVersion)) return [];
  return [replaceEntries(entries.map((entry) => ({ ...entry, apiVersion })))];
}

function replaceEntries(value: readonly ManagedFieldsEntry[]): Json {
  return { op: 'replace', path: '/metadata/managedFields', value };
}

function isOwn({ manager, operation }: ManagedFieldsEntry): boolean {
  return manager === FIELD_MANAGER && operation === 'Apply';
}

function isTakenOver(entry: ManagedFieldsEntry, overridden: readonly string[]): boolean {
  const updaters = entry.operation === 'Update' ? ['before-first-apply', FIELD_MANAGER] : [];
  const prefixes = ['kubectl', ...updaters, ...overridden];
  return !entry.subresource && !isOwn(entry) && prefixes.some((prefix) => entry.manager?.startsWith(prefix));
}

type Entries = readonly ManagedFieldsEntry[];

function renamed(entries: Entries, taken: Entries): Entries {
  return entries.map((entry) => (taken.includes(entry) ? { ...entry, ...AS_OWN } : entry));
}

function merged(entries: Entries, taken: Entries): Entries {
  const parts = [...entries.filter(isOwn), ...taken];
  const fieldsV1 = parts.map((entry) => entry.fieldsV1).reduce(unionFieldsV1);
  return [...entries.filter((entry) => !parts.includes(entry)), { ...parts[0], ...AS_OWN, fieldsV1 }];
}
