// The defaulting function of each Go struct, and what the conversion to the internal type and back changes.
// Source: kubernetes/kubernetes v1.34.3, pkg/apis/{core,apps,batch,rbac,networking,storage}/v1/{defaults,conversion}.go
// and pkg/apis/autoscaling/v2/defaults.go.
import { type Json, type JsonObject, valueAt } from '../../../src/engine/json.js';
import { asList, asObject, isEmpty, isList, mapFields, mapItems, withFields, withPath } from '../plain-data.js';
import { defaults } from '../schema/go-types.js';

type Defaulter = (value: JsonObject) => JsonObject;

export const RBAC_GROUP = 'rbac.authorization.k8s.io';
export const TEMPLATE_GENERATION = 'deprecated.daemonset.template.generation';
export const MAX_INT32 = 2 ** 31 - 1;

export const isExternallyAccessible = ({ type, externalIPs }: JsonObject): boolean =>
  type === 'LoadBalancer' || type === 'NodePort' || (type === 'ClusterIP' && asList(externalIPs).length > 0);

export function inEach(parent: JsonObject, list: string, change: (item: JsonObject) => JsonObject): JsonObject {
  const items = parent[list];
  return isList(items) ? withFields(parent, { [list]: mapItems(items, (item) => change(asObject(item))) }) : parent;
}

const UNTAGGED_IMAGE = /^([A-Za-z0-9][A-Za-z0-9.-]*(:\d+)?\/)?[a-z0-9]+(([./]|__?|-+)[a-z0-9]+)*$/;

function container(value: JsonObject): JsonObject {
  const [name = '', digest] = String(value.image ?? '').split('@');
  // A name that does not parse has no tag.
  const tag = /:([^:/]+)$/.exec(name)?.[1] ?? (digest || !UNTAGGED_IMAGE.test(name) ? '' : 'latest');
  return defaults({
    imagePullPolicy: tag === 'latest' ? 'Always' : 'IfNotPresent',
    terminationMessagePath: '/dev/termination-log',
    terminationMessagePolicy: 'File',
  })(value);
}

const podSpec = defaults({
  restartPolicy: 'Always',
  terminationGracePeriodSeconds: 30,
  dnsPolicy: 'ClusterFirst',
  securityContext: {},
  schedulerName: 'default-scheduler',
});

/** What a Pod gets, and a template does not. */
function pod(object: JsonObject): JsonObject {
  const given = asObject(object.spec);
  const filled = (each: JsonObject): JsonObject => {
    const { limits, requests } = asObject(each.resources);
    const requesting = limits
      ? withPath(each, ['resources', 'requests'], defaults(asObject(limits))(asObject(requests)))
      : each;
    if (!given.hostNetwork) return requesting;
    return inEach(requesting, 'ports', (port) => defaults({ hostPort: port.containerPort || undefined })(port));
  };
  const spec = defaults({ enableServiceLinks: true })(
    inEach(inEach(given, 'containers', filled), 'initContainers', filled),
  );
  const negative = Number(spec.terminationGracePeriodSeconds) < 0;
  return withFields(object, { spec: negative ? withFields(spec, { terminationGracePeriodSeconds: 1 }) : spec });
}

function service(given: JsonObject): JsonObject {
  const spec = defaults({ sessionAffinity: 'None', type: 'ClusterIP' })(given);
  const { sessionAffinity, sessionAffinityConfig, type } = spec;
  const untimed = valueAt(sessionAffinityConfig, 'clientIP', 'timeoutSeconds') === undefined;
  const timed =
    sessionAffinity === 'ClientIP' && untimed ? { clientIP: { timeoutSeconds: 10_800 } } : sessionAffinityConfig;
  return defaults({
    externalTrafficPolicy: isExternallyAccessible(spec) ? 'Cluster' : undefined,
    internalTrafficPolicy: ['ClusterIP', 'NodePort', 'LoadBalancer'].includes(String(type)) ? 'Cluster' : undefined,
    allocateLoadBalancerNodePorts: type === 'LoadBalancer' || undefined,
  })(withFields(spec, { sessionAffinityConfig: sessionAffinity === 'None' ? undefined : timed }));
}

