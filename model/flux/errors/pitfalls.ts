import { STAYS } from './defects.js';
import type { Pitfall } from './site.js';

type Row = readonly [from: string, text: string, fix: string, ...signs: RegExp[]];

const ANY = '';
const WAITS = /health.?check|timeout waiting|is not ready|InProgress|dependsOn/i;
const SUSPENDED = /\bsuspend(?:ed|ing)?\b(?!"?:\s?false)/;
const AGAIN =
  /every (?:reconcil|interval|\d|few|time)|each reconcil|again and again|constantly|continuous|repeatedly|endless|infinite|\bloop|keeps? (?:\w+ing)/i;

// Source: each controller's docs/spec and CHANGELOG.md, the FAQ of fluxcd/website, and the bundled scenarios.
// biome-ignore format: one pitfall a line
const ROWS: readonly Row[] = [
  ['2.2.0', 'Nothing is stuck: a HelmRepository of type oci is only data, and has no status.', 'Look at the HelmChart, and take the repository out of health checks.', /Helm ?Repositor/i, /\boci\b/i, /(?:no|not|n't|never|empty|missing|without)\b[^.]{0,40}(?:status|ready|reconcil)|(?:status|ready)[^.]{0,30}(?:empty|blank|missing)/i],
  ['2.2.0', 'Nothing is stuck: an Alert and a Provider are only data, and have no status.', 'See the log of notification-controller for their errors.', /\b(?:Alerts?|Providers?)\b/, /(?:no|not|n't|never|empty|missing|without)\b[^.]{0,30}(?:status|ready)\b/i],
  [ANY, 'The object that is waited for is suspended, so its observedGeneration lags and it never counts as ready.', 'Resume it, or leave it out of the health checks and dependsOn.', SUSPENDED, WAITS],
  [ANY, 'Another field manager, such as the flux command or kubectl, also owns the field, so it stays when Git drops it.', 'Remove the field from the live object by hand.', STAYS, /\bfields?\b|\w+Ref\b|\blabels?\b|annotations?\b|\benv\b|\bkeys?\b/],
  [ANY, 'The Kustomization gets spec.decryption only from a change that it must apply itself, and fails on an encrypted file before that.', 'Patch it once by hand, or move the encrypted files to a second Kustomization.', /sops|decrypt/i, /bootstrap|new cluster|fresh|gotk-sync/i, /patch/i],
  ['2.5.0', 'Patches are decrypted before the build, so an encrypted patch puts plain values into an object that is still encrypted.', 'Encrypt either the object or its patch, and not both.', /sops|decrypt/i, /\bpatch/i, /data format|MAC mismatch|Could not decrypt value/],
  [ANY, 'Flux was installed again without --components-extra, so the image controllers were pruned, and nothing removes the finalizers of their objects.', 'Install with the same components, or remove the finalizers.', /image\.toolkit/, /Terminating/],
  [ANY, 'The Kustomization applies itself, or its parent applies it, so a change by hand is put back from Git.', 'Make the change in Git, by a patch in the kustomization.yaml of flux-system.', /revert|overwrit|rolled back|reset|undone/i, /kubectl (?:edit|patch|scale|apply)|manual|by hand/i],
  [ANY, 'Git sets spec.replicas, and an autoscaler changes it, so each undoes the other.', 'Take replicas out of Git, or list it in driftDetection.ignore.', /replicas/, /\bHPA\b|autoscal|KEDA/i],
  [ANY, 'A Job that its ttlSecondsAfterFinished removes is missing at the next reconcile, so Flux creates it again.', 'Drop the TTL.', /\bJob/, /ttlSecondsAfterFinished/],
  [ANY, 'A manifest has a null, an empty value or a field that a webhook rewrites, so it differs from the live object at every reconcile.', 'Write it as the server stores it.', /\bconfigured\b/, AGAIN],
  [ANY, 'Two Kustomizations or two HelmReleases manage the same object or the same Helm release, and each undoes the other.', 'Leave it to one of them, or give each release a name of its own.', /\b(?:two|both|multiple|second|another) (?:\w+ )?(?:Kustomizations?|Helm ?Releases?)/i, AGAIN],
  [ANY, "With reconcileStrategy: Revision every commit is a new version of the chart, so each one upgrades the release.", 'Use ChartVersion, or give the chart a source of its own.', /reconcileStrategy\W+Revision/, AGAIN],
  ['2.2.0', 'With preserveValues, Helm puts back values that were removed, so the release never matches and is upgraded at each interval.', 'Turn it off.', /preserveValues/],
  [ANY, 'Helm installs the CRDs in crds/ once, and does not upgrade or delete them.', 'Set install.crds and upgrade.crds to CreateReplace.', /\bCRDs?\b/, /helm/i, /(?:not|n't|never) (?:\w+ ){0,2}(?:upgrad|updat)/i],
  [ANY, 'A change to a ConfigMap or a Secret does not wake the object that reads it, so it takes effect only at the next interval, or never if that has stalled.', 'Label it reconcile.fluxcd.io/watch: Enabled (from Flux 2.7), or give it a generated name.', /valuesFrom|substituteFrom/, /(?:chang|updat)\w* [^.]{0,40}(?:ConfigMap|Secret)|(?:ConfigMap|Secret)[^.]{0,40}(?:chang|updat)/i, /(?:not|n't|never) (?:\w+ ){0,2}(?:trigger|reconcil|upgrad|updat|pick|detect)/i],
  [ANY, 'spec.targetNamespace, or namespace: in kustomization.yaml, overrides the namespace of every object, and renames Namespaces.', 'Drop it, and give each object its namespace.', /targetNamespace/, /(?:wrong|different|same|other) namespace|overrid|overwrit/i],
  [ANY, 'With a targetNamespace, the release is named NAMESPACE-NAME, and Helm keeps it in the namespace of the HelmRelease.', 'Set spec.releaseName and spec.storageNamespace.', /targetNamespace/, /helm (?:ls|list)|release name|prefix/i],
  [ANY, 'A Kustomization counts as Ready once it has applied its objects, so dependsOn does not wait for them to run.', 'Set spec.wait or spec.healthChecks on the dependency.', /dependsOn/, /(?:not|n't) (?:\w+ )?wait|before[^.]{0,40}ready|too early|same time|order/i],
  [ANY, 'dependsOn orders only installs and upgrades. Deletions happen all at once.', 'Remove the dependent objects in an earlier commit.', /dependsOn/, /(?:delet|uninstall)[^.]{0,40}order|order[^.]{0,40}(?:delet|uninstall)/i],
  [ANY, 'A new commit waits until the running health check or Helm action has timed out.', 'Shorten spec.timeout, or set the feature gate CancelHealthCheckOnNewRevision (from Flux 2.7).', /new (?:commit|revision)|\bfix\b/i, /(?:until|wait\w*)[^.]{0,40}time[sd]? ?out/i],
  [ANY, 'A suspended object is not cleaned up when it is deleted, so what it installed stays.', 'Resume it before deleting it.', SUSPENDED, /delet|uninstall/i, /\bstays?\b|remain|left|orphan|(?:not|n't) (?:\w+ )?(?:delet|uninstall|remov)/i],
  [ANY, 'The default exclusions, .sourceignore or spec.ignore leave the files out of the artifact. Setting spec.ignore replaces the defaults.', 'Let the files through. With /*, each parent folder needs a ! line too.', /sourceignore|spec\.ignore|"ignore":|tarball|\.(?:png|jpe?g|gif|zip|gz)\b/, /missing|not found|no such file|empty|no objects/i],
  [ANY, 'Submodules are not fetched unless spec.recurseSubmodules is set, and then with the same credentials.', 'Set it, or use spec.include.', /submodule/i],
  [ANY, 'Flux does not fetch files from Git LFS.', 'Commit the files themselves, or use an OCI artifact.', /\bLFS\b/],
  [ANY, 'Helm renders lookup and random functions anew only at an upgrade, and Flux upgrades only when the chart or the values change.', 'Force an upgrade, or give the value explicitly.', /\blookup\b(?! \S+ on)|randAlpha/, /helm|chart/i, /template|function/i],
  [ANY, 'Secrets are not watched, so one that comes late is noticed only at the next retry, after up to 15 minutes. If something also keeps replacing the source, each retry is spent on its finalizer, and it never recovers.', 'Run flux reconcile twice, and stop whatever replaces the source, such as a Helm upgrade with force.', /secret/i, /(?:add|creat|unseal)\w* (?:\w+ )?secret|secret[^.]{0,40}(?:later?|afterwards|not exist)/i, /(?:not|n't|never) (?:\w+ )?(?:reconcil|recover|retr|pick)|blocked/i],
  [ANY, 'Of the fields of spec.ref, only one counts: commit, then name, then tag or semver, then branch.', 'Keep only the one that is meant.', /"ref":\{[^}]*"(?:commit|tag|digest|name)"/, /(?:not|n't|never) (?:\w+ ){0,3}(?:new|latest|updat|pick|pull)/i, /GitRepository|OCIRepository/],
  [ANY, 'With spec.wait, spec.healthChecks is ignored.', 'Use one of the two.', /"wait":true/, /"healthChecks"/],
  [ANY, 'A null in spec.values is dropped by kustomize or by the API server before Helm sees it, so the default of the chart stays.', 'Give the values in a ConfigMap, with spec.valuesFrom.', /\bnull\b/, /values/, /default|remov|unset|ignor/i],
  [ANY, 'A patch replaces a list in a custom resource as a whole, as kustomize has no merge keys for it.', 'Use a JSON patch that adds to the list.', /\bpatch/i, /\b(?:list|array)s?\b/, /replac|overwrit|overrid|merg/i],
  [ANY, "kustomize does not know Flux's fields, so a generated name, a prefix or a namespace is not carried into sourceRef, valuesFrom or secretRef.", 'Add a nameReference configuration, or set disableNameSuffixHash.', /Generator|name(?:Prefix|Suffix)|hash suffix/, /valuesFrom|sourceRef|secretRef|substituteFrom/],
  [ANY, "A Kustomization's patches, images and variables reach only the objects that it applies, and not those that a chart or a child Kustomization brings.", 'Use spec.postRenderers, or patch the child.', /\bpatch|substitut/i, /child|nested|inherit|rendered by|from the (?:helm )?chart/i],
  [ANY, 'Flux fills in everything that looks like a variable, also in scripts and dashboards, and one that is not set becomes empty.', 'Double the $, or annotate the object with kustomize.toolkit.fluxcd.io/substitute: disabled.', /substitut|postBuild/i, /script|dashboard|grafana|nginx|bash|\bempty|blank|stripped/i],
  [ANY, 'kustomize drops the quotes around a variable before it is filled in, so the value becomes a number or a boolean.', 'Put the quotes into the value of the variable.', /substitut|postBuild/i, /quot|integer|number|boolean/i],
  [ANY, 'flux reconcile does not upgrade a release whose chart and values are the same, nor one that is out of retries.', 'Add --force or --reset (from Flux 2.2), or suspend and resume it.', /flux reconcile (?:hr|helmrelease)/, /nothing|(?:not|n't) (?:\w+ )?(?:retr|upgrad|recreat|reinstall|redeploy)/i],
  [ANY, 'The post-renderers of a release are not run on its hooks before Flux 2.9, and never on the CRDs in crds/.', 'Change those through the values, or apply them with a Kustomization.', /post.?render/i, /\bhooks?\b|\bCRDs?\b|\bJob\b/],
  [ANY, 'spec.valuesFiles takes effect only with a new version of the chart, and replaces its values.yaml unless it lists that too.', 'Set reconcileStrategy: Revision, or use spec.valuesFrom.', /valuesFiles?\b/],
  [ANY, 'When a Namespace or a CRD is pruned, Kubernetes deletes all that is in it, whoever made it.', 'Annotate it with kustomize.toolkit.fluxcd.io/prune: disabled.', /\bnamespace|\bCRDs?\b/i, /(?:was|were|got|gets?) (?:deleted|pruned|wiped)/i, /prun|moved|renam/i],
  [ANY, 'flux bootstrap writes gotk-components.yaml and gotk-sync.yaml anew, so edits in them are lost, as are components that are not named again.', 'Put changes as patches in the kustomization.yaml beside them.', /bootstrap/i, /gotk-(?:sync|components)/, /overwrit|lost|revert|remov/i],
  [ANY, 'The Kustomization flux-system applies everything below its path, so a folder there is applied twice, once without the settings of its own Kustomization.', 'Move the folder out of that path, or add a kustomization.yaml at its root.', /flux-system/, /twice|both|flip|alternat|back and forth|sometimes/i, /Kustomization/i],
  [ANY, 'The deploy key that flux bootstrap makes belongs to the token that was used, and GitHub removes it when that expires or is revoked.', 'Delete the Secret flux-system, and bootstrap again.', /unable to authenticate|deploy key/i, /\bPAT\b|token|expired|suddenly|stopped/i],
  [ANY, 'A Job runs once. Flux does not run it again for a new commit unless its spec changes and force is set.', 'Annotate it with kustomize.toolkit.fluxcd.io/force: enabled.', /\bjobs?\b/i, /re-?run|run again|only (?:runs? )?once|each (?:deploy|commit)/i],
  [ANY, 'A chart sees only the APIs that the cluster serves when it is rendered, so it leaves out objects whose CRDs come later.', 'Add dependsOn for the CRDs, and force an upgrade.', /Capabilities|ServiceMonitor/, /(?:not|n't) (?:\w+ )?(?:creat|render|deploy)|missing/i],
  [ANY, 'The controllers do not restart pods when a ConfigMap or a Secret changes.', 'Generate it with a hash in its name, or add a checksum to the pod template.', /ConfigMap|Secret/i, /pods?[^.]{0,30}(?:not|n't) (?:\w+ )?(?:restart|roll|redeploy)|(?:not|n't) (?:\w+ )?restart[^.]{0,20}pods?/i],
  [ANY, 'A Receiver only asks the objects in spec.resources to reconcile. If those are not the sources, nothing new is fetched.', 'Name the GitRepository, the OCIRepository or the ImageRepository.', /"resources":\[[^\]]*"kind":"(?:Kustomization|HelmRelease|ImagePolicy)"/],
  [ANY, 'A sharding label, or --watch-all-namespaces=false, keeps a controller from seeing the object or its source.', 'Give the object, its source and its chart the same shard.', /\bshard|watch-all-namespaces|watch-label-selector/i],
  [ANY, "Flux's default NetworkPolicies let only its own pods reach its controllers, but for metrics and webhooks.", 'Add a NetworkPolicy for the other pod, such as the solver of cert-manager.', /flux-system/, /network.?polic|acme|http-?01/i],
  [ANY, 'The Secret is not refreshed in time, as the tokens of ECR last 12 hours and those of GitHub Apps one.', 'Use spec.provider.', /after (?:\w+ )?(?:\d+|an?|some|few) hours?/i, /\b40[13]\b|expired|authenticat/i],
  ['0.40.0', 'The flags for automatic login no longer count. Only spec.provider does.', 'Set spec.provider on each ImageRepository, and remove the flag.', /autologin-for/],
  ['0.37.0', 'If spec.ref has both a tag and a range, the tag wins.', 'Keep one of them.', /"semver":/, /"tag":/],
  ['2.8.0', 'Helm 4 applies server-side and waits by kstatus, which refuses or waits for things that Helm 3 let pass.', 'Mend the chart, or set the feature gate UseHelm3Defaults.', /\bv?2\.[89]\b|Helm v?4/, /upgrad|since|after/i, /server-side apply|timeout waiting|typed patch|failed early/],
  ['2.9.0', 'Helm hooks now pass through the post-renderers too.', 'Set the post-render strategy to nohooks, or the feature gate UseHelm3Defaults.', /\bhooks?\b/i, /post.?render/i],
  ['0.39.0', 'The user for SSH is the one in the URL, and no longer the username in the Secret.', 'Write the user into spec.url.', /ssh:\/\/(?![\w.-]+@)/, /unable to authenticate/],
  [ANY, 'The automation rewrites each file that it changes with its own YAML printer, which changes indents and quotes.', 'Format the files as it does.', /automation/i, /indent|formatt|whitespace|quotes/i],
  [ANY, 'A marker without :tag or :name sets the whole image reference.', 'End the marker in :tag for a field that holds only the tag.', /\$imagepolicy/, /(?:full|whole|entire)[^.]{0,20}(?:image|name|path|url)|twice|InvalidImageName/i],
  [ANY, 'The same tag was pushed again. Flux sees no change in Git, so nothing is rolled out.', 'Use unique tags, or digestReflectionPolicy: Always (from Flux 2.6).', /:latest\b|\blatest\W+tag|tag\W+latest\b|same tag/i, /(?:not|n't|never) (?:\w+ ){0,2}(?:updat|deploy|pull|detect)/i],
  [ANY, 'Commit statuses are sent only for Kustomizations, and success only with eventSeverity: info.', 'Name Kustomizations in the Alert.', /commit status/i, /HelmRelease|pending|success/i],
  [ANY, 'Each reconcile that changes something, or fails, is an event, and eventSeverity: info sends them all.', 'Set eventSeverity: error, or use exclusionList.', /alert|notification/i, /spam|too many|nois[ey]|flood/i],
  [ANY, 'All workers of the controller are busy with objects that wait for their timeouts, so the others queue.', 'Raise --concurrent, and shorten the timeouts.', /\bslow|delay|takes? (?:\w+ ){0,2}(?:long|minutes|hours)|queue/i, /\b\d{2,}\+? (?:\w+ )?(?:Helm ?Releases|Kustomizations|repositories)|concurrent/i],
  [ANY, 'Each level of dependsOn adds a wait of up to --requeue-dependency, 30 seconds by default.', 'Lower that flag.', /dependsOn|dependenc/i, /\bslow|delay|30 ?s(?:ec|\b)(?![)'"])/i, /takes?|long/i],
  [ANY, 'source-controller keeps its artifacts in an emptyDir, so after a restart all that use them fail until they are fetched again.', 'Wait, or give it a persistent volume.', /restart|evict|reschedul/i, /source.controller/i, /not ready|not found|no such file/i],
];

/** What Flux does by design, and people do not expect. */
export const PITFALLS: readonly Pitfall[] = ROWS.map(([from, text, fix, ...signs]) => ({
  from: from || undefined,
  text,
  fix,
  signs,
}));
