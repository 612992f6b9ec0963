// Source: kubernetes/kubernetes v1.34.3, pkg/apis/apps/{v1/defaults.go,validation/validation.go} and
// pkg/registry/apps/deployment/strategy.go.
import { type JsonObject, jsonEqual, valueAt } from '../../../src/engine/json.js';
import { setOfPaths } from '../fields/field-set.js';
import type { KubeObject } from '../object.js';
import { asObject, isEmpty, withFields, withPath } from '../plain-data.js';
import { always, defaults, each, flag, integer, intOrString, pointer, struct, text } from '../schema/go-types.js';
import { conditions } from '../schema/object-meta.js';
import { matchesLabels, requirementsOf, showRequirements } from '../selectors.js';
import { type Cause, causes } from '../status.js';
import { defineBuiltin } from './builtin-type.js';
import { labelSelector, podTemplate } from './pod-template.js';
import { templateCauses } from './pod-validation.js';

function strategyDefaults(given: JsonObject): JsonObject {
  const strategy = defaults({ type: 'RollingUpdate' })(given);
  if (strategy.type !== 'RollingUpdate') return strategy;
  const rollingUpdate = defaults({ maxUnavailable: '25%', maxSurge: '25%' })(asObject(strategy.rollingUpdate));
  return withFields(strategy, { rollingUpdate });
}

function negativeCauses(parent: JsonObject, path: string, keys: string): Cause[] {
  return keys
    .split(' ')
    .filter((key) => Number(parent[key]) < 0)
    .map((key) => causes.invalid(`${path}.${key}`, parent[key], 'must be greater than or equal to 0'));
}

function selectorCauses({ selector, template }: JsonObject): Cause[] {
  const labels = valueAt(template, 'metadata', 'labels');
  const mismatch = causes.invalid(
    'spec.template.metadata.labels',
    labels,
    '`selector` does not match template `labels`',
  );
  if (!selector) return [causes.required('spec.selector'), mismatch];
  if (isEmpty(asObject(selector)))
    return [causes.invalid('spec.selector', selector, 'empty selector is invalid for deployment')];
  return matchesLabels(requirementsOf(selector), labels) ? [] : [mismatch];
}

function strategyCauses(strategy: JsonObject): Cause[] {
  const path = 'spec.strategy.rollingUpdate';
  const { type, rollingUpdate } = strategy;
  if (type === 'Recreate') {
    return rollingUpdate ? [causes.forbidden(path, "may not be specified when strategy `type` is 'Recreate'")] : [];
  }
  if (type !== 'RollingUpdate') return [causes.unsupported('spec.strategy', strategy, ['Recreate', 'RollingUpdate'])];
  const { maxUnavailable, maxSurge } = asObject(rollingUpdate);
  const still = [maxUnavailable, maxSurge].every((limit) => limit === 0 || limit === '0%');
  return still ? [causes.invalid(`${path}.maxUnavailable`, maxUnavailable, 'may not be 0 when `maxSurge` is 0')] : [];
}

function statusCauses(status: JsonObject): Cause[] {
  const count = (key: string): number => Number(status[key] ?? 0);
  const above = (key: string, limit: string, name = `status.${limit}`): Cause[] =>
    count(key) > count(limit) ? [causes.invalid(`status.${key}`, count(key), `cannot be greater than ${name}`)] : [];
  return [
    ...negativeCauses(status, 'status', `observedGeneration ${REPLICA_COUNTS}`),
    ...['updatedReplicas', 'readyReplicas', 'availableReplicas'].flatMap((key) => above(key, 'replicas')),
    ...above('availableReplicas', 'readyReplicas', 'readyReplicas'),
  ];
}

function validate(object: KubeObject, old: KubeObject | null, statusOnly: boolean): Cause[] {
  if (statusOnly) return statusCauses(asObject(object.status));
  if (object.spec === old?.spec) return [];
  const spec = asObject(object.spec);
  const tooEarly = Number(spec.progressDeadlineSeconds) <= Number(spec.minReadySeconds ?? 0);
  const moved = old && !jsonEqual(spec.selector, old.spec?.selector);
  return [
    ...negativeCauses(spec, 'spec', 'replicas minReadySeconds revisionHistoryLimit'),
    ...selectorCauses(spec),
    ...templateCauses(asObject(spec.template)),
    ...strategyCauses(asObject(spec.strategy)),
    ...(tooEarly
      ? [
          causes.invalid(
            'spec.progressDeadlineSeconds',
            spec.progressDeadlineSeconds,
            'must be greater than minReadySeconds',
          ),
        ]
      : []),
    ...(moved ? [causes.invalid('spec.selector', spec.selector, 'field is immutable')] : []),
  ];
}

const REPLICA_COUNTS = 'replicas updatedReplicas readyReplicas availableReplicas unavailableReplicas';
const strategy = struct(
  { type: text, rollingUpdate: struct(each(intOrString, 'maxUnavailable maxSurge')) },
  strategyDefaults,
);

export const deploymentType = defineBuiltin({
  group: 'apps',
  kind: 'Deployment',
  plural: 'deployments',
  fields: {
    spec: always(
      struct(
        {
          ...each(pointer(integer), 'replicas revisionHistoryLimit progressDeadlineSeconds'),
          selector: { ...labelSelector, go: 'always', nullable: true },
          template: podTemplate,
          strategy: { ...always(strategy), retainKeys: true },
          minReadySeconds: integer,
          paused: flag,
        },
        defaults({ replicas: 1, revisionHistoryLimit: 10, progressDeadlineSeconds: 600 }),
      ),
    ),
    status: always(
      struct({
        ...each(integer, `observedGeneration ${REPLICA_COUNTS}`),
        ...each(pointer(integer), 'collisionCount terminatingReplicas'),
        conditions: conditions('lastUpdateTime', 'lastTransitionTime'),
      }),
    ),
  },
  scale: {
    specReplicas: ['spec', 'replicas'],
    statusReplicas: ['status', 'replicas'],
    selector: (object) => showRequirements(requirementsOf(object.spec?.selector)),
  },
  strategy: {
    ignored: { main: setOfPaths(['status']), status: setOfPaths(['spec'], ['metadata', 'labels']) },
    prepareStatusUpdate: (object, old) =>
      withPath(withFields(object, { spec: old.spec }), ['metadata', 'labels'], old.metadata.labels),
    raisesGeneration: (object, old) =>
      !jsonEqual(object.spec, old.spec) || !jsonEqual(object.metadata.annotations, old.metadata.annotations),
    validate,
  },
});
