import { type Json, valueAt } from '../../../src/engine/json.js';
import type { Local } from '../../../src/engine/system.js';
import type { KubeObject, ManagedFieldsEntry } from '../object.js';
import { conditionField, statusOf } from '../workloads/kstatus.js';

/** An object without what its own controller adds: status, finalizers, and the ownership of those. */
export const INTENT = 'intent';
export const HEALTH = 'health';
export const FAILURE = 'failure';
/** For a read that sees the same in all versions without Ready=True, as a check of a dependency does. */
export const IF_READY = 'if-ready';

function isBookkeeping({ subresource, fieldsV1 = {} }: ManagedFieldsEntry): boolean {
  const only = (value: Json | undefined, key: string): boolean => Object.keys(value ?? {}).join() === key;
  return (
    subresource === 'status' || (only(fieldsV1, 'f:metadata') && only(valueAt(fieldsV1, 'f:metadata'), 'f:finalizers'))
  );
}

function intentOf(object: KubeObject | null | undefined): Json {
  if (!object) return null;
  const { finalizers, resourceVersion, generation, managedFields, ...metadata } = object.metadata;
  return {
    ...object,
    status: undefined,
    metadata: { ...metadata, managedFields: managedFields?.filter((entry) => !isBookkeeping(entry)) },
  };
}

const shownIn = ({ context }: Local): KubeObject | undefined => (context.shown ?? undefined) as KubeObject | undefined;

export const OBJECT_PROJECTIONS: Readonly<Record<string, (local: Local) => Json>> = {
  [INTENT]: (local) => intentOf(shownIn(local)),
  [HEALTH]: (local) =>
    [{}, { waitsForJobs: false }, { waitsForAddress: true }].map((options) => statusOf(shownIn(local), options)),
  [FAILURE]: (local) => statusOf(shownIn(local)) === 'Failed',
  [IF_READY]: (local) => {
    const object = shownIn(local);
    return object && conditionField(object, 'Ready') === 'True' ? object : object !== undefined;
  },
};
