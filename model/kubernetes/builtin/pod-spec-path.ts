import { type JsonObject, valueAt } from '../../../src/engine/json.js';
import type { KubeObject } from '../object.js';
import { asObject, withPath } from '../plain-data.js';

const TEMPLATE = ['spec', 'template', 'spec'];
const PATHS = new Map([
  ['Pod', ['spec']],
  ['CronJob', ['spec', 'jobTemplate', ...TEMPLATE]],
  ...['Deployment', 'StatefulSet', 'DaemonSet', 'ReplicaSet', 'Job'].map((kind) => [kind, TEMPLATE] as const),
]);

/** A built-in object with its pod spec changed, if its kind has one. */
export function withPodSpec(object: KubeObject, change: (spec: JsonObject) => JsonObject): KubeObject {
  const path = PATHS.get(object.kind);
  return path ? withPath(object, path, change(asObject(valueAt(object, ...path)))) : object;
}
