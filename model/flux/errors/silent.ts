import { textAt } from '../kinds/references.js';
import { NOT_DECRYPTED } from './decryption.js';
import { NO_EXTRACT } from './images.js';
import { cause, controllerLog, defineSites, type ErrorSite, whether } from './site.js';

const silent = (
  within: RegExp,
  on: ErrorSite['on'],
  means: string,
  check: string,
  ...causes: NonNullable<ErrorSite['causes']>
) => ({ says: [], within, on, means, check, causes, retry: 'futile' }) as const;

/**
 * Ways in which Flux does not do what was meant, and reports no error. `within` matches the words in which people
 * describe each, so these are only ever candidates.
 */
export const SILENT_FAULTS = defineSites("each controller's docs/spec, as of Flux 2.9.0", {
  noImageCommit: silent(
    /ImageUpdateAutomation|image[ -](?:update|automation)|no updates made|repository up-to-date|\$imagepolicy/gi,
    ['ImageUpdateAutomation'],
    'An automation changes only lines that have a marker for a policy in its own namespace, below spec.update.path. If it finds none, it reports success.',
    'flux get images all --all-namespaces; git grep imagepolicy',
    cause(
      'The marker is missing or malformed, or names another policy or namespace.',
      'Write # {"$imagepolicy": "NAMESPACE:POLICY"} after the value, with :tag for a bare tag.',
    ),
    cause(
      'The ImagePolicy is in another namespace than the automation.',
      'Give that namespace an automation of its own.',
      {
        shown: whether(
          'ImagePolicy',
          ({ metadata }, pasted) =>
            pasted('ImageUpdateAutomation').length > 0 &&
            pasted('ImageUpdateAutomation').every((each) => each.metadata.namespace !== metadata.namespace),
        ),
      },
    ),
    cause(
      'The file is not below spec.update.path on the branch that is checked out, is not valid YAML, or the commit went to spec.git.push.branch.',
      'Correct the path or the branches.',
    ),
    cause('The policy has not chosen a newer tag.', 'Check its latest image.'),
  ),
  wrongTag: silent(
    /ImagePolicy|latest (?:image|tag)|filterTags|(?:old|older|wrong|new|newest) (?:image|tag)/gi,
    ['ImagePolicy'],
    'A policy chooses by the text of the tags, never by when they were pushed.',
    'kubectl get imagerepositories,imagepolicies --all-namespaces -o yaml',
    cause(
      'The order does not fit the tags: asc chooses the last, letters put 9 after 10, and hashes have no order.',
      'Extract a number or a time from the tag, and sort it numerically in the order asc.',
    ),
    cause(
      'The new tag is outside the range or the filter, or is a prerelease.',
      'Widen them. Prereleases need a range such as >=1.0.0-0.',
    ),
    NO_EXTRACT,
    cause('The same tag was pushed again, which only digestReflectionPolicy: Always notices.', 'Use unique tags.'),
  ),
  noAlerts: silent(
    /kind: (?:Alert|Provider)|\balerts?\b|notifications?\b(?!-controller|\.toolkit)|slack|teams|commit status/gi,
    ['Alert', 'Provider'],
    'An Alert and a Provider show no error when an event does not match or cannot be delivered.',
    controllerLog('notification-controller'),
    cause(
      "spec.eventSources does not cover the object. An entry without a namespace means the Alert's own, and * works only for names.",
      'Add an entry for each kind and namespace.',
    ),
    cause(
      'The address, token, channel or type of the Provider is wrong, or it is in another namespace.',
      'Mend what the log names.',
    ),
    cause(
      'There is no such event: eventSeverity or a list filters it out, nothing changed, or it repeats one within five minutes.',
      'Set eventSeverity: info, and make a change.',
    ),
  ),
  noWebhook: silent(
    /\bReceiver\b|webhook-receiver|\/hook\//gi,
    ['Receiver'],
    'A Receiver is Ready as soon as it has a token, whether or not webhooks reach it.',
    controllerLog('notification-controller'),
    cause(
      'The request does not reach it: the Ingress must lead to the Service webhook-receiver, with the path in status.webhookPath, and a NetworkPolicy must let it in.',
      'Correct the route.',
    ),
    cause(
      'spec.resources names the Kustomization or the HelmRelease and not its source, or the wrong namespace.',
      'Name the source.',
    ),
    cause('spec.type, spec.events or the token does not fit what the sender sends.', 'Make them agree.'),
  ),
  chartUnchanged: silent(
    /(?:chart|template|values\.yaml|valuesFiles?)\b[^.\n]{0,80}\b(?:chang|updat|upgrad)|(?:chang|updat|upgrad)[^.\n]{0,60}\bchart|reconcileStrategy/gi,
    ['HelmRelease', 'HelmChart'],
    'A release is upgraded only when the version of its chart or its values change.',
    'flux get sources chart --all-namespaces',
    cause(
      'The chart comes from Git, and its files changed while the version in Chart.yaml did not.',
      'Raise the version, or set spec.chart.spec.reconcileStrategy: Revision.',
      {
        shown: whether(
          'HelmRelease',
          ({ spec }) =>
            textAt(spec, 'chart', 'spec', 'sourceRef', 'kind') !== 'HelmRepository' &&
            spec?.chart &&
            textAt(spec, 'chart', 'spec', 'reconcileStrategy') !== 'Revision',
        ),
      },
    ),
    cause(
      'The new version is outside the range or is a prerelease, or the same version was pushed again.',
      'Widen the range, and publish a new version each time.',
    ),
    cause(
      'The index has not been fetched since, or the chart keeps its CRDs in crds/, which are not upgraded by default.',
      'Shorten the interval of the source, and set upgrade.crds: CreateReplace.',
    ),
  ),
  valuesIgnored: silent(
    /valuesFrom|values\b[^.\n]{0,60}\b(?:ignored|not|overrid)/gi,
    ['HelmRelease'],
    'Helm takes any values without complaint, whether or not the chart reads them.',
    'helm get values {name} -n {namespace}',
    cause(
      'The values are at the wrong level, or under a key that the chart does not read.',
      'Put them under spec.values, as in the values.yaml of the chart.',
    ),
    cause(
      'A change to a ConfigMap or a Secret is noticed only at the next interval, and restarts no pod.',
      'Generate it with a hash in its name, or label it reconcile.fluxcd.io/watch: Enabled.',
    ),
    cause(
      'Later values replace earlier ones, lists as a whole, and spec.values wins over valuesFrom.',
      'Give each value in one place.',
    ),
  ),
  driftStays: silent(
    /\bdrift|manual(?:ly)? (?:chang|edit|delet|scal)|(?:not|n't) (?:be |get )?(?:re-?creat|revert|restor)/gi,
    ['HelmRelease', 'Kustomization'],
    'Flux undoes only some changes that are made in the cluster.',
    'kubectl get KIND NAME -o yaml --show-managed-fields',
    cause(
      'A HelmRelease does not look at its objects unless drift detection is on.',
      'Set spec.driftDetection.mode: enabled, from Flux 2.2.',
      {
        shown: whether('HelmRelease', ({ spec }) => textAt(spec, 'driftDetection', 'mode') !== 'enabled'),
      },
    ),
    cause(
      'The field is not in Git, and another field manager owns it, so an apply leaves it alone.',
      'Remove it by hand, or use --override-manager.',
    ),
    cause('The object is suspended, or is annotated to be skipped.', 'Resume it, or remove the annotation.'),
  ),
  notSubstituted: silent(
    /substitut|postBuild|envsubst/gi,
    ['Kustomization'],
    'Variables are filled in after the build, only by the Kustomization that has spec.postBuild, and an unset one becomes empty.',
    'flux build kustomization {name} -n {namespace} --path PATH',
    cause(
      'spec.postBuild is not on the Kustomization that applies the object, or gives no variable. It is not inherited.',
      'Add it there.',
    ),
    cause(
      'Text that is meant for a script or a dashboard is taken for a variable.',
      'Double the $, or annotate the object with kustomize.toolkit.fluxcd.io/substitute: disabled.',
    ),
    cause(
      'The variable has no braces, is inside base64 data, or loses its quotes.',
      'Write it with braces, in plain text, with quotes in its value.',
    ),
  ),
  notDecrypted: silent(
    /\bsops\b|ENC\[|decrypt/gi,
    ['Kustomization'],
    'An object is decrypted only by a Kustomization with spec.decryption, and only if it still has its sops field.',
    'kubectl get kustomizations --all-namespaces -o yaml',
    NOT_DECRYPTED,
    cause('A second Kustomization without decryption also applies the file.', 'Move the file out of its path.'),
    cause(
      'The encrypted text is in a patch, a ConfigMap generator or Helm values, where this release does not decrypt it.',
      'Put it in a Secret.',
    ),
  ),
  notPruned: silent(
    /\bprun(?:e[ds]|ing)\b|garbage.collect|(?:not|n't|never) (?:be |get |being |getting )?(?:deleted|removed)/gi,
    ['Kustomization'],
    'A Kustomization deletes only what its inventory lists, and removes only the fields that it alone owns.',
    'flux tree kustomization {name} -n {namespace}',
    cause('spec.prune is off, or the object is annotated kustomize.toolkit.fluxcd.io/prune: disabled.', 'Turn it on.', {
      shown: whether('Kustomization', ({ spec }) => spec?.prune !== true),
    }),
    cause(
      'Another field manager, such as kubectl, also owns the field, or the object was never in the inventory.',
      'Remove it by hand.',
    ),
    cause(
      'The Kustomization or the HelmRelease was suspended or failing when it went, so nothing was cleaned up.',
      'Delete the leftovers by hand.',
    ),
  ),
  wronglyPruned: silent(
    /(?:was|were|gets?|got|being|are|is) (?:deleted|removed|uninstalled|recreated)|disappear|flux\w* (?:\w+ )?(?:delet|remov|prun|uninstall)(?:es|ed|s)\b/gi,
    ['Kustomization', 'HelmRelease'],
    'Flux deletes what leaves the inventory of a Kustomization, and uninstalls a release whose name or namespace changes.',
    'flux events --all-namespaces',
    cause(
      'The object moved to another Kustomization or path, or its Kustomization was renamed, and the old one pruned it.',
      'Turn off spec.prune for the move.',
    ),
    cause('Two Kustomizations or two HelmReleases manage the same object or release.', 'Leave it to one of them.'),
    cause(
      'A failed install was remediated by an uninstall, or spec.force recreated the object.',
      'Mend the failure that the events name.',
    ),
  ),
  upgradesAgain: silent(
    /(?:keeps?|constantly|continuously|repeatedly|always|endless|infinite|every \w+)[^.\n]{0,50}(?:upgrad|reinstall|new revision)|upgrad\w+[^.\n]{0,50}(?:every|each) (?:\w+ )?(?:minute|interval|reconcil|commit)|upgrade loop/gi,
    ['HelmRelease'],
    'A release is upgraded only when its chart, its values or its spec change, or when it failed and has retries left.',
    'helm history {name} -n {namespace}; flux events --for HelmRelease/{name} -n {namespace}',
    cause(
      'The chart has a new version at each commit, by reconcileStrategy: Revision, or something keeps rewriting the values or the HelmRelease.',
      'Compare two revisions with helm get values, and stop what changes.',
    ),
    cause(
      'Nothing is upgraded: the message of the last upgrade stays in the status, and "in-sync" is only the check at each interval.',
      'See whether helm history gains revisions.',
      { clue: /release in-sync/ },
    ),
    cause('Two HelmReleases have the same releaseName and storage namespace.', 'Give each a name of its own.'),
    cause(
      'The upgrade or its test fails, is rolled back, and is tried again.',
      'Mend the failure that the events name.',
    ),
  ),
  standsStill: silent(
    /stop(?:s|ped)? (?:\w+ ){0,2}(?:reconcil|sync|work|process|scan|updat)|\bhang(?:s|ing)\b|frozen|until[^.\n]{0,40}restart/gi,
    undefined,
    'An object is reconciled by one worker at a time, and nothing in its status shows that it only waits for one.',
    'kubectl get pods -n flux-system; flux logs --all-namespaces --since=1h',
    cause(
      'A call hangs and holds its worker: to a Git host, a registry, a remote base or the API server. A restart frees it.',
      'Restart the controller, shorten spec.timeout, and upgrade Flux.',
    ),
    cause(
      'All the workers are busy with objects that wait for their timeouts.',
      'Mend or suspend those, or raise --concurrent.',
    ),
    cause(
      'The controller keeps being killed, has lost its lease, or cannot list its kind because one object is invalid.',
      'See its restarts and the start of its log.',
    ),
  ),
  usesTooMuch: silent(
    /(?:high|much|excessive|leak\w*|grow\w*|increas\w*)[^.\n]{0,30}(?:memory|\bCPU\b|traffic)|(?:memory|\bCPU\b)[^.\n]{0,20}(?:leak|usage|grow|spike)/gi,
    undefined,
    'What a controller uses grows with the size of its sources, and with how often it reconciles.',
    'kubectl top pods -n flux-system',
    cause('A Helm index or a repository is large, and is read at short intervals.', 'Raise spec.interval, or use OCI.'),
    cause('An object is reconciled without pause, as something keeps changing it.', 'Find it in the log.'),
    cause('This release leaks memory, or caches all Secrets and ConfigMaps.', 'Upgrade Flux.'),
  ),
  neverGoes: silent(
    /\bTerminating\b|stuck (?:in |on )?delet|deletion (?:hangs|is stuck)/gi,
    undefined,
    'An object stays until the controller of each of its finalizers has cleaned up.',
    'kubectl get KIND NAME -o yaml; kubectl get pods -n flux-system',
    cause(
      "Flux's controllers were removed before their objects, so nobody takes the finalizers off.",
      'Run flux uninstall, or remove the finalizers by hand.',
    ),
    cause(
      'The clean-up fails, because the account, the kubeconfig or a CRD that it needs went first.',
      'Put that back, or suspend the object.',
    ),
  ),
  notApplied: silent(
    /(?:not|n't|never|nothing)\b[^.\n]{0,30}\b(?:appl|deploy|creat|sync|reconcil|pick)/gi,
    ['Kustomization'],
    'A Kustomization is Ready once it has applied what its path builds to, even if that is nothing.',
    'flux tree kustomization {name} -n {namespace}; flux get all --all-namespaces',
    cause(
      'The file is not in the build: it is outside spec.path, kustomization.yaml does not list it, or it is ignored or not named .yaml.',
      'Add it to the build.',
    ),
    cause('A patch matches no object, which is no error if it has a target.', 'Correct the target.'),
    cause(
      'The source follows another branch, tag or commit, or it or the Kustomization is suspended.',
      'Correct spec.ref, or resume it.',
    ),
    cause(
      'The controller does not run, does not watch that namespace, or has all its workers busy.',
      'Check its pod and flags, or raise --concurrent.',
    ),
  ),
});
