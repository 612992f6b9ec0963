// Source: kubernetes/api v0.34.3, core/v1/types.go; kubernetes v1.34.3, pkg/apis/core/v1/defaults.go.
import type { JsonObject } from '../../../src/engine/json.js';
import { withFields } from '../plain-data.js';
import {
  always,
  atomic,
  defaults,
  each,
  flag,
  integer,
  intOrString,
  keyedList,
  listOf,
  mapOf,
  openStruct,
  pointer,
  struct,
  text,
} from '../schema/go-types.js';
import { objectMeta } from '../schema/object-meta.js';
import { ANY, type Schema } from '../schema/schema.js';
import { localReference } from './core.js';
import { quantity } from './quantity.js';

const texts = listOf(text);
const opaqueList = listOf(ANY);
const [optionalText, optionalFlag, optionalInteger] = [pointer(text), pointer(flag), pointer(integer)];
const requiredText = always(text);

export const labelSelector: Schema = atomic(
  struct({
    matchLabels: mapOf(text),
    matchExpressions: listOf(struct({ ...each(requiredText, 'key operator'), values: texts })),
  }),
);

const fieldRef = atomic(struct({ apiVersion: text, fieldPath: requiredText }, defaults({ apiVersion: 'v1' })));
const resourceFieldRef = atomic(struct({ containerName: text, resource: requiredText, divisor: always(quantity) }));
const keyRef = atomic(struct({ name: text, key: requiredText, optional: optionalFlag }));
const sourceRef = struct({ name: text, optional: optionalFlag });
const valueFrom = struct({
  fieldRef,
  resourceFieldRef,
  configMapKeyRef: keyRef,
  secretKeyRef: keyRef,
  fileKeyRef: atomic(openStruct),
});

const port = always(intOrString);
const handlers = {
  exec: struct({ command: texts }),
  httpGet: struct(
    { ...each(text, 'path host scheme'), port, httpHeaders: opaqueList },
    defaults({ path: '/', scheme: 'HTTP' }),
  ),
  tcpSocket: struct({ port, host: text }),
};
const hook = struct({ ...handlers, sleep: struct({ seconds: always(integer) }) });
const probe = struct(
  {
    ...handlers,
    grpc: struct({ port: always(integer), service: optionalText }, defaults({ service: '' })),
    ...each(integer, 'initialDelaySeconds timeoutSeconds periodSeconds successThreshold failureThreshold'),
    terminationGracePeriodSeconds: optionalInteger,
  },
  defaults({ timeoutSeconds: 1, periodSeconds: 10, successThreshold: 1, failureThreshold: 3 }),
);

const security = {
  ...each(optionalInteger, 'runAsUser runAsGroup'),
  runAsNonRoot: optionalFlag,
  ...each(struct({ type: requiredText, localhostProfile: optionalText }), 'seccompProfile appArmorProfile'),
  seLinuxOptions: struct(each(text, 'user role type level')),
  windowsOptions: openStruct,
};

const resources = struct({
  ...each(mapOf(quantity), 'limits requests'),
  claims: { ...keyedList(struct({ name: requiredText, request: text }), 'name'), mergeKey: undefined },
});

function containerDefaults(container: JsonObject): JsonObject {
  const [name = '', digest] = String(container.image ?? '').split('@');
  const tag = /:([^:/]+)$/.exec(name)?.[1] ?? (digest || !name ? '' : 'latest');
  return defaults({
    imagePullPolicy: tag === 'latest' ? 'Always' : 'IfNotPresent',
    terminationMessagePath: '/dev/termination-log',
    terminationMessagePolicy: 'File',
  })(container);
}

const containerPort = struct(
  {
    ...each(text, 'name hostIP'),
    hostPort: integer,
    containerPort: { ...always(integer), default: 0 },
    protocol: { ...text, default: 'TCP' },
  },
  defaults({ protocol: 'TCP' }),
);

const volumeMount = struct({
  ...each(requiredText, 'name mountPath'),
  readOnly: flag,
  ...each(text, 'subPath subPathExpr'),
  ...each(optionalText, 'mountPropagation recursiveReadOnly'),
});

const container = struct(
  {
    name: requiredText,
    ...each(text, 'image workingDir terminationMessagePath terminationMessagePolicy imagePullPolicy'),
    ...each(texts, 'command args'),
    ...each(flag, 'stdin stdinOnce tty'),
    ...each(probe, 'livenessProbe readinessProbe startupProbe'),
    ...each(opaqueList, 'resizePolicy restartPolicyRules'),
    restartPolicy: optionalText,
    ports: keyedList(containerPort, 'containerPort', 'protocol'),
    env: keyedList(struct({ name: requiredText, value: text, valueFrom }), 'name'),
    envFrom: listOf(struct({ prefix: text, configMapRef: sourceRef, secretRef: sourceRef })),
    resources: always(resources),
    volumeMounts: keyedList(volumeMount, 'mountPath'),
    volumeDevices: keyedList(struct(each(requiredText, 'name devicePath')), 'devicePath'),
    lifecycle: struct({ postStart: hook, preStop: hook, stopSignal: optionalText }),
    securityContext: struct({
      ...security,
      ...each(optionalFlag, 'privileged readOnlyRootFilesystem allowPrivilegeEscalation'),
      capabilities: struct(each(texts, 'add drop')),
      procMount: optionalText,
    }),
  },
  containerDefaults,
);

