import type { KubeObject } from './object.js';
import type { ResourceType } from './resource-type.js';
import { write } from './write.js';
import type { Stamps } from './write-request.js';

const STAMPS: Stamps = { uid: 'uid', resourceVersion: '1', now: '2000-01-01T00:00:00Z', nextGeneration: () => 1 };

/** What an empty cluster would make of the manifest. One that it would refuse stands as it is. */
export function withDefaults(manifest: KubeObject, type: ResourceType): KubeObject {
  const { name, namespace } = manifest.metadata;
  const body = { ...manifest, apiVersion: type.apiVersion };
  const { code, body: created } = write(type, null, { verb: 'create', name, namespace, body }, STAMPS);
  return code < 300 ? (created as KubeObject) : manifest;
}
