import { library } from '../helm/messages.js';
import { cause, defineSites } from './site.js';
import { UNREADY_WORKLOAD } from './waiting.js';

const RENDER =
  'helm template CHART --version VERSION -f VALUES  # flux debug helmrelease {name} -n {namespace} --show-values';
const PODS = 'kubectl get pods,jobs,pvc,services,events -n {namespace}';
export const HISTORY = 'helm history {name} -n {namespace}';

export const LATE_HOOK = cause(
  'The workloads need a post-install hook of the chart, such as a Job that sets up a database. Unlike a plain helm install, Flux waits for them before it runs the hook.',
  'Set disableWait under install and upgrade.',
  { given: /\b(?:jobs?|hooks?)\b|(?:works|installs?|installed)[^.]{0,40}\b(?:helm|cli|command)/i },
);

/** What Helm itself says. */
export const HELM = defineSites(
  'helm/helm v3.16.1 and v4.2.2 pkg/action, pkg/engine, pkg/kube and pkg/storage',
  {
    releaseTimedOut: {
      says: [library.timedOut, 'would exceed context deadline', 'not ready. status: InProgress'],
      within:
        /^(?!.*(?:chart pull|index|hooks? failed|failed p(?:re|ost)-|uninstall|https?:\/\/)).*(?:helm|release|install|upgrade)/i,
      role: 'vague',
      means:
        "Helm did not finish within the HelmRelease's timeout, most of which it spends waiting for the chart's objects.",
      retry: 'stalled',
      causes: [
        ...UNREADY_WORKLOAD,
        LATE_HOOK,
        cause(
          'Helm waits for something that never comes: an address for a LoadBalancer Service, or a claim that no pod binds.',
          'Provide it, or set disableWait under install and upgrade.',
          { clue: /LoadBalancer|load balancer|<pending>|PersistentVolumeClaim is not bound/ },
        ),
      ],
      check: PODS,
      needs: ['unready', 'slow', 'absent'],
    },
    hookFailed: {
      says: [
        'failed pre-install',
        'failed post-install',
        'upgrade hooks failed',
        'BackoffLimitExceeded',
        'job failed: DeadlineExceeded',
        'warning: Hook',
      ],
      role: 'vague',
      within: /^(?!.*already exists)/,
      means: 'A hook of the chart, usually a Job, failed or did not finish within the timeout.',
      retry: 'stalled',
      causes: [
        cause(
          "The hook's pod fails or cannot start. Its log has the cause.",
          'Mend that, then reconcile with --reset.',
          { as: 'unready' },
        ),
        cause(
          'The hook and the workloads wait for each other. Flux waits for the workloads before a post-install hook, unlike a plain helm install.',
          'Set disableWait under install and upgrade.',
          { only: /post-/ },
        ),
        cause(
          'The hook takes longer than the timeout, or a sidecar keeps its pod from ending.',
          'Raise spec.timeout, or keep the sidecar out.',
        ),
      ],
      check: PODS,
    },
    testFailed: {
      says: ['Helm test failed', 'release has test in failed phase'],
      role: 'vague',
      means: 'A test hook of the chart failed, which counts as a failed release.',
      retry: 'stalled',
      fix: "See the log of the test's pod, or set spec.test.ignoreFailures.",
      check: PODS,
    },
    releaseLocked: {
      says: [library.locked],
      means: "The last revision in Helm's storage is still marked as pending, which locks the release.",
      retry: 'futile',
      fix: 'Run helm rollback, or delete the Secret of the pending revision. Flux 2.2.0 and later unlock the release themselves.',
      causes: [
        cause(
          'helm-controller was stopped in the middle of an install or an upgrade: it ran out of memory, was evicted, or lost its lease.',
          'Raise its limits.',
          { as: 'killed' },
        ),
        cause('Somebody else runs Helm on the same release.', 'Leave the release to one of them.', { from: '2.2.0' }),
      ],
      check: HISTORY,
      needs: ['killed'],
    },
    nothingDeployed: {
      says: ['has no deployed releases'],
      means: "Helm's storage has revisions of the release, and none that is deployed, so Helm cannot upgrade it.",
      retry: 'futile',
      fix: 'Run helm uninstall, so that Flux installs afresh.',
      causes: [
        cause(
          'The first install failed or was cut short, or an uninstall stopped half way.',
          'Set install.remediation.retries.',
        ),
      ],
      check: HISTORY,
      needs: ['killed'],
    },
    nameInUse: {
      says: [library.nameInUse, 'release: already exists'],
      means: "Helm's storage already has a release of that name in that namespace.",
      retry: 'futile',
      fix: 'Remove the leftover with helm uninstall, or give each HelmRelease a releaseName of its own.',
      check: HISTORY,
    },
    notOwned: {
      says: [
        'cannot be imported into the current release',
        'invalid ownership metadata',
        'rendered manifests contain a resource that already exists',
      ],
      within: /^(?!.*could not get information)/,
      role: 'opaque',
      means: 'An object of the chart exists already, and its Helm annotations do not name this release.',
      retry: 'futile',
      causes: [
        cause(
          'It belongs to another release, or to this one under an earlier name or namespace. With a targetNamespace, the name of a release gets a prefix.',
          'Set spec.releaseName and spec.storageNamespace to those of that release, or remove it.',
          { only: /must equal/, clue: /./ },
        ),
        cause(
          'It was made by hand, by a Kustomization or by an operator.',
          'Delete it, or give it the label and the two annotations that the message names.',
          { as: 'changed' },
        ),
      ],
      needs: ['changed'],
    },
    objectExists: {
      says: ["' already exists", library.notInRevision],
      role: 'vague',
      means: 'An object that Helm wants to create is there already, and is not part of the last release.',
      retry: 'futile',
      fix: 'Delete the object, which a failed release or a hook may have left, or have the chart render it only once.',
    },
    removedApi: {
      says: [
        'current release manifest contains removed kubernetes api',
        'unable to build kubernetes objects from current release manifest',
        'unable to build kubernetes objects for delete',
      ],
      role: 'opaque',
      means:
        "The release in Helm's storage has an object whose API version the cluster no longer serves, so Helm can neither upgrade nor uninstall it.",
      retry: 'futile',
      fix: 'Rewrite the stored release with helm mapkubeapis, or put the CRD back.',
    },
    templateFails: {
      says: [
        'nil pointer evaluating',
        "can't evaluate field",
        'wrong type for value',
        'error calling ',
        "range can't iterate over",
        'execution error at',
        'execution error in',
        'parse error at',
        'parse error in',
        'YAML parse error on',
        "executing '{template}' at <",
        "no template '{name}' associated with template",
        'cannot overwrite table with non table',
      ],
      role: 'opaque',
      means: 'A template of the chart fails with these values.',
      retry: 'futile',
      causes: [
        cause(
          'A value that the chart needs is missing, has the wrong type, or is indented to the wrong level.',
          'Correct spec.values or spec.valuesFrom.',
        ),
        cause(
          'A new version of the chart expects other values, or has a bug.',
          'Pin the earlier version, or follow its upgrade notes.',
        ),
        cause(
          "valuesFiles replaces the chart's own values.yaml, unless it lists that too.",
          'List values.yaml first.',
          { clue: /valuesFiles?:/ },
        ),
      ],
      check: RENDER,
    },
    valuesSchema: {
      says: ["values don't meet the specifications of the schema", 'type mismatch on'],
      role: 'opaque',
      means: "The values do not fit the chart's values.schema.json.",
      retry: 'futile',
      causes: [
        cause(
          'A key is unknown, misplaced or missing, often after a new version of the chart.',
          'Correct the values that the message lists.',
        ),
        cause(
          'A value from a variable or a targetPath has become a number, a boolean or null.',
          'Put quotes into the value.',
          { clue: /targetPath|\$\{\w/ },
        ),
        cause(
          'The schema refers to a URL, which the controller cannot load.',
          'Set disableSchemaValidation under install and upgrade.',
          { only: /http|loading/ },
        ),
      ],
      check: RENDER,
    },
    kubeVersion: {
      says: ['chart requires kubeVersion'],
      means:
        "The cluster's version is outside the kubeVersion of the chart. One with a suffix, such as -eks, fits only a range that ends in -0.",
      retry: 'futile',
      fix: 'Use a version of the chart that allows it, or upgrade the cluster.',
    },
    libraryChart: {
      says: ['charts are not installable'],
      means: 'The chart is of the type library, which only other charts can use.',
      retry: 'futile',
      fix: 'Name the chart that depends on it.',
    },
    objectVanished: {
      says: ["{resource} '{name}' not found"],
      within:
        /(?:install|upgrade|rollback) failed.*\b(?:deployments|statefulsets|daemonsets|jobs|services|pods)[\w.]* '/,
      role: 'vague',
      means: 'An object of the release was not there when Helm came to it.',
      retry: 'futile',
      causes: [
        cause(
          'Something deleted it during the action: a TTL, an operator, or a second release with the same object.',
          'Stop that, or set disableWait under install and upgrade.',
        ),
      ],
    },
    postRenderFails: {
      says: ['error while running post render on'],
      role: 'sequel',
      means: 'Flux passes the rendered chart through kustomize, which is stricter than Helm, and that failed.',
      retry: 'futile',
      causes: [
        cause(
          'The chart renders invalid YAML, such as a key or an object twice.',
          'Correct the chart, or the values that cause it.',
        ),
        cause('A patch in spec.postRenderers does not fit.', 'Correct the patch.'),
      ],
      check: RENDER,
    },
    renderedTwice: {
      says: ["mapping key '{key}' already defined"],
      within: /post render/,
      means:
        'The chart renders a key twice in one mapping. Helm lets that pass, but the post-renderer of Flux does not.',
      retry: 'futile',
      fix: 'Drop the value that repeats the key, often a label, or use a version of the chart that is mended.',
      check: RENDER,
    },
    releaseNameInvalid: {
      says: ['invalid release name', 'release name is invalid', 'exceeds max length of 53'],
      means: 'The name of the release is longer than 53 characters, or has one that it may not.',
      retry: 'futile',
      fix: 'Set spec.releaseName.',
      needs: [],
    },
    forceWithApply: {
      says: [
        'cannot use force conflicts and force replace together',
        'cannot use server-side apply and force replace together',
      ],
      from: '2.8.0',
      means: 'Helm 4 cannot replace objects by force while it applies them server-side.',
      retry: 'futile',
      fix: 'Drop force, or disable serverSideApply for that action.',
    },
  },
  ['HelmRelease'],
);
