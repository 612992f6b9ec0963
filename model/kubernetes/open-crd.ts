import type { JsonObject } from '../../src/engine/json.js';
import type { KubeObject } from './object.js';

export const OPEN_SCHEMA = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };

/** A CRD that takes any object of its kind. The first version is the one that is stored. */
export function openCrd(group: string, names: JsonObject, scope: string, served: readonly string[]): KubeObject {
  const versions = served.map((name, index) => ({ name, served: true, storage: index === 0, schema: OPEN_SCHEMA }));
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${names.plural}.${group}` },
    spec: { group, scope, names, versions },
  };
}
