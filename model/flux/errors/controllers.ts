import { cause, defineSites, FLUX_PODS } from './site.js';

const POD = 'kubectl describe pods -n flux-system';
const FLUX_POD = /-controller|flux/;

/** A controller as a whole does not work. */
export const CONTROLLERS = defineSites(
  'controller-runtime pkg/manager; client-go tools/leaderelection and tools/cache; the kubelet; flux2 cmd/flux',
  {
    outOfMemory: {
      says: ['OOMKilled', 'out of memory', 'Exit Code: 137'],
      means: 'A container was killed for using more memory than its limit.',
      retry: 'futile',
      causes: [
        cause(
          'The limit is too low for the work: a large Helm index, chart or repository, or many objects at once.',
          'Raise the limit, lower --concurrent, or use OCI repositories.',
        ),
        cause(
          'The controller caches every Secret and ConfigMap in the cluster.',
          'Upgrade Flux, and leave the feature gate CacheSecretsAndConfigMaps off.',
          { until: '0.39.0' },
        ),
        cause('This release leaks memory.', 'Upgrade Flux.'),
      ],
      check: POD,
    },
    crashing: {
      says: ['CrashLoopBackOff', 'Liveness probe failed', 'Readiness probe failed', 'deployment not ready'],
      within: FLUX_POD,
      role: 'sequel',
      means: 'A controller does not stay up, so none of its objects are reconciled.',
      retry: 'hopeful',
      causes: [
        cause(
          'It cannot reach the API server, or the kubelet cannot reach it: the pod network, a NetworkPolicy or a proxy is in the way.',
          'Mend the CNI, and add the API server to NO_PROXY.',
        ),
        cause('It runs out of memory.', 'Raise its limit.'),
        cause('Its CRDs or its flags are of another release than its image.', 'Install all of one release.'),
      ],
      check: 'kubectl logs -n flux-system deployment/CONTROLLER --previous',
    },
    podFails: {
      says: ['CrashLoopBackOff', 'CreateContainerConfigError', 'Init:Error', 'FailedMount'],
      within: /^(?!.*(?:-controller|flux))/,
      role: 'sequel',
      means:
        'A pod crashes, or lacks a Secret, a ConfigMap or a volume. Flux notices that only while it waits for a rollout.',
      retry: 'hopeful',
      fix: 'Mend what the log and the events of the pod name.',
      check: 'kubectl describe pod NAME -n NAMESPACE',
    },
    notStarted: {
      says: [
        'ImagePullBackOff',
        'ErrImagePull',
        'InvalidImageName',
        'exec format error',
        'FailedScheduling',
        'nodes are available',
        '0/1 Pending',
      ],
      role: 'vague',
      means: 'A pod cannot start: its image cannot be pulled or run, or no node takes it.',
      retry: 'hopeful',
      fix: "Mend what the pod's events name: the image and its pull secret, the architecture, taints or resources.",
      check: POD,
    },
    leaseLost: {
      says: [
        'leader election lost',
        'failed to renew lease',
        'error retrieving resource lock',
        'Failed to update lock',
      ],
      role: 'vague',
      means:
        'The controller could not renew its lease with the API server in time. When it loses the lease it exits, in the middle of any work.',
      retry: 'hopeful',
      causes: [
        cause(
          'The API server is slow or out of reach.',
          'Check the control plane, or raise --leader-election-lease-duration and --leader-election-renew-deadline.',
        ),
        cause('The controller is starved of CPU.', 'Raise its CPU limit.'),
      ],
      check: FLUX_PODS,
    },
    cacheNotSynced: {
      says: [
        'timed out waiting for cache to be synced',
        'caches to sync',
        'if kind is a CRD, it should be installed before calling Start',
      ],
      within: /fail|timed out|should be/,
      role: 'vague',
      means: 'The controller could not list a kind that it watches, so it does not start.',
      retry: 'futile',
      causes: [
        cause(
          'The CRDs are of another release than the controller, or one is missing.',
          'Install the CRDs of the same release.',
        ),
        cause(
          'Its account may not list that kind, as when Flux is in another namespace than its bindings say.',
          'Correct the bindings.',
        ),
        cause(
          'One object cannot be decoded, or there are too many to list in time.',
          'See the lines before it in the log.',
        ),
      ],
    },
    durationInvalid: {
      says: ['time: unknown unit', 'time: invalid duration', 'time: missing unit in duration'],
      means:
        'An object has an interval or a timeout that Go cannot read, such as 1d. While it is stored, the controller can list no object of that kind.',
      retry: 'futile',
      fix: 'Write it in hours, minutes or seconds, such as 24h.',
      needs: [],
    },
    diskFails: {
      says: [
        'no space left on device',
        'read-only file system',
        ': permission denied',
        'too many open files',
        'exceeds the total limit',
        'low on resource: ephemeral-storage',
      ],
      within: /\/tmp|\/data|mkdir|open |space|open files|ephemeral/,
      means: 'The controller cannot write or read its own files.',
      retry: 'futile',
      causes: [
        cause('Its volume is full.', 'Give it more room, or leave files out with spec.ignore.', {
          only: /space|limit|ephemeral/,
        }),
        cause(
          'Its /tmp or /data is not writable by its user, or a file in the artifact has a mode that keeps it out.',
          'Mount an emptyDir there, set fsGroup, or correct the mode.',
          { only: /denied|read-only/ },
        ),
        cause('Connections or files leak, or the limit of the node is low.', 'Restart it, and upgrade Flux.', {
          only: /open files/,
        }),
      ],
    },
    panics: {
      says: [
        'panic: runtime error',
        'invalid memory address or nil pointer dereference',
        'Observed a panic',
        'http: panic serving',
        'fatal error: concurrent map',
        'SIGSEGV',
      ],
      role: 'vague',
      means: 'The program crashed, which is a bug in it.',
      retry: 'futile',
      causes: [
        cause(
          'An object has a combination of fields, often a missing optional one, that this release does not expect.',
          'Suspend or complete the object that the log names, and upgrade Flux.',
        ),
      ],
      check: 'kubectl logs -n flux-system deployment/CONTROLLER --previous',
    },
    tagDatabase: {
      says: ['unable to open the Badger database'],
      role: 'opaque',
      means: 'image-reflector-controller cannot open its database of tags, and does not start.',
      retry: 'futile',
      causes: [
        cause(
          'The node has too little memory or address space for it, as 32-bit boards do.',
          'Add swap, or lower --storage-value-log-file-size.',
        ),
        cause('Its volume is not writable, or another pod holds the lock.', 'Set fsGroup, and run one replica.'),
      ],
    },
    flagUnknown: {
      says: ['unknown flag: --', "feature-gate '{name}' not supported", 'flag provided but not defined'],
      means: 'The program was started with a flag or a feature gate that its release does not have.',
      retry: 'futile',
      fix: 'Remove the flag, or give it only to the controller that has it.',
    },
    kubernetesTooOld: {
      says: ['Kubernetes version {version} does not match'],
      means: 'The cluster is older than this release of the flux command supports.',
      retry: 'futile',
      fix: 'Upgrade Kubernetes, or use an older release of Flux.',
    },
    namespaceNotWatched: {
      says: ['because of unknown namespace for the cache'],
      role: 'opaque',
      means: 'The controller runs with --watch-all-namespaces=false, and the object is in another namespace.',
      retry: 'futile',
      fix: "Move the object to Flux's own namespace, or drop the flag.",
    },
    throttled: {
      says: ['due to client-side throttling'],
      role: 'routine',
      means: 'The program slowed its own requests to the API server down, as it does with many CRDs. That is no error.',
      retry: 'passing',
    },
    bootstrapPath: {
      says: ['sync path configuration ({path}) would overwrite path'],
      means: 'The cluster is bootstrapped already, with another --path.',
      retry: 'futile',
      fix: 'Use the same path, or run flux uninstall first.',
    },
    hostApiRefuses: {
      says: [
        '401 Bad credentials',
        'Resource not accessible by',
        'failed to get Git repository',
        'failed to create new Git repository',
        'Deploy keys are disabled',
        'key is already in use',
      ],
      role: 'vague',
      means: "The Git host's API refused the request.",
      retry: 'futile',
      causes: [
        cause(
          'The token is wrong, or lacks a permission, such as administration of the repository.',
          'Use a token that has it.',
        ),
        cause(
          'The owner is a user and --personal is missing, or the owner or the host name is wrong.',
          'Correct the flags.',
        ),
        cause(
          'The organisation forbids deploy keys, or the key belongs to another repository.',
          'Use --token-auth, or delete the Secret flux-system.',
          { clue: /deploy key|already in use/i },
        ),
      ],
    },
    bootstrapUnhealthy: {
      says: ['bootstrap failed with {count} health check failure', 'install failed: timeout waiting for'],
      role: 'sequel',
      means: "Flux's manifests were applied, and its controllers or its first sync did not become ready in time.",
      retry: 'hopeful',
      causes: [
        cause(
          'The pods cannot resolve or reach the Git host, or each other: cluster DNS, the CNI, a firewall or a proxy is in the way.',
          'Mend the network. If port 22 is closed, use --token-auth.',
        ),
        cause(
          'The pods do not start, because no node takes them or their images cannot be pulled.',
          'Mend what their events name.',
        ),
        cause(
          'The cluster has another domain than cluster.local, or the path has a manifest that fails.',
          'Pass --cluster-domain, or see the status of the Kustomization.',
        ),
      ],
      check: `${FLUX_PODS}; flux get all`,
    },
  },
);
