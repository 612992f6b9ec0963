// Valid manifests of the built-in kinds, without their names. Each list starts with the plainest.
const labels = { app: 'web' };
const selector = { matchLabels: labels };
const plain = { containers: [{ name: 'app', image: 'app:1' }] };
const claim = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
const withContainer = (fields, more = {}) => ({ containers: [{ ...plain.containers[0], ...fields }], ...more });
const REQUIRED = 'requiredDuringSchedulingIgnoredDuringExecution';
const PREFERRED = 'preferredDuringSchedulingIgnoredDuringExecution';
const zones = { matchExpressions: [{ key: 'zone', operator: 'In', values: ['a'] }] };
const items = [{ key: 'a', path: 'a', mode: 256 }];

const pods = [
  plain,
  withContainer({
    image: 'app',
    imagePullPolicy: 'Never',
    ports: [
      { name: 'http', containerPort: 80 },
      { name: 'dns', containerPort: 53, protocol: 'UDP', hostPort: 53 },
    ],
    resources: { requests: { cpu: 0.5, memory: '1024Mi' }, limits: { cpu: '1', memory: '1Gi', 'example.com/gpu': 1 } },
  }),
  withContainer({
    env: [
      { name: 'A', value: 'x' },
      { name: 'B', valueFrom: { fieldRef: { fieldPath: 'metadata.name' } } },
      { name: 'C', valueFrom: { secretKeyRef: { name: 'a', key: 'a' } } },
      { name: 'D', valueFrom: { resourceFieldRef: { resource: 'limits.cpu', divisor: '1m' } } },
    ],
    envFrom: [{ prefix: 'P', configMapRef: { name: 'a' } }],
  }),
  withContainer({
    livenessProbe: { httpGet: { port: 'http', scheme: 'HTTPS', httpHeaders: [{ name: 'A', value: 'a' }] } },
    readinessProbe: { grpc: { port: 80 }, periodSeconds: 5, successThreshold: 2 },
    startupProbe: { tcpSocket: { port: 80 }, successThreshold: 1, terminationGracePeriodSeconds: 5 },
    lifecycle: { postStart: { exec: { command: ['true'] } }, preStop: { sleep: { seconds: 5 } } },
  }),
  withContainer(
    {
      volumeMounts: [
        { name: 'a', mountPath: '/a', subPath: 'a' },
        { name: 'b', mountPath: '/b', mountPropagation: 'None' },
      ],
    },
    {
      volumes: [
        { name: 'a', configMap: { name: 'a', items } },
        { name: 'b', emptyDir: { sizeLimit: '1Gi' } },
        { name: 'c', hostPath: { path: '/c', type: 'Directory' } },
        { name: 'd', persistentVolumeClaim: { claimName: 'a' } },
      ],
    },
  ),
  {
    ...plain,
    serviceAccountName: 'web',
    volumes: [
      {
        name: 'a',
        projected: {
          sources: [
            { secret: { name: 'a', items } },
            { downwardAPI: { items: [{ path: 'b', fieldRef: { fieldPath: 'metadata.labels' } }] } },
          ],
        },
      },
      { name: 'b', nfs: { server: 'a', path: '/a' } },
      { name: 'c', csi: { driver: 'example.com' } },
      { name: 'd', ephemeral: { volumeClaimTemplate: { spec: claim } } },
    ],
  },
  withContainer(
    { securityContext: { runAsUser: 1, allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } } },
    {
      initContainers: [
        { name: 'first', image: 'app:1' },
        { name: 'proxy', image: 'app:1', restartPolicy: 'Always', readinessProbe: { tcpSocket: { port: 80 } } },
      ],
      securityContext: {
        fsGroup: 1,
        fsGroupChangePolicy: 'Always',
        seccompProfile: { type: 'RuntimeDefault' },
        sysctls: [{ name: 'net.a', value: '1' }],
      },
    },
  ),
  {
    ...plain,
    nodeSelector: { disk: 'fast' },
    tolerations: [{ key: 'a', operator: 'Equal', value: 'a', effect: 'NoExecute', tolerationSeconds: 5 }],
    topologySpreadConstraints: [
      { maxSkew: 1, topologyKey: 'zone', whenUnsatisfiable: 'DoNotSchedule', labelSelector: selector },
    ],
    affinity: {
      nodeAffinity: { [REQUIRED]: { nodeSelectorTerms: [zones] } },
      podAntiAffinity: { [PREFERRED]: [{ weight: 1, podAffinityTerm: { topologyKey: 'zone', labelSelector: zones } }] },
    },
  },
  withContainer(
    { ports: [{ containerPort: 80 }] },
    {
      ...{ hostNetwork: true, hostname: 'a', priorityClassName: 'a', dnsPolicy: 'None', os: { name: 'linux' } },
      dnsConfig: { nameservers: ['192.0.2.1'], searches: ['example.com.'], options: [{ name: 'ndots', value: '1' }] },
      hostAliases: [{ ip: '192.0.2.1', hostnames: ['a'] }],
    },
  ),
];