function addressModes(object: JsonObject): JsonObject {
  if (valueAt(object, 'spec', 'type') !== 'LoadBalancer') return object;
  const balancer = asObject(valueAt(object, 'status', 'loadBalancer'));
  const moded = inEach(balancer, 'ingress', (point) => (point.ip ? defaults({ ipMode: 'VIP' })(point) : point));
  return withPath(object, ['status', 'loadBalancer'], moded);
}

const rolling =
  (limits: JsonObject): Defaulter =>
  (given) => {
    const strategy = defaults({ type: 'RollingUpdate' })(given);
    if (strategy.type !== 'RollingUpdate') return strategy;
    return withFields(strategy, { rollingUpdate: defaults(limits)(asObject(strategy.rollingUpdate)) });
  };

function statefulSetSpec(spec: JsonObject): JsonObject {
  const retained = defaults({ whenDeleted: 'Retain', whenScaled: 'Retain' });
  const persistentVolumeClaimRetentionPolicy = retained(asObject(spec.persistentVolumeClaimRetentionPolicy));
  return defaults({ podManagementPolicy: 'OrderedReady', replicas: 1, revisionHistoryLimit: 10 })(
    withFields(spec, { persistentVolumeClaimRetentionPolicy }),
  );
}

function job(object: JsonObject): JsonObject {
  const given = asObject(object.spec);
  const spec = defaults({
    completions: given.parallelism === undefined ? 1 : undefined,
    parallelism: 1,
    backoffLimit: given.backoffLimitPerIndex === undefined ? 6 : MAX_INT32,
    completionMode: 'NonIndexed',
    suspend: false,
    podReplacementPolicy: given.podFailurePolicy ? 'Failed' : 'TerminatingOrFailed',
    manualSelector: false,
  })(given);
  return withTemplateLabels(withFields(object, { spec }));
}

/** A Job without labels of its own has its template's. */
export function withTemplateLabels<Job extends JsonObject>(object: Job): Job {
  const labels = valueAt(object, 'spec', 'template', 'metadata', 'labels');
  const inherits = labels && isEmpty(asObject(valueAt(object, 'metadata', 'labels')));
  return inherits ? withPath(object, ['metadata', 'labels'], labels) : object;
}

const policy = (type: string, value: number): Json => ({ type, value, periodSeconds: 15 });
const SCALING: JsonObject = {
  scaleUp: {
    stabilizationWindowSeconds: 0,
    selectPolicy: 'Max',
    policies: [policy('Pods', 4), policy('Percent', 100)],
  },
  scaleDown: { selectPolicy: 'Max', policies: [policy('Percent', 100)] },
};
const CPU_METRIC = {
  type: 'Resource',
  resource: { name: 'cpu', target: { type: 'Utilization', averageUtilization: 80 } },
};

const ifEmpty = (parent: JsonObject, list: string, items: readonly Json[]): JsonObject =>
  asList(parent[list]).length > 0 ? parent : withFields(parent, { [list]: items });

function secret(given: JsonObject): JsonObject {
  const object = defaults({ type: 'Opaque' })(given);
  if (!object.stringData) return object;
  const encoded = mapFields(asObject(object.stringData), (value) => Buffer.from(String(value)).toString('base64'));
  return withFields(object, {
    data: isEmpty(encoded) ? object.data : withFields(asObject(object.data), encoded),
    stringData: undefined,
  });
}

const readableByAll = defaults({ defaultMode: 0o644 });

