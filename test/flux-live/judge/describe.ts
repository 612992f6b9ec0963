import { conditionOf, conditionsOf } from '../../../model/flux/common/conditions.js';
import { select } from '../../../model/kubernetes/cluster/json-path.js';
import { type KubeObject, type ObjectKey, parseKey } from '../../../model/kubernetes/object.js';
import type { Expectation } from '../../../model/world/action.js';
import { valueAt } from '../../../src/engine/json.js';
import { isFlux, listOf } from '../prepare/manifests.js';
import { stableParts } from './messages.js';

const HISTORY = ['version', 'status', 'name', 'namespace'].map((field) => `status.history[0].${field}`);
const IMAGE = 'spec.template.spec.containers[0].image';
/** The fields that are compared if they are there. A Secret's are not, since they would be saved. */
const FIELDS: Readonly<Record<string, readonly string[]>> = {
  ConfigMap: ['data'],
  Deployment: [IMAGE, 'spec.replicas'],
  StatefulSet: [IMAGE, 'spec.replicas'],
  DaemonSet: [IMAGE],
  Job: [IMAGE],
  HelmRelease: [...HISTORY, 'status.lastReleaseRevision'],
  ImagePolicy: ['status.latestRef.tag', 'status.latestImage'],
};

function ofConditions(key: ObjectKey, object: KubeObject): Expectation[] {
  const about = { about: 'condition', object: key } as const;
  return [
    ...conditionsOf(object).flatMap(({ type: condition, status, reason, message }) => [
      { ...about, condition, status, reason },
      ...stableParts(message).map((part) => ({ ...about, condition, message: part })),
    ]),
    ...['Ready', 'Stalled']
      .filter((type) => !conditionOf(object, type))
      .map((condition) => ({ ...about, condition, absent: true })),
  ];
}

/** The expectations that say what an object is like. */
export function describe(key: ObjectKey, object: KubeObject | undefined): Expectation[] {
  const exists: Expectation = { about: 'exists', object: key, exists: object !== undefined };
  if (!object) return [exists];
  const present = (field: string): Expectation[] =>
    select(object, field).map((equals) => ({ about: 'field', object: key, field, equals }));
  const absent = (field: string): Expectation[] =>
    select(object, field).length > 0 ? [] : [{ about: 'field', object: key, field, absent: true }];
  const { kind, groupKind } = parseKey(key);
  const fields = (FIELDS[kind] ?? [])
    .filter((field) => !field.endsWith('lastReleaseRevision') || !object.status?.history)
    .flatMap(present);
  if (!isFlux(groupKind)) return [exists, ...fields];
  const entries = listOf(valueAt(object.status, 'inventory', 'entries'));
  const listed = entries.flatMap(({ id }) => present(`status.inventory.entries[?(@.id=="${id}")].id`));
  return [
    exists,
    ...ofConditions(key, object),
    ...['metadata.finalizers', 'status.observedGeneration'].flatMap(present),
    ...absent('metadata.finalizers[0]'),
    ...fields,
    ...(kind === 'HelmRelease' ? absent('status.history[0]') : []),
    ...(kind === 'Kustomization' ? [...listed, ...absent(`status.inventory.entries[${entries.length}]`)] : []),
  ];
}
