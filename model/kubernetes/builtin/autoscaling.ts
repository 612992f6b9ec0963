// The kinds that bound a workload's replicas.
// Source: kubernetes/kubernetes v1.34.3, pkg/apis/{autoscaling,policy}/validation/validation.go.
import { pathSegmentName } from '../schema/validate-metadata.js';
import { type KindRules, whenSpecChanges } from './builtin-type.js';
import { thousandthsOf } from './quantity.js';
import type { Field } from './validation/field.js';
import { checkAtMostAll, checkCountOrPercent, checkSelector } from './validation/formats.js';

const METRIC_TYPES = 'ContainerResource External Object Pods Resource';
const SOURCES = ['object', 'external', 'pods', 'resource', 'containerResource'];

function checkReference(reference: Field): void {
  for (const key of ['kind', 'name']) reference.at(key).required()?.named(pathSegmentName);
}

function checkTarget(target: Field): void {
  const type = target.at('type');
  type.required('must specify a metric target type');
  if (!['Utilization', 'Value', 'AverageValue'].includes(type.text)) {
    type.invalid('must be either Utilization, Value, or AverageValue');
  }
  for (const value of target.present('value averageValue')) {
    if (thousandthsOf(value.value) <= 0n) value.invalid('must be positive');
  }
  target.at('averageUtilization').ifSet?.between(1, Infinity, 'must be greater than 0');
}

function checkSource(source: Field, type: string): void {
  const target = source.at('target');
  const average = target.at('averageValue');
  const ofResource = type.endsWith('esource');
  if (type === 'object') checkReference(source.at('describedObject'));
  if (ofResource) source.at('name').required('must specify a resource name');
  else source.at('metric', 'name').required('must specify a metric name')?.named(pathSegmentName);
  if (type === 'containerResource') source.at('container').required('must specify a container');
  checkTarget(target);
  const { length } = target.present(ofResource ? 'averageUtilization averageValue' : 'value averageValue');
  if (ofResource) {
    const [raw, share] = ['a target raw value', 'a target utilization'];
    if (length === 0) target.at('averageUtilization').missing(`must set either ${raw} or ${share}`);
    if (length === 2) average.forbidden(`may not set both ${raw} and ${share}`);
  } else if (type === 'external') {
    if (length === 0) average.missing('must set either a target value for metric or a per-pod target');
    if (length === 2) target.at('value').forbidden('may not set both a target value for metric and a per-pod target');
  } else if (type === 'pods') average.required('must specify a positive target averageValue');
  else if (length === 0) average.missing('must set either a target value or averageValue');
}

function checkMetric(metric: Field): void {
  const type = metric.at('type');
  type.required('must specify a metric source type');
  const expected = type.oneOf(METRIC_TYPES)
    ? SOURCES.find((each) => each.toLowerCase() === type.text.toLowerCase())
    : '';
  const given = SOURCES.filter((source) => metric.get(source));
  if (given[0]) checkSource(metric.at(given[0]), given[0]);
  if (expected) metric.at(expected).required('must populate information for the given metric source');
  for (const other of given.length > 1 ? given.filter((source) => source !== expected) : []) {
    metric.at(other).forbidden('must populate the given metric source only');
  }
}

function checkScaling(rules: Field): void {
  const window = rules.at('stabilizationWindowSeconds');
  window.between(0, Infinity, 'must be greater than or equal to zero');
  window.between(-Infinity, 3600, 'must be less than or equal to 3600');
  rules.at('selectPolicy').oneOf('Disabled Max Min');
  for (const policy of rules.at('policies').required('must specify at least one Policy')?.items ?? []) {
    policy.at('type').oneOf('Percent Pods');
    for (const amount of policy.present('value periodSeconds'))
      amount.between(1, Infinity, 'must be greater than zero');
    policy.at('periodSeconds').between(-Infinity, 1800, 'must be less than or equal to 1800');
  }
}

function checkAutoscaler(object: Field): void {
  const spec = object.at('spec');
  const [least, most, metrics] = [spec.at('minReplicas'), spec.at('maxReplicas'), spec.at('metrics')];
  least.between(1, Infinity, 'must be greater than or equal to 1');
  most.between(1, Infinity, 'must be greater than 0');
  most.between(least.number, Infinity, 'must be greater than or equal to `minReplicas`');
  const target = spec.at('scaleTargetRef');
  checkReference(target);
  if (!target.at('apiVersion').text.includes('/') && target.get('kind') !== 'ReplicationController') {
    target.at('apiVersion').invalid('apiVersion must specify API group');
  }
  metrics.items.forEach(checkMetric);
  if (least.number === 0 && !metrics.items.some((metric) => /^(Object|External)$/.test(metric.at('type').text))) {
    metrics.forbidden('must specify at least one Object or External metric to support scaling to zero replicas');
  }
  spec.at('behavior').present('scaleUp scaleDown').forEach(checkScaling);
}

function checkBudget(object: Field): void {
  const spec = object.at('spec');
  const limits = spec.present('minAvailable maxUnavailable');
  if (limits.length > 1) spec.invalid('minAvailable and maxUnavailable cannot be both set');
  for (const limit of limits) {
    checkCountOrPercent(limit);
    checkAtMostAll(limit);
  }
  checkSelector(spec.at('selector'));
  spec.at('unhealthyPodEvictionPolicy').ifSet?.oneOf('AlwaysAllow IfHealthyBudget');
}

export const autoscaler: KindRules = { check: checkAutoscaler };

export const disruptionBudget: KindRules = {
  check: checkBudget,
  strategy: {
    nameRule: pathSegmentName,
    takesAnyFinalizer: true,
    unconditionalUpdate: false,
    raisesGeneration: whenSpecChanges,
  },
};