const withMode = (fields: Record<string, Schema>): Schema =>
  struct({ ...fields, defaultMode: optionalInteger }, defaults({ defaultMode: 420 }));
const downwardItems = listOf(struct({ path: requiredText, fieldRef, resourceFieldRef, mode: optionalInteger }));
const projection = struct({
  ...each(openStruct, 'secret configMap clusterTrustBundle podCertificate'),
  downwardAPI: struct({ items: downwardItems }),
  serviceAccountToken: struct(
    { audience: text, expirationSeconds: optionalInteger, path: requiredText },
    defaults({ expirationSeconds: 3600 }),
  ),
});
const OTHER_VOLUMES =
  'gcePersistentDisk awsElasticBlockStore gitRepo nfs iscsi glusterfs rbd flexVolume cinder cephfs flocker fc azureFile ' +
  'vsphereVolume quobyte azureDisk photonPersistentDisk portworxVolume scaleIO storageos csi ephemeral image';

const volume = struct(
  {
    name: requiredText,
    ...each(openStruct, OTHER_VOLUMES),
    emptyDir: struct({ medium: text, sizeLimit: pointer(quantity) }),
    hostPath: struct({ path: requiredText, type: optionalText }, defaults({ type: '' })),
    persistentVolumeClaim: struct({ claimName: requiredText, readOnly: flag }),
    secret: withMode({ secretName: text, items: opaqueList, optional: optionalFlag }),
    configMap: withMode({ name: text, items: opaqueList, optional: optionalFlag }),
    downwardAPI: withMode({ items: downwardItems }),
    projected: withMode({ sources: always(listOf(projection)) }),
  },
  (value) => (Object.keys(value).length === 1 ? { ...value, emptyDir: {} } : value),
);

const PREFERRED = 'preferredDuringSchedulingIgnoredDuringExecution';
const REQUIRED = 'requiredDuringSchedulingIgnoredDuringExecution';
const podAffinity = struct(each(opaqueList, `${PREFERRED} ${REQUIRED}`));
const spreadConstraint = struct({
  ...each(requiredText, 'topologyKey whenUnsatisfiable'),
  ...each(optionalText, 'nodeAffinityPolicy nodeTaintsPolicy'),
  maxSkew: always(integer),
  minDomains: optionalInteger,
  labelSelector,
  matchLabelKeys: texts,
});

const podDefaults = defaults({
  restartPolicy: 'Always',
  terminationGracePeriodSeconds: 30,
  dnsPolicy: 'ClusterFirst',
  securityContext: {},
  schedulerName: 'default-scheduler',
});

const podSpec = struct(
  {
    containers: always(keyedList(container, 'name')),
    ...each(keyedList(container, 'name'), 'initContainers ephemeralContainers'),
    volumes: keyedList({ ...volume, retainKeys: true }, 'name'),
    ...each(text, 'restartPolicy dnsPolicy serviceAccountName serviceAccount nodeName hostname subdomain'),
    ...each(text, 'schedulerName priorityClassName'),
    ...each(optionalText, 'runtimeClassName preemptionPolicy hostnameOverride'),
    ...each(optionalInteger, 'terminationGracePeriodSeconds activeDeadlineSeconds priority'),
    ...each(flag, 'hostNetwork hostPID hostIPC'),
    ...each(
      optionalFlag,
      'automountServiceAccountToken shareProcessNamespace enableServiceLinks setHostnameAsFQDN hostUsers',
    ),
    ...each(opaqueList, 'tolerations readinessGates'),
    ...each(keyedList(openStruct, 'name'), 'schedulingGates resourceClaims'),
    nodeSelector: atomic(mapOf(text)),
    imagePullSecrets: keyedList(localReference, 'name'),
    hostAliases: keyedList(struct({ ip: requiredText, hostnames: texts }), 'ip'),
    topologySpreadConstraints: keyedList(spreadConstraint, 'topologyKey', 'whenUnsatisfiable'),
    affinity: struct({
      nodeAffinity: struct({ [PREFERRED]: opaqueList, [REQUIRED]: atomic(openStruct) }),
      podAffinity,
      podAntiAffinity: podAffinity,
    }),
    securityContext: struct({
      ...security,
      fsGroup: optionalInteger,
      ...each(optionalText, 'fsGroupChangePolicy supplementalGroupsPolicy seLinuxChangePolicy'),
      ...each(opaqueList, 'supplementalGroups sysctls'),
    }),
    dnsConfig: struct({ ...each(texts, 'nameservers searches'), options: opaqueList }),
    os: struct({ name: requiredText }),
    overhead: mapOf(quantity),
    resources,
  },
  (spec) => {
    // The deprecated alias and the field fill each other in.
    const account = spec.serviceAccountName ?? spec.serviceAccount;
    return podDefaults(withFields(spec, { serviceAccountName: account, serviceAccount: account }));
  },
);

export const podTemplate: Schema = always(struct({ metadata: objectMeta, spec: always(podSpec) }));