export const STRUCT_DEFAULTS: Readonly<Record<string, Defaulter>> = {
  Secret: secret,
  Namespace: (object) => {
    const name = valueAt(object, 'metadata', 'name');
    return name ? withPath(object, ['metadata', 'labels', 'kubernetes.io/metadata.name'], name) : object;
  },
  NamespaceStatus: defaults({ phase: 'Active' }),
  Service: addressModes,
  ServiceSpec: service,
  ServicePort: (port) => (port.targetPort ? port : withFields(port, { targetPort: port.port })),
  PersistentVolumeClaim: (claim) => withFields(claim, { apiVersion: 'v1', kind: 'PersistentVolumeClaim' }),
  PersistentVolumeClaimSpec: defaults({ volumeMode: 'Filesystem' }),
  PersistentVolumeClaimStatus: defaults({ phase: 'Pending' }),
  PersistentVolumeSpec: defaults({ persistentVolumeReclaimPolicy: 'Retain', volumeMode: 'Filesystem' }),
  StorageClass: defaults({ reclaimPolicy: 'Delete', volumeBindingMode: 'Immediate' }),

  Pod: pod,
  PodSpec: (spec) => {
    // The deprecated alias and the field fill each other in.
    const account = spec.serviceAccountName ?? spec.serviceAccount;
    return podSpec(withFields(spec, { serviceAccountName: account, serviceAccount: account }));
  },
  Container: container,
  EphemeralContainer: container,
  Probe: defaults({ timeoutSeconds: 1, periodSeconds: 10, successThreshold: 1, failureThreshold: 3 }),
  HTTPGetAction: defaults({ path: '/', scheme: 'HTTP' }),
  ObjectFieldSelector: defaults({ apiVersion: 'v1' }),
  Volume: (volume) => (Object.keys(volume).length === 1 ? { ...volume, emptyDir: {} } : volume),
  HostPathVolumeSource: defaults({ type: '' }),
  SecretVolumeSource: readableByAll,
  ConfigMapVolumeSource: readableByAll,
  DownwardAPIVolumeSource: readableByAll,
  ProjectedVolumeSource: readableByAll,
  ServiceAccountTokenProjection: defaults({ expirationSeconds: 3600 }),

  DeploymentSpec: defaults({ replicas: 1, revisionHistoryLimit: 10, progressDeadlineSeconds: 600 }),
  DeploymentStrategy: rolling({ maxUnavailable: '25%', maxSurge: '25%' }),
  ReplicaSetSpec: defaults({ replicas: 1 }),
  DaemonSet: (object) => {
    const path = ['metadata', 'annotations', TEMPLATE_GENERATION];
    return withPath(object, path, valueAt(object, ...path) ?? '0');
  },
  DaemonSetSpec: defaults({ revisionHistoryLimit: 10 }),
  DaemonSetUpdateStrategy: rolling({ maxUnavailable: 1, maxSurge: 0 }),
  StatefulSetSpec: statefulSetSpec,
  StatefulSetUpdateStrategy: (given) => (given.type && !given.rollingUpdate ? given : rolling({ partition: 0 })(given)),
  Job: job,
  PodFailurePolicyOnPodConditionsPattern: (pattern) => withFields(pattern, { status: pattern.status || 'True' }),
  CronJobSpec: defaults({
    concurrencyPolicy: 'Allow',
    suspend: false,
    successfulJobsHistoryLimit: 3,
    failedJobsHistoryLimit: 1,
  }),
  HorizontalPodAutoscalerSpec: (spec) => ifEmpty(defaults({ minReplicas: 1 })(spec), 'metrics', [CPU_METRIC]),
  HorizontalPodAutoscalerBehavior: (behavior) =>
    withFields(
      behavior,
      mapFields(SCALING, (rules, direction) => defaults(asObject(rules))(asObject(behavior[direction]))),
    ),

  NetworkPolicyPort: defaults({ protocol: 'TCP' }),
  NetworkPolicySpec: (spec) =>
    ifEmpty(spec, 'policyTypes', asList(spec.egress).length > 0 ? ['Ingress', 'Egress'] : ['Ingress']),
  RoleRef: (role) => withFields(role, { apiGroup: role.apiGroup || RBAC_GROUP }),
  Subject: (subject) =>
    subject.kind === 'User' || subject.kind === 'Group' ? defaults({ apiGroup: RBAC_GROUP })(subject) : subject,
};
