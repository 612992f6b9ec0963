// Source: kubernetes/apimachinery v0.34.3, pkg/apis/meta/v1/types.go.
import {
  always,
  atomic,
  each,
  flag,
  integer,
  keyedList,
  listOf,
  mapOf,
  pointer,
  setOf,
  struct,
  text,
  time,
} from './go-types.js';
import { ANY, type Schema } from './schema.js';

const ownerReference = struct({
  ...each(always(text), 'apiVersion kind name uid'),
  ...each(pointer(flag), 'controller blockOwnerDeletion'),
});

const managedFieldsEntry = struct({
  ...each(text, 'manager operation apiVersion fieldsType subresource time'),
  fieldsV1: pointer(ANY),
});

export const objectMeta: Schema = always(
  struct({
    // The server's own timestamps are opaque text here: under search they are not dates.
    ...each(text, 'name generateName namespace selfLink uid resourceVersion creationTimestamp deletionTimestamp'),
    generation: integer,
    deletionGracePeriodSeconds: pointer(integer),
    ...each(mapOf(text), 'labels annotations'),
    ownerReferences: keyedList(atomic(ownerReference), 'uid'),
    finalizers: setOf(text),
    managedFields: listOf(managedFieldsEntry),
  }),
);

export const typeMeta: Readonly<Record<string, Schema>> = { apiVersion: text, kind: text, metadata: objectMeta };

export function conditions(...timeFields: readonly string[]): Schema {
  const times = each(always(time), timeFields.join(' '));
  return keyedList(struct({ ...each(always(text), 'type status'), ...each(text, 'reason message'), ...times }), 'type');
}
