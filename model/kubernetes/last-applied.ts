// Source: kubernetes/kubectl v0.34.3, pkg/util/apply.go.
import { type JsonObject, valueAt } from '../../src/engine/json.js';
import { asObject, goJson, withPath } from './plain-data.js';

export const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';
const PATH = ['metadata', 'annotations', LAST_APPLIED];

/** The manifest in the annotation: `undefined` if there is none, empty if it does not parse. */
export function lastAppliedOf(object: JsonObject): JsonObject | undefined {
  const annotation = valueAt(object, ...PATH);
  if (typeof annotation !== 'string' || annotation === '') return undefined;
  try {
    return asObject(JSON.parse(annotation));
  } catch {
    return {};
  }
}

export function withLastApplied<T extends JsonObject>(object: T, manifest: JsonObject): T {
  const isNull = valueAt(manifest, 'metadata', 'annotations') === null;
  return withPath(object, PATH, `${goJson(withPath(manifest, isNull ? PATH.slice(0, -1) : PATH, undefined))}\n`);
}
