// Source: kubernetes/kubernetes v1.34.3, pkg/apis/apps/validation/validation.go and pkg/registry/apps/*/strategy.go.
import { type JsonObject, jsonEqual } from '../../../src/engine/json.js';
import { setOfPaths } from '../fields/field-set.js';
import type { KubeObject } from '../object.js';
import { asList, asObject, withFields, withPath } from '../plain-data.js';
import type { ScalePaths } from '../resource-type.js';
import { labelName } from '../schema/validate-metadata.js';
import { requirementsOf, showRequirements } from '../selectors.js';
import type { Stamps } from '../write-request.js';
import { type KindRules, whenSpecChanges } from './builtin-type.js';
import { sameMeaning } from './quantity.js';
import { TEMPLATE_GENERATION } from './struct-defaults.js';
import type { Field } from './validation/field.js';
import { amountOf, checkAtMostAll, checkCountOrPercent, checkSelector } from './validation/formats.js';
import { checkTemplate, checkTemplateIsSelected } from './validation/pod-spec.js';
import { checkClaimSpec } from './validation/volumes.js';

const SET_IS_FIXED =
  "updates to statefulset spec for fields other than 'replicas', 'ordinals', 'template', 'updateStrategy', 'revisionHistoryLimit', 'persistentVolumeClaimRetentionPolicy' and 'minReadySeconds' are forbidden";

const scale: ScalePaths = {
  specReplicas: ['spec', 'replicas'],
  statusReplicas: ['status', 'replicas'],
  selector: (object) => showRequirements(requirementsOf(object.spec?.selector)),
};

/** A spec that is as it was has been checked before. */
const ofSpec =
  (check: (spec: Field, old: JsonObject | undefined) => void): KindRules['check'] =>
  (object, old) => {
    if (object.get('spec') !== old?.spec) check(object.at('spec'), old?.spec);
  };

/** Whether the selector can be matched against the template. */
function checkPodSelector(selector: Field, noun: string, unusable: string): boolean {
  if (!selector.required()) return true;
  const isValid = checkSelector(selector);
  if (selector.keys.length === 0) selector.invalid(`empty selector is invalid for ${noun}`);
  if (!isValid) selector.invalid(unusable);
  return isValid;
}

function checkRunsForever(spec: Field, kind: string): void {
  const pod = spec.at('template', 'spec');
  pod.at('restartPolicy').oneOf('Always');
  pod.at('activeDeadlineSeconds').ifSet?.forbidden(`activeDeadlineSeconds in ${kind} is not Supported`);
}

function checkReplicated(spec: Field): void {
  if (!checkPodSelector(spec.at('selector'), 'deployment', 'invalid label selector')) return;
  checkTemplateIsSelected(spec);
  checkTemplate(spec.at('template'));
  checkRunsForever(spec, 'ReplicaSet');
}

function checkDeployment(spec: Field, old: JsonObject | undefined): void {
  spec.nonNegative('replicas');
  checkReplicated(spec);
  const strategy = spec.at('strategy');
  const rolling = strategy.at('rollingUpdate');
  const [unavailable, surge] = [rolling.at('maxUnavailable'), rolling.at('maxSurge')];
  if (strategy.get('type') === 'Recreate') {
    rolling.ifSet?.forbidden("may not be specified when strategy `type` is 'Recreate'");
  } else if (strategy.get('type') === 'RollingUpdate') {
    [unavailable, surge].forEach(checkCountOrPercent);
    if (!amountOf(unavailable) && !amountOf(surge)) unavailable.invalid('may not be 0 when `maxSurge` is 0');
    checkAtMostAll(unavailable);
  } else strategy.unsupported(['Recreate', 'RollingUpdate']);
  spec.nonNegative('minReadySeconds revisionHistoryLimit progressDeadlineSeconds');
  const soonest = spec.at('minReadySeconds').number + 1;
  spec.at('progressDeadlineSeconds').between(soonest, Infinity, 'must be greater than minReadySeconds');
  if (old) spec.at('selector').immutable(old.selector);
}

function checkReplicaSet(spec: Field, old: JsonObject | undefined): void {
  spec.nonNegative('replicas minReadySeconds');
  checkReplicated(spec);
  if (old) spec.at('selector').immutable(old.selector);
}

function checkDaemonSet(spec: Field, old: JsonObject | undefined): void {
  const selector = spec.at('selector');
  if (old) selector.immutable(old.selector);
  if (checkSelector(selector)) checkTemplateIsSelected(spec);
  if (selector.keys.length === 0) selector.ifSet?.invalid('empty selector is invalid for daemonset');
  checkTemplate(spec.at('template'));
  checkRunsForever(spec, 'DaemonSet');
  spec.nonNegative('minReadySeconds');
  const strategy = spec.at('updateStrategy');
  if (strategy.get('type') === 'RollingUpdate') {
    const [unavailable, surge] = [
      strategy.at('rollingUpdate', 'maxUnavailable'),
      strategy.at('rollingUpdate', 'maxSurge'),
    ];
    [unavailable, surge].forEach(checkCountOrPercent);
    [unavailable, surge].forEach(checkAtMostAll);
    if (amountOf(unavailable) && amountOf(surge)) surge.invalid('may not be set when maxUnavailable is non-zero');
    if (!amountOf(unavailable) && !amountOf(surge)) unavailable.missing('cannot be 0 when maxSurge is 0');
  } else if (strategy.get('type') !== 'OnDelete') strategy.unsupported(['RollingUpdate', 'OnDelete']);
  spec.nonNegative('revisionHistoryLimit');
}

