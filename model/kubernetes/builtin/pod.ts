// Source: kubernetes/kubernetes v1.34.3, pkg/registry/core/pod/strategy.go, pkg/apis/core/validation/validation.go and
// pkg/apis/core/helper/qos/qos.go.
import { type Json, type JsonObject, jsonEqual, valueAt } from '../../../src/engine/json.js';
import { setOfPaths } from '../fields/field-set.js';
import type { KubeObject } from '../object.js';
import { asList, asObject, withFields, withPath } from '../plain-data.js';
import { type KindRules, whenSpecChanges } from './builtin-type.js';
import { sameMeaning, thousandthsOf } from './quantity.js';
import { inEach } from './struct-defaults.js';
import type { Field } from './validation/field.js';
import { checkPodAnnotations, checkPodSpec, containersOf } from './validation/pod-spec.js';

const LISTS = ['containers', 'initContainers'];
const UPDATABLE =
  '`spec.containers[*].image`,`spec.initContainers[*].image`,`spec.activeDeadlineSeconds`,' +
  '`spec.tolerations` (only additions to existing tolerations),' +
  '`spec.terminationGracePeriodSeconds` (allow it to be set to 1 if it was previously negative)';

function qosClassOf(spec: JsonObject): string {
  const containers = LISTS.flatMap((list) => asList(spec[list]));
  const amounts = (side: string): bigint[] =>
    containers.flatMap((each) =>
      ['cpu', 'memory'].map((name) => thousandthsOf(valueAt(each, 'resources', side, name))),
    );
  const [requests, limits] = [amounts('requests'), amounts('limits')];
  if ([...requests, ...limits].every((amount) => amount <= 0n)) return 'BestEffort';
  return limits.every((limit, index) => limit > 0n && limit === requests[index]) ? 'Guaranteed' : 'Burstable';
}

/** The part of a Pod's spec that never changes. One that waits at a scheduling gate can still be steered. */
function fixedPart(spec: JsonObject, isGated: boolean): JsonObject {
  const imageless = LISTS.reduce((rest, list) => inEach(rest, list, (each) => ({ ...each, image: undefined })), spec);
  const free = { activeDeadlineSeconds: undefined, tolerations: undefined, schedulingGates: undefined };
  return { ...imageless, ...free, ...(isGated && { nodeSelector: undefined, affinity: undefined }) };
}

function checkUpdate(spec: Field, old: JsonObject): void {
  const resized = LISTS.find((list) => spec.at(list).size !== asList(old[list]).length);
  if (resized) {
    spec.at(resized).forbidden('pod updates may not add or remove containers');
    return;
  }
  const deadline = spec.at('activeDeadlineSeconds');
  if (deadline.number > Number(old.activeDeadlineSeconds)) {
    deadline.invalid('must be less than or equal to previous value');
    return;
  }
  if (old.activeDeadlineSeconds && !deadline.ifSet) {
    deadline.invalid('must not update from a positive integer to nil value', null);
  }
  const untimed = (toleration: Json | undefined): Json => ({ ...asObject(toleration), tolerationSeconds: undefined });
  const tolerations = spec.at('tolerations');
  const isKept = (was: Json): boolean => tolerations.items.some(({ value }) => jsonEqual(untimed(value), untimed(was)));
  if (!asList(old.tolerations).every(isKept)) {
    tolerations.forbidden('existing toleration can not be modified except its tolerationSeconds');
  }
  const gates = asList(old.schedulingGates).map((gate) => valueAt(gate, 'name'));
  for (const name of spec.at('schedulingGates').items.map((gate) => gate.at('name'))) {
    if (gates.includes(name.text)) continue;
    name.forbidden(`only deletion is allowed, but found new scheduling gate '${name.text}'`);
  }
  if (!sameMeaning(fixedPart(asObject(spec.value), gates.length > 0), fixedPart(old, gates.length > 0))) {
    spec.forbidden(`pod updates may not change fields other than ${UPDATABLE}`);
  }
}

function check(object: Field, old: KubeObject | null): void {
  const spec = object.at('spec');
  checkPodAnnotations(object.at('metadata', 'annotations'), spec);
  checkPodSpec(spec);
  for (const image of containersOf(spec).map((container) => container.at('image'))) {
    if (image.text !== image.text.trim()) image.invalid('must not have leading or trailing whitespace');
  }
  if (old) checkUpdate(spec, asObject(old.spec));
  else spec.at('ephemeralContainers').ifSet?.forbidden('cannot be set on create');
}

export const pod: KindRules = {
  check,
  strategy: {
    returnsDeleted: true,
    ignored: {
      main: setOfPaths(['status']),
      status: setOfPaths(['spec'], ['metadata', 'deletionTimestamp'], ['metadata', 'ownerReferences']),
    },
    raisesGeneration: whenSpecChanges,
    prepareCreate: (object) =>
      withFields(object, { status: { phase: 'Pending', qosClass: qosClassOf(asObject(object.spec)) } }),
    prepareStatusUpdate: (object, old) => {
      const owned = withPath(object, ['metadata', 'ownerReferences'], old.metadata.ownerReferences);
      const status = withFields(asObject(object.status), { qosClass: object.status?.qosClass ?? old.status?.qosClass });
      return withFields(owned, { spec: old.spec, status });
    },
  },
};
