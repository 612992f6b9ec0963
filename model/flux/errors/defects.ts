import type { Pitfall } from './site.js';

type Row = readonly [from: string, until: string, text: string, ...signs: RegExp[]];

const OLD = '';
export const STAYS =
  /(?:not|n't|never) (?:\w+ ){0,2}(?:remov|delet)|\bstays?\b|still (?:there|present|set)|remains?\b/i;
const DELETION = /Terminating|finalizer|delet/i;
const REFUSED = /\b40[13]\b|unauthori|denied|authenticat/i;

// Source: each controller's CHANGELOG.md, and the behaviours of the models. The ranges are releases of Flux.
// biome-ignore format: one defect a line
const ROWS: readonly Row[] = [
  ['2.6.0', '2.6.2', 'A regression makes the check of SSH host keys fail, although known_hosts is right.', /key mismatch/],
  ['2.6.0', '2.6.3', 'A regression prefers SHA-1 for RSA host keys, which some hosts refuse.', /ssh/i, /rsa|handshake/i],
  ['2.6.0', '2.6.2', 'A regression breaks the login to public ECR.', /public\.ecr|public ECR/i],
  ['2.6.0', '2.6.4', 'A regression derives a wrong STS address for KMS keys in US Government regions.', /sts\.arn|us-gov/],
  ['2.6.0', '2.6.1', 'A policy is woken in the middle of a scan, and logs errors that mean nothing and pass.', /not been scanned yet|DependencyNotReady/i, /ImagePolic|ImageRepo/i],
  ['2.7.0', '2.7.1', 'A regression drops the certificate of a Helm repository that has no credentials.', /x509|certSecretRef/, /chart|helm/i],
  ['2.7.0', '2.7.3', 'A regression refuses SOCKS5 proxies.', /socks5/i],
  ['2.7.0', '2.7.1', 'A regression gives Receivers API versions by default that no longer exist.', /Receiver/i, /no matches|apiVersion|v1beta/],
  ['2.7.0', '2.7.4', 'Azure workload identity does not work in the China cloud.', /china|azurecr\.cn/i],
  ['2.7.0', '2.7.4', 'Helm cannot load a values schema that refers to a URL.', /no URLLoader|invalid file url/],
  ['2.7.0', '2.7.5', 'With RetryOnFailure, status.history grows without end.', /RetryOnFailure/, /history|etcd|too large/i],
  ['2.7.0', '2.7.3', 'A patch that is a URL is taken for a local file to decrypt.', /decrypt/i, /patch/, /https?:/],
  ['2.8.0', '2.8.1', 'A regression drops the events for commit statuses.', /commit status/i],
  ['2.8.0', '2.8.6', 'A regression keeps commit status events from generic Providers.', /generic/, /commit status|notification|event/i],
  ['2.8.0', '2.8.1', 'The health check misjudges a StatefulSet in a rolling update.', /StatefulSet/, /health|stalled|Failed|timeout/],
  ['2.8.0', '2.8.2', 'A regression asks for the wrong scope when it logs in to ACR.', /azurecr|\bACR\b/, REFUSED],
  ['2.8.0', '2.8.3', 'Helm 4 mistakes --- inside a template for the end of a document, or joins it to the next line.', /document separator|wrong node kind|---apiVersion|MalformedYAML/i, /helm|post render/i],
  ['2.8.0', '2.8.5', 'A cancelled reconcile leaves stale data in the cache, so a Kustomization stays as it is.', /cancel/i, /Kustomization/i],
  ['2.8.0', '2.8.8', "helm-controller's memory grows with each reconcile.", /memory|OOM/, /helm/i],
  ['2.8.0', '2.8.8', 'A download of a chart can hang for ever, and holds its worker.', /hang|stops? reconcil|stuck/i, /helm-controller/],
  ['2.8.0', '2.8.6', 'Helm 4 sends hooks through the post-renderer with the templates, so an object that is both is there twice.', /already registered id/, /helm|post render/i],
  ['2.7.0', '2.8.7', 'A cluster-wide object that is marked IfNotPresent is deleted and created again in turn.', /IfNotPresent/, /delet|recreat|prun/i],
  ['2.9.1', '2.9.2', 'A regression cannot read an openapi.path that is a URL.', /OpenAPI schema/],
  ['2.9.0', '2.9.1', "Flux's own CRDs contain text that looks like a variable.", /substitut|strict mode/, /CustomResourceDefinition/],
  ['2.5.0', '2.5.1', 'A regression logs deprecated API versions, and fails some health checks.', /deprecated|health check/i],
  ['2.2.0', '2.2.3', 'A regression fails the build of a folder that has no manifests.', /yaml is empty|empty (?:dir|folder)/i],
  ['2.2.0', '2.2.3', 'A regression says "not found" of an object that only lacks a namespace.', /not found: the server could not find/],
  ['2.2.0', '2.2.3', 'A regression applies Roles and ClusterRoles again at every reconcile.', /Role\b/, /configured|drift/],
  ['2.2.0', '2.2.3', 'A HelmRelease keeps an old Ready=False message after its cause is gone.', /HelmRelease/i, /is not ready|stale/],
  ['2.2.0', '2.2.2', 'helm-controller misapplies its label selector, and misses HelmReleases.', /shard|label.selector/i],
  ['2.2.0', '2.2.1', 'A v1beta3 Provider refuses spec.interval, and an address that is no URL.', /Provider/, /interval|spec\.address/],
  ['2.1.0', '2.1.1', 'A regression refuses a Secret of another type than Opaque or TLS for a HelmRepository.', /invalid secret type/],
  ['2.0.0', '2.0.1', 'The login to ECR in another region fails.', /\.ecr\.|\bECR\b/, /region|\b40[013]\b/i],
  ['2.0.0-rc.4', '2.0.0-rc.5', 'A regression breaks Azure DevOps and CodeCommit.', /azure|codecommit/i],
  ['0.22.0', '0.23.0', 'A regression keeps an ImageRepository from waking the policies in its own namespace.', /Image ?Polic/i],
  [OLD, '0.22.0', 'An ImageRepository does not wake policies in other namespaces.', /Image ?Polic/i, /(?:other|another|different|cross).namespace/i],
  ['0.31.0', '0.31.1', 'A HelmRelease acts as the account of that name in its targetNamespace.', /forbidden/, /targetNamespace/],
  ['0.31.0', '0.31.3', 'source-controller keeps its first login to an OCI Helm repository.', /expired|\b40[13]\b/, /oci|ecr/i],
  ['0.28.0', '0.28.3', 'A GitRepository stalls if what it includes has no artifact yet.', /for include/],
  ['0.28.0', '0.28.1', 'A regression sends an alert at every reconcile.', /alert|notification/i, /every|spam/i],
  ['0.25.0', '0.25.2', 'A regression cannot apply StatefulSets on Kubernetes 1.21 and older.', /StatefulSet/],
  [OLD, '0.26.2', 'A field that kubectl once applied stays when Git drops it.', STAYS, /field|label|annotation|env|Ref\b/],
  [OLD, '0.27.1', "A key that is dropped from a Secret's stringData stays.", /stringData/, STAYS],
  [OLD, '0.31.0', 'helm-controller reads its service account token only once.', /stale.token|Unauthorized|provide credentials/, /helm/i],
  [OLD, '0.31.0', 'A change of spec.ignore has no effect until the next commit.', /spec\.ignore|"ignore"/, /chang|updat/i],
  [OLD, '0.31.3', 'A Git operation through libgit2 can hang for ever, until the controller is restarted.', /hang|stops? (?:reconcil|work|updat)|stuck/i, /libgit2|image.automation/i, /restart/i],
  [OLD, '0.35.0', 'The health check looks for a cluster-wide object in the namespace that its manifest has.', /NotFound/, /CustomResourceDefinition|Cluster[A-Z]|Namespace\//],
  [OLD, '0.38.0', 'A suspended source or Provider is never finalized.', /suspend/i, /Terminating|finalizer/],
  [OLD, '0.38.0', 'A chart from an OCI registry stalls after any failure to list its tags.', /invalid chart reference/, /tags/],
  [OLD, '0.41.1', 'A .sourceignore in a folder also applies to the folders beside it.', /sourceignore/],
  [OLD, '2.0.0', 'Two sources of one name in different namespaces are taken for one, so the revisions never match.', /revision is not up to date|not updated yet/, /namespaces/],
  [OLD, '2.1.0', 'A health check waits out its whole timeout although the object has failed, and no new commit is applied meanwhile.', /health.?check/i, /(?:full|until|whole|entire)[^.]{0,20}(?:timeout|\d+m)|fail (?:fast|earl)|new commit/i],
  [OLD, '2.1.2', 'After source-controller has fetched a lost artifact again, its readers are not woken until their interval.', /artifact not found|404 Not Found/, /restart/i],
  [OLD, '2.1.2', 'An OCI artifact with a symlink in it cannot be unpacked.', /symlink/],
  [OLD, '2.2.0', 'A HelmRelease stays at "not ready" or "retries exhausted" after the cause is gone, as it does not compare its status with the release.', /retries exhausted/, /(?:running|healthy|deployed|succe\w+|fine)\b/i, /although|even though|but|despite|however/i],
  [OLD, '2.3.0', 'A change of spec.postRenderers alone does not start an upgrade.', /post.?render/i, /(?:not|n't) (?:\w+ ){0,2}(?:trigger|appl|upgrad|updat)/i],
  [OLD, '2.3.0', 'An automation is not woken by a GitRepository in another namespace.', /git repository is missing/],
  [OLD, '2.4.0', 'A value with a targetPath cannot override spec.values.', /targetPath/, /overrid|overwrit|ignored/i],
  [OLD, '2.4.0', 'A v before the version in the tag of an OCI chart counts as a mismatch.', /does not match chart version/],
  [OLD, '2.5.0', "A tag with _ for the + of a chart's version counts as a mismatch.", /does not match chart version/, /_/],
  [OLD, '2.5.0', 'The CRDs of a subchart are applied although its condition is false.', /CRD/, /sub.?chart/i],
  ['2.2.0', '2.7.0', 'The digest of the values is not stable, so the release is upgraded again and again.', /values changed|(?:endless|infinite|constant|continuous)\w* (?:\w+ )?(?:upgrad|loop)/i, /helm/i],
  [OLD, '2.7.0', 'A GitRepository stalls on a sparseCheckout folder that is missing, and stays so after it is pushed.', /sparse.?checkout/i],
  [OLD, '2.7.0', 'spec.wait also waits for objects that are marked ssa: Ignore, and so are never applied.', /ssa\W+Ignore/i, /wait|health/i],
  ['2.2.0', '2.8.0', 'A HelmRelease stays Ready=False after a bad change is taken back, as the release is in sync and no action runs.', /revert|rolled back the|undo|in-sync/i, /Helm upgrade failed|HelmRelease/i, /still|stay|remain|stuck/i],
  [OLD, '2.8.0', 'The wait fails on a Job that its ttlSecondsAfterFinished has removed.', /ttlSecondsAfterFinished|jobs\.batch \S+ not found/],
  [OLD, '2.9.0', 'An object whose deletion was refused once drops out of the inventory, and is never pruned.', /prun|garbage/i, /orphan|inventory/i, DELETION],
  [OLD, '2.9.0', 'A range does not match OCI tags that have _ for the + of a version.', /no match found for semver/, /\d_\w|\d\+\w/],
];

/** Faults of some releases that a later one mends. */
export const DEFECTS: readonly Pitfall[] = ROWS.map(([from, until, text, ...signs]) => ({
  from: from || undefined,
  until,
  text,
  fix: `Upgrade to Flux ${until} or later.`,
  signs,
}));