/** The server counts a DaemonSet's templates in an annotation. */
function countTemplates(object: KubeObject, old: KubeObject | null, stamps: Stamps): KubeObject {
  const count = Number((old ?? object).metadata.annotations?.[TEMPLATE_GENERATION]);
  const raised = old && !sameMeaning(object.spec?.template, old.spec?.template);
  const next = raised ? stamps.nextGeneration(count) : count >= 1 ? count : object.metadata.generation;
  return withPath(object, ['metadata', 'annotations', TEMPLATE_GENERATION], String(next));
}

/** The template as the controller will use it: with a volume for each claim, and with host names of its own. */
function templateWithClaims(spec: Field): Field {
  const template = spec.at('template');
  const names = new Set(spec.at('volumeClaimTemplates').items.map((claim) => claim.at('metadata', 'name').text));
  const claimed = [...names].map((name) => ({ name, persistentVolumeClaim: { claimName: name } }));
  const others = asList(template.get('spec', 'volumes')).filter((volume) => !names.has(String(asObject(volume).name)));
  const pod = { ...asObject(template.get('spec')), hostname: undefined, subdomain: undefined };
  return template.holding({ ...asObject(template.value), spec: { ...pod, volumes: [...claimed, ...others] } });
}

function checkStatefulSet(spec: Field, old: JsonObject | undefined): void {
  const [policy, strategy] = [spec.at('podManagementPolicy'), spec.at('updateStrategy')];
  if (!['OrderedReady', 'Parallel'].includes(policy.text)) policy.invalid("must be 'OrderedReady' or 'Parallel'");
  const rolling = strategy.at('rollingUpdate');
  if (strategy.get('type') === 'OnDelete') rolling.ifSet?.invalid("only allowed for updateStrategy 'RollingUpdate'");
  else if (strategy.get('type') === 'RollingUpdate') rolling.nonNegative('partition');
  else strategy.invalid("must be 'RollingUpdate' or 'OnDelete'");
  const retention = spec.at('persistentVolumeClaimRetentionPolicy');
  for (const when of retention.present('whenDeleted whenScaled')) when.oneOf('Retain Delete');
  for (const claim of old ? [] : spec.at('volumeClaimTemplates').items) checkClaimSpec(claim.at('spec'));
  spec.nonNegative('replicas minReadySeconds');
  spec.at('ordinals').nonNegative('start');
  if (!old) spec.at('serviceName').unlessZero?.named(labelName);
  if (checkPodSelector(spec.at('selector'), 'statefulset', '')) {
    checkTemplateIsSelected(spec);
    checkTemplate(templateWithClaims(spec));
  }
  checkRunsForever(spec, 'StatefulSet');
  const fixed = ['selector', 'volumeClaimTemplates', 'serviceName', 'podManagementPolicy'];
  if (old && fixed.some((key) => !sameMeaning(spec.get(key), old[key]))) spec.forbidden(SET_IS_FIXED);
}

const checkCounts =
  (parts: string, ready = 'readyReplicas') =>
  (object: Field): void => {
    const status = object.at('status');
    const atMost = (count: Field, limit: string, name: string): void =>
      count.between(-Infinity, status.at(limit).number, `cannot be greater than ${name}`);
    status.nonNegative(`observedGeneration replicas ${parts} unavailableReplicas`);
    for (const count of status.present(parts)) atMost(count, 'replicas', 'status.replicas');
    atMost(status.at('availableReplicas'), 'readyReplicas', ready);
  };

export const APPS_KINDS: Readonly<Record<string, KindRules>> = {
  'Deployment.apps': {
    scale,
    check: ofSpec(checkDeployment),
    checkStatus: checkCounts('updatedReplicas readyReplicas availableReplicas'),
    strategy: {
      ignored: { main: setOfPaths(['status']), status: setOfPaths(['spec'], ['metadata', 'labels']) },
      prepareStatusUpdate: (object, old) =>
        withPath(withFields(object, { spec: old.spec }), ['metadata', 'labels'], old.metadata.labels),
      raisesGeneration: (object, old) =>
        whenSpecChanges(object, old) || !jsonEqual(object.metadata.annotations, old.metadata.annotations),
    },
  },
  'ReplicaSet.apps': {
    scale,
    check: ofSpec(checkReplicaSet),
    checkStatus: checkCounts('fullyLabeledReplicas readyReplicas availableReplicas'),
    strategy: { raisesGeneration: whenSpecChanges },
  },
  'StatefulSet.apps': {
    scale,
    check: ofSpec(checkStatefulSet),
    checkStatus: checkCounts('readyReplicas currentReplicas updatedReplicas availableReplicas', 'status.readyReplicas'),
    strategy: { nameRule: labelName, raisesGeneration: whenSpecChanges },
  },
  'DaemonSet.apps': {
    check: ofSpec(checkDaemonSet),
    strategy: { raisesGeneration: whenSpecChanges, allocate: countTemplates },
  },
};
