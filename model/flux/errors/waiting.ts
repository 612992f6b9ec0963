import { cel, shared } from '../common/messages.js';
import * as helm from '../helm/messages.js';
import * as kustomize from '../kustomize/messages.js';
import * as source from '../source/messages.js';
import { cause, defineSites, type ErrorSite, EVENTS, FLUX_PODS, whether } from './site.js';

const SUSPENDED = whether('Kustomization', ({ spec }) => spec?.suspend === true);

const SOURCES = 'flux get sources all --all-namespaces';

export const UNREADY_WORKLOAD = [
  cause(
    'A workload does not become ready, or did not then: its pods crash, cannot pull their image, cannot be scheduled, or lack a Secret or a volume.',
    'Mend what the events of the pods name.',
    { as: 'unready' },
  ),
  cause('The rollout is sound, but takes longer than spec.timeout.', 'Raise spec.timeout.', { as: 'slow' }),
];

/** An object waits for another, or is still at work. */
export const WAITING = defineSites(
  'kustomize-controller, helm-controller and source-controller internal/controller; fluxcd/pkg ssa and http/fetch',
  {
    dependencyNotReady: {
      says: [
        shared.dependencyNotReady,
        cel.notReady,
        'dependencies do not meet ready condition',
        'reason DependencyNotReady',
      ],
      on: ['Kustomization', 'HelmRelease'],
      role: 'sequel',
      means: 'It waits for an object in spec.dependsOn that is not Ready.',
      retry: 'hopeful',
      causes: [
        cause('The dependency fails, or is still at work. Its own message has the cause.', 'Diagnose the dependency.'),
        cause('The dependency has become Ready since, and this object looks again within 30 seconds.', 'Wait.'),
        cause(
          'The message is stale: the dependency is Ready by now, and this object has not rewritten its status, as in a loop of drift corrections.',
          'See its log for what it really does, and reconcile it, with --force for a HelmRelease.',
          { given: /(?:although|even though|even when|but)[^.]{0,60}\bready|wrong status|stale/i },
        ),
        cause(
          'The wait is a circle: the dependency waits, by dependsOn, wait or healthChecks, for something that this object brings.',
          'Drop one dependsOn, or turn off spec.wait on the parent.',
        ),
        cause(
          'The dependency is reconciled so often that it is seldom Ready when this object looks.',
          'Raise the interval of the dependency, or lower --requeue-dependency.',
        ),
      ],
      check: 'flux get all --all-namespaces --status-selector ready=false',
      needs: ['overtaken'],
    },
    dependencyBehind: {
      says: [kustomize.say.dependencyBehind],
      on: ['Kustomization'],
      role: 'sequel',
      means: 'Its dependency has the same source, and has not applied the latest revision of that yet.',
      retry: 'passing',
      causes: [
        cause('The dependency is suspended.', 'Resume it.', { as: 'overtaken', shown: SUSPENDED }),
        cause('A new commit is on its way through the dependencies.', 'Wait.', { as: 'overtaken' }),
      ],
      check: 'flux get kustomizations --all-namespaces',
      needs: ['overtaken'],
    },
    sourceNotReady: {
      says: [
        'Source artifact not found',
        'Source is not ready',
        source.chart.sourceHasNoArtifact,
        source.git.includeHasNoArtifact,
        source.generator.sourceNotReady,
      ],
      on: ['Kustomization', 'HelmChart', 'GitRepository', 'ArtifactGenerator'],
      role: 'sequel',
      means: 'Its source has no artifact to offer.',
      retry: 'hopeful',
      causes: [
        cause('The source fails to fetch. Its own message has the cause.', 'Diagnose the source.'),
        cause(
          'source-controller was restarted and lost its files, and has not fetched them again. It never does for a suspended source.',
          'Resume or reconcile the source.',
          { as: 'restarted' },
        ),
        cause(
          'source-controller is not running, or does not watch the source.',
          'Check its pod, and any sharding label.',
        ),
      ],
      check: SOURCES,
      needs: ['restarted', 'absent'],
    },
    chartNotReady: {
      says: [
        "HelmChart '{path}' is not ready",
        "OCIRepository '{path}' is not ready",
        helm.say.sourceUnobserved,
        helm.say.sourceHasNoArtifact,
      ],
      on: ['HelmRelease'],
      role: 'sequel',
      means: 'Its chart was not ready when it last looked.',
      retry: 'hopeful',
      causes: [
        cause(
          'The chart cannot be fetched: its name, its version or the credentials are wrong. The message of the HelmChart or the OCIRepository has the cause.',
          'Diagnose that object.',
        ),
        cause(
          'The source of the chart is not where sourceRef looks for it. Without a namespace, that is the namespace of the HelmRelease.',
          'Set spec.chart.spec.sourceRef.namespace.',
        ),
        cause(
          'source-controller is down, was just restarted and is fetching its charts again, or does not watch the chart.',
          'Check its pod, and any sharding label.',
        ),
        cause(
          'The chart is ready by now, and the message is stale: helm-controller has not come back to the release, as it waits for its interval, has all its workers busy, or keeps crashing.',
          'Reconcile the HelmRelease, check the pod of helm-controller, and upgrade Flux.',
          {
            clue: /pulled '\S+' chart|packaged '\S+' chart|Fetched revision: v?\d+\.|chart[^.]{0,30} is (?:ready|fine)/i,
          },
        ),
      ],
      check: SOURCES,
    },
    artifactLost: {
      says: [
        kustomize.say.artifactLost,
        helm.say.artifactLost,
        source.download.notFound,
        source.chart.indexLost,
        source.chart.archiveLost,
        'failed to download archive from {url} (status: 404',
        'failed to open source artifact',
      ],
      on: ['Kustomization', 'HelmRelease', 'HelmChart'],
      means: "The source's status names an artifact that source-controller does not have on its disk.",
      retry: 'hopeful',
      causes: [
        cause(
          'source-controller was restarted and lost its files. It does not fetch them again while the source is suspended or failing.',
          'Resume or reconcile the source. If the restarts go on, raise its memory limit.',
          { as: 'restarted' },
        ),
        cause(
          'The request reaches another server: a proxy, or a second replica or shard.',
          'Add .cluster.local. to NO_PROXY, and check --storage-adv-addr.',
          { only: /404|download/ },
        ),
      ],
      check: FLUX_PODS,
      needs: ['restarted'],
    },
    artifactServerDown: {
      says: [
        'failed to download archive',
        'failed to download artifact',
        'failed to download chart from',
        'giving up after {count} attempt',
      ],
      within: /source-controller.*(?:dial|lookup|giving up|timeout|EOF|status: 50)/,
      on: ['Kustomization', 'HelmRelease'],
      role: 'opaque',
      means: 'The controller cannot download the artifact from source-controller, inside the cluster.',
      retry: 'hopeful',
      causes: [
        cause(
          'The name of the Service does not resolve: the cluster domain is not cluster.local, or cluster DNS is broken.',
          'Bootstrap with --cluster-domain, or mend CoreDNS.',
          { only: /lookup|no such host/ },
        ),
        cause(
          'source-controller is not ready: it is restarting, was OOM-killed, or is not the leader.',
          'Check its pod, and raise its memory limit.',
          { clue: /OOM|CrashLoop/ },
        ),
        cause(
          'A NetworkPolicy, a firewall or a broken CNI blocks traffic between the pods.',
          'Allow port 9090 of source-controller, also between nodes.',
        ),
        cause('The request goes to an HTTP proxy.', 'Add .cluster.local. (with the final dot) and .svc to NO_PROXY.', {
          clue: /https?_proxy/i,
        }),
      ],
      check: 'kubectl get pods,endpoints,networkpolicies -n flux-system -o wide',
    },
    artifactCorrupt: {
      says: ["computed digest {digests}doesn't match", 'failed to verify artifact: computed checksum'],
      means: 'The downloaded artifact does not have the digest that the status of its source gives.',
      retry: 'hopeful',
      causes: [
        cause('The artifact was rebuilt under the same name, or its file is damaged.', 'Restart source-controller.'),
        cause(
          'The artifact is larger than the download limit, so it was cut off.',
          'Leave files out with spec.ignore.',
        ),
      ],
    },
    inProgress: {
      says: ['reconciliation in progress', helm.atomic.running, helm.atomic.beginning, 'running health checks'],
      role: 'sequel',
      means: 'A reconcile has begun, and its end has not been recorded.',
      retry: 'passing',
      causes: [
        cause(
          'It waits for a workload that does not become ready, and will fail when its timeout is over.',
          'Mend what the events of the pods name.',
          { as: 'unready' },
        ),
        cause(
          'The controller keeps being killed in the middle of the work, for example for lack of memory.',
          'Check its restarts, and raise its limits.',
          { clue: /OOM|CrashLoop/, as: 'killed' },
        ),
        cause(
          'The work hangs without an error: on a remote base or a key service that does not answer, or on an object that waits for this one in turn.',
          'Run the controller with --log-level=debug to see its last step.',
          { given: /stuck|hang|for ?ever|never|hours|days/i },
        ),
        cause(
          'The work is done, and the write that would have recorded that was lost.',
          'Run flux reconcile on it, with --force for a HelmRelease.',
          { as: 'lostWrite', given: /installed|deployed|running fine|healthy/i },
        ),
      ],
      check: EVENTS,
      needs: ['unready', 'slow', 'killed', 'lostWrite', 'absent'],
    },
    waitCancelled: {
      says: ['New reconciliation triggered by', 'HealthCheckCanceled'],
      on: ['Kustomization', 'HelmRelease'],
      role: 'sequel',
      means:
        'The feature gate CancelHealthCheckOnNewRevision cut a health check short, as the object was queued again.',
      retry: 'hopeful',
      causes: [
        cause(
          'The reconcile that follows works on stale data or is lost, so the message stays.',
          'Upgrade to Flux 2.8.5 or later, or turn the gate off.',
          { until: '2.8.5' },
        ),
        cause(
          'Its source or a watched ConfigMap changes more often than the check takes.',
          'Turn the gate off, or stop the changes.',
        ),
      ],
    },
    neverReconciled: {
      says: ['waiting to be reconciled', 'observedGeneration: -1'],
      role: 'sequel',
      means: 'No controller has finished a reconcile of the object.',
      retry: 'hopeful',
      causes: [
        cause(
          'Nothing is wrong: from Flux 2.2 an OCI HelmRepository, an Alert and a Provider have no status, which an older flux command does not know.',
          'Upgrade the flux command.',
          { from: '2.2.0', only: /waiting to be/, given: /\boci\b|\bAlerts?\b|\bProviders?\b/i, clue: /./ },
        ),
        cause(
          'Its controller is not installed, not running, or crashes.',
          'Check the pods. The image controllers need --components-extra.',
        ),
        cause(
          'The controller does not watch it, because of --watch-all-namespaces=false or a sharding label.',
          'Change the flag or the label.',
        ),
        cause(
          'Another object of the kind cannot be decoded, such as one with an interval in days, which blocks them all.',
          "Correct the object that the controller's log names.",
        ),
      ],
      check: FLUX_PODS,
    },
    healthTimedOut: {
      says: [shared.waitTimedOut, 'timeout waiting for: ['],
      // Flux Operator goes on with the error of the object that it waited for, which tells more.
      within: /^(?!.*\] \S+ status: [^'])/,
      on: ['Kustomization', 'HelmRelease'],
      role: 'opaque',
      means: 'The objects were applied, but those in the brackets did not become ready within the timeout.',
      retry: 'hopeful',
      causes: [
        cause(
          'The object is being deleted, and a finalizer holds it or the objects of its kind.',
          'Bring back the controller of the finalizer, or remove the finalizer.',
          { only: /Terminating/ },
        ),
        cause(
          'The object that is checked does not exist: spec.healthChecks has the wrong name, namespace or kind, or the object is marked ssa: Ignore, or something deletes it.',
          'Correct the entry, and give it a namespace.',
          { only: /NotFound/ },
        ),
        cause(
          'Its status cannot be read: the kind is not served in that version, or the account may not list it.',
          'Correct the apiVersion, or grant get and list.',
          { only: /'Unknown'/ },
        ),
        cause(
          'A Flux object that it waits for is failing or suspended, or depends on this one in turn.',
          'Diagnose that object, or turn off spec.wait.',
          { only: /\b(?:HelmRelease|Kustomization|\w+Repository)\// },
        ),
        cause(
          'A claim is bound only once a pod uses it (WaitForFirstConsumer), and none does.',
          'Apply the claim with its pod, or turn off spec.wait.',
          { only: /PersistentVolumeClaim/ },
        ),
        ...UNREADY_WORKLOAD,
        cause(
          'The object is well, but its status is not one that Flux takes for ready, such as a stale observedGeneration.',
          'Describe its health in spec.healthCheckExprs, or leave it out of the checks.',
        ),
      ],
      check: 'kubectl describe KIND NAME -n NAMESPACE  # the object in the brackets',
      needs: ['unready', 'slow', 'absent'],
    },
    workloadFailed: {
      says: [shared.waitFailedEarly, 'failed early due to stalled resources', 'not ready. status: Failed'],
      on: ['Kustomization', 'HelmRelease'],
      role: 'opaque',
      means:
        'An object that was applied reports that it has failed: a Deployment is past its progress deadline, a Job has failed, or a resource is Stalled.',
      retry: 'hopeful',
      causes: [
        ...UNREADY_WORKLOAD.slice(0, 1),
        cause(
          'The rollout is sound, but slower than its progressDeadlineSeconds.',
          'Raise that, or set the feature gate DisableFailFastBehavior.',
        ),
      ],
      check: 'kubectl describe KIND NAME -n NAMESPACE  # the object in the brackets',
      needs: ['unready', 'absent'],
    },
    terminationTimedOut: {
      says: ['termination timeout', 'failed to wait for object to be deleted'],
      role: 'opaque',
      means: 'An object was deleted, and is still there, because a finalizer holds it.',
      retry: 'hopeful',
      fix: 'Bring back the controller that owns the finalizer, or remove the finalizer.',
    },
    suspended: {
      says: ['resource is suspended'],
      means: 'The object has spec.suspend set, so it is not reconciled.',
      retry: 'futile',
      fix: 'Run flux resume on it, and take suspend out of Git.',
    },
  },
);

export const NEVER_RECONCILED = WAITING.find(({ name }) => name === 'neverReconciled') as ErrorSite;
