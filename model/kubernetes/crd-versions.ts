import { isJsonObject, type Json, type JsonObject, valueAt } from '../../src/engine/json.js';
import { type KubeObject, parseApiVersion } from './object.js';
import { asList, asObject } from './plain-data.js';

const versionsOf = (crd: KubeObject | undefined): JsonObject[] => asList(crd?.spec?.versions).filter(isJsonObject);

/** The CRD's entry for an API version, if it serves that. */
export function servedVersion(crd: KubeObject | undefined, apiVersion: string): JsonObject | undefined {
  const { version } = parseApiVersion(apiVersion);
  return versionsOf(crd).find(({ name, served }) => name === version && served !== false);
}

export const storageVersion = (crd: KubeObject): JsonObject =>
  asObject(versionsOf(crd).find(({ storage }) => storage) ?? versionsOf(crd)[0]);

export const schemaOf = (version: Json | undefined): JsonObject =>
  asObject(valueAt(version, 'schema', 'openAPIV3Schema'));
