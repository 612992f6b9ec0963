// The models keep each of their kinds under one API version on every release, so that no statechart deals in versions.
// What a request may hold is still decided by the version that it names, and what is kept by the storage version.
import { memoize } from '../../src/engine/collections.js';
import { type JsonObject, valueAt } from '../../src/engine/json.js';
import { schemaOf, storageVersion } from './crd-versions.js';
import type { KubeObject } from './object.js';
import { withPath } from './plain-data.js';
import type { ResourceType } from './resource-type.js';
import { pruneUnknown } from './schema/structural.js';
import { resourceTypeOf } from './type-lookup.js';

const pinned = memoize((_crd: KubeObject) => new Map<string, KubeObject>());

/** The models write a status of their own shape, which only has to start as the real one does. */
function withOpenStatus(schema: JsonObject): JsonObject {
  const status = valueAt(schema, 'properties', 'status');
  const open = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true, default: valueAt(status, 'default') };
  return withPath(schema, ['properties', 'status'], open);
}

/** The CRD with one of its versions alone, by default the stored one, which is called `name`. */
export function pinnedCrd(crd: KubeObject, name: string, version = storageVersion(crd)): KubeObject {
  const key = `${version.name} ${name}`;
  let result = pinned(crd).get(key);
  if (!result) {
    // A CRD that was abridged by hand says nothing of subresources, and the controllers need their status.
    const { subresources = { status: {} } } = version;
    const own = schemaOf(version);
    const schema = version.schema && { openAPIV3Schema: valueAt(subresources, 'status') ? withOpenStatus(own) : own };
    const { name: crdName, deletionTimestamp } = crd.metadata;
    result = Object.freeze({
      apiVersion: crd.apiVersion,
      kind: crd.kind,
      metadata: { name: crdName, ...(deletionTimestamp && { deletionTimestamp }) },
      spec: { ...crd.spec, versions: [{ ...version, name, served: true, storage: true, subresources, schema }] },
    });
    pinned(crd).set(key, result);
  }
  return result;
}

/** The type of a request in one pinned version, on an object that is stored in another. */
export const typeAcross = memoize((requested: KubeObject) =>
  memoize((stored: KubeObject): ResourceType => {
    const [type, storage] = [resourceTypeOf(requested), resourceTypeOf(stored)];
    return {
      ...type,
      toStorage: (object) => pruneUnknown(storage.schema, object) as KubeObject,
      fromStorage: (object) => pruneUnknown(type.schema, storage.decode(object)) as KubeObject,
    };
  }),
);