const specs = (...all) => all.map((spec) => ({ spec }));
const running = (spec = plain) => ({ selector, template: { metadata: { labels }, spec } });
const finishing = (spec = plain) => ({ template: { spec: { ...spec, restartPolicy: 'Never' } } });
const web = { selector: labels, ports: [{ port: 80 }] };
const twoPorts = [
  { name: 'http', port: 80, targetPort: 'http', appProtocol: 'http' },
  { name: 'dns', port: 53, protocol: 'UDP' },
];
const backend = { service: { name: 'web', port: { number: 80 } } };
const rule = { apiGroups: [''], resources: ['pods'], verbs: ['get'] };
const account = { kind: 'ServiceAccount', name: 'a', namespace: 'a' };
const binding = (kind) => [
  { roleRef: { kind, name: 'a' }, subjects: [account] },
  {
    roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind, name: 'a' },
    subjects: [{ kind: 'Group', name: 'a:b' }, account],
  },
];
const scaled = { scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' }, maxReplicas: 3 };

export const MANIFESTS = {
  'v1 Pod': specs(...pods),
  'v1 Service': specs(
    web,
    { ...web, ports: twoPorts, sessionAffinity: 'ClientIP', externalIPs: ['192.0.2.1'] },
    { ...web, type: 'NodePort' },
    { type: 'NodePort', ports: twoPorts, internalTrafficPolicy: 'Local', ipFamilyPolicy: 'PreferDualStack' },
    { ...web, type: 'LoadBalancer', externalTrafficPolicy: 'Local', loadBalancerSourceRanges: ['192.0.2.0/24'] },
    { ...web, type: 'LoadBalancer', allocateLoadBalancerNodePorts: false, loadBalancerClass: 'example.com/a' },
    { selector: labels, clusterIP: 'None' },
    { type: 'ExternalName', externalName: 'example.com' },
  ),
  'v1 PersistentVolumeClaim': [
    { spec: claim, status: { phase: 'Bound', capacity: { storage: '1Gi' } } },
    ...specs(
      { ...claim, resources: { requests: { storage: '2Gi' } } },
      { ...claim, storageClassName: 'fast', volumeName: 'a', volumeMode: 'Filesystem' },
      { ...claim, selector, dataSource: { kind: 'PersistentVolumeClaim', name: 'a' } },
    ),
  ],
  'apps/v1 Deployment': specs(...pods.map(running), {
    ...running(),
    ...{
      minReadySeconds: 5,
      progressDeadlineSeconds: 60,
      strategy: { rollingUpdate: { maxSurge: 0, maxUnavailable: '50%' } },
    },
  }),
  'apps/v1 ReplicaSet': specs(running(), { ...running(), replicas: 2 }),
  'apps/v1 StatefulSet': [
    { spec: running(), status: { replicas: 1, readyReplicas: 1 } },
    ...specs(
      { ...running(), replicas: 2, updateStrategy: { type: 'OnDelete' }, ordinals: { start: 1 } },
      { ...running(), serviceName: 'web', podManagementPolicy: 'Parallel', updateStrategy: { type: 'RollingUpdate' } },
      {
        ...running(withContainer({ volumeMounts: [{ name: 'data', mountPath: '/data' }] })),
        volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: claim }],
        persistentVolumeClaimRetentionPolicy: { whenDeleted: 'Delete' },
      },
    ),
  ],
  'apps/v1 DaemonSet': [
    { spec: running(), status: { numberReady: 1 } },
    ...specs(
      { ...running(pods[1]), updateStrategy: { type: 'OnDelete' } },
      { ...running(), minReadySeconds: 5, updateStrategy: { rollingUpdate: { maxSurge: '10%', maxUnavailable: 0 } } },
    ),
  ],
  'batch/v1 Job': specs(
    finishing(),
    { ...finishing(), parallelism: 2, completions: 1, backoffLimit: 1, ttlSecondsAfterFinished: 5, suspend: true },
    {
      template: { metadata: { labels }, spec: { ...plain, restartPolicy: 'OnFailure', nodeSelector: labels } },
      suspend: true,
    },
    { ...finishing(), completionMode: 'Indexed', completions: 2, backoffLimitPerIndex: 1 },
    {
      ...finishing(),
      podFailurePolicy: { rules: [{ action: 'FailJob', onExitCodes: { operator: 'In', values: [1, 2] } }] },
    },
  ),
  'batch/v1 CronJob': specs(
    ...['0 3 * * *', '*/5 1-4 1,15 jan MON', '@daily', '@every 1h', '0 24 * * 7', '5-1 * * * *', '0 0 0 * * *'].map(
      (schedule) => ({ schedule, jobTemplate: { spec: finishing() } }),
    ),
    {
      schedule: '0 3 * * *',
      timeZone: 'Etc/UTC',
      concurrencyPolicy: 'Forbid',
      failedJobsHistoryLimit: 0,
      jobTemplate: { spec: { ...finishing(), backoffLimit: 0 } },
    },
  ),
  'networking.k8s.io/v1 Ingress': specs(
    { defaultBackend: backend },
    {
      ingressClassName: 'a',
      rules: [{ host: 'example.com', http: { paths: [{ path: '/', pathType: 'Prefix', backend }] } }],
    },
    {
      tls: [{ hosts: ['*.example.com'], secretName: 'a' }],
      rules: [
        {
          http: {
            paths: [
              { pathType: 'ImplementationSpecific', backend: { service: { name: 'web', port: { name: 'http' } } } },
            ],
          },
        },
      ],
    },
  ),
  'networking.k8s.io/v1 NetworkPolicy': specs(
    { podSelector: {}, policyTypes: ['Ingress'] },
    { podSelector: selector, ingress: [{ from: [{ namespaceSelector: zones }], ports: [{ port: 80, endPort: 90 }] }] },
    {
      egress: [
        {
          to: [{ ipBlock: { cidr: '192.0.2.0/24', except: ['192.0.2.0/28'] } }],
          ports: [{ port: 'dns', protocol: 'UDP' }],
        },
      ],
    },
  ),
  'autoscaling/v2 HorizontalPodAutoscaler': specs(
    scaled,
    {
      ...scaled,
      minReplicas: 2,
      metrics: [
        { type: 'Resource', resource: { name: 'cpu', target: { type: 'Utilization', averageUtilization: 50 } } },
      ],
    },
    {
      ...scaled,
      metrics: [{ type: 'External', external: { metric: { name: 'a' }, target: { type: 'Value', value: '1' } } }],
    },
    {
      ...scaled,
      behavior: {
        scaleDown: { stabilizationWindowSeconds: 5, policies: [{ type: 'Pods', value: 1, periodSeconds: 5 }] },
      },
    },
  ),
  'policy/v1 PodDisruptionBudget': specs(
    { selector, minAvailable: 1 },
    { selector, maxUnavailable: '50%', unhealthyPodEvictionPolicy: 'AlwaysAllow' },
  ),
  'rbac.authorization.k8s.io/v1 Role': [{ rules: [rule] }, { rules: [rule, { ...rule, resourceNames: ['a'] }] }],
  'rbac.authorization.k8s.io/v1 ClusterRole': [
    { rules: [rule, { nonResourceURLs: ['/metrics'], verbs: ['get'] }] },
    { aggregationRule: { clusterRoleSelectors: [selector] } },
  ],
  'rbac.authorization.k8s.io/v1 RoleBinding': binding('Role'),
  'rbac.authorization.k8s.io/v1 ClusterRoleBinding': binding('ClusterRole'),
  'coordination.k8s.io/v1 Lease': specs(
    { holderIdentity: 'a', leaseDurationSeconds: 15 },
    { holderIdentity: 'b', leaseTransitions: 1, renewTime: '2025-01-01T01:00:00.000001+01:00' },
  ),
  'storage.k8s.io/v1 StorageClass': [
    { provisioner: 'example.com/a' },
    {
      provisioner: 'example.com/a',
      reclaimPolicy: 'Delete',
      volumeBindingMode: 'Immediate',
      allowVolumeExpansion: true,
    },
  ],
};
