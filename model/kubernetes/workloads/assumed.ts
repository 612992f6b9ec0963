// What is taken for granted of the objects that Flux applies.
import { valueAt } from '../../../src/engine/json.js';
import type { World } from '../../runtime/definition.js';
import { groupKindOf, type KubeObject, keyOf, parseKey } from '../object.js';
import { isBuiltin } from '../type-lookup.js';
import { isLoadBalancer } from './kstatus.js';
import { omitsMounts, podOf, volumesOf } from './needs.js';
import { isWorkload } from './rollout.js';

const NO_ADMISSION = 'Admission webhooks and policies are not called, so they refuse and change nothing.';
const NO_LIMITS = 'Quotas and limit ranges refuse nothing.';
const BOUND = 'Volume claims are taken to exist and to be bound.';

const BY_KIND: Readonly<Record<string, string>> = {
  'MutatingWebhookConfiguration.admissionregistration.k8s.io': NO_ADMISSION,
  'ValidatingWebhookConfiguration.admissionregistration.k8s.io': NO_ADMISSION,
  'MutatingAdmissionPolicyBinding.admissionregistration.k8s.io': NO_ADMISSION,
  'ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io': NO_ADMISSION,
  'APIService.apiregistration.k8s.io': 'Aggregated APIs are taken to be available.',
  'NetworkPolicy.networking.k8s.io': 'Network policies block nothing.',
  ResourceQuota: NO_LIMITS,
  LimitRange: NO_LIMITS,
  PersistentVolumeClaim: BOUND,
};

function ofWorkload(workload: KubeObject): (string | false)[] {
  const { kind, spec } = workload;
  const pod = podOf(workload);
  const claims = spec?.volumeClaimTemplates || volumesOf(pod).some((it) => it.persistentVolumeClaim ?? it.ephemeral);
  return [
    kind === 'Job'
      ? 'Jobs are taken to succeed, once what they name exists.'
      : 'Pods are taken to be scheduled, to get their images and to pass their probes.',
    Boolean(claims) && BOUND,
    volumesOf(pod).some(({ csi }) => csi) && 'CSI volumes are taken to mount.',
    omitsMounts(pod) && 'A pod that has volumes and no volumeMounts is taken to mount them all.',
    spec?.ttlSecondsAfterFinished !== undefined &&
      'spec.ttlSecondsAfterFinished is not modelled, so the Job stays once it is done.',
  ];
}

/** A custom resource that no modelled controller reconciles. */
function isUnoperated(object: KubeObject, { reconciledKinds }: World): boolean {
  const { groupKind, group } = parseKey(keyOf(object));
  const isCustom = group.includes('.') && group !== 'kustomize.config.k8s.io' && !isBuiltin(groupKind);
  return isCustom && !reconciledKinds.includes(groupKind);
}

export function assumedOf(object: KubeObject, world: World): string[] {
  const kind = groupKindOf(object);
  const { cluster } = world.scenario;
  const security = kind === 'Namespace' && valueAt(object.metadata.labels, 'pod-security.kubernetes.io/enforce');
  return [
    Object.hasOwn(BY_KIND, kind) && BY_KIND[kind],
    ...(isWorkload(object) ? ofWorkload(object) : []),
    isLoadBalancer(object) && cluster.loadBalancers === undefined && 'A load balancer is taken to get its address.',
    (security === 'baseline' || security === 'restricted') && 'Pod Security admission refuses no pod.',
    isUnoperated(object, world) &&
      'No operator runs for these, so they get no status and no finalizer, and count as healthy.',
  ].filter((text) => typeof text === 'string');
}
