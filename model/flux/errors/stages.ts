import * as helm from '../helm/messages.js';
import * as image from '../image/messages.js';
import type { Kind } from '../kinds.js';
import * as kustomize from '../kustomize/messages.js';
import * as source from '../source/messages.js';
import { cause, defineSites, type ErrorSite, UNTOLD } from './site.js';

/** The commonest ways to fail at a stage, for a message that ends before it tells which. */
const usually = (...texts: string[]) =>
  texts.map((text) => cause(text, 'The whole message, in the YAML of the object, tells more.', { only: UNTOLD }));

const USUAL: Readonly<Record<string, ErrorSite['causes']>> = {
  checkout: usually('The credentials are refused.', 'The host is out of reach.', 'The branch or tag does not exist.'),
  pull: usually('The chart or its version does not exist there.', 'The credentials are refused.'),
  build: usually(
    'A kustomization.yaml names a file or a folder that is not there.',
    'A file is not valid YAML, or is no manifest.',
    'The build has the same object twice.',
  ),
  apply: usually(
    'The object is invalid, or changes an immutable field.',
    'Its CRD or its namespace is missing.',
    'A webhook or RBAC refuses it.',
  ),
  health: usually('A workload or a Flux object that it applied does not become ready.'),
  release: usually(
    'A workload or a hook did not become ready within the timeout.',
    'The API server refused an object of the chart, as for an immutable field.',
    'The chart does not render with these values.',
  ),
};

const stage = (on: readonly Kind[], means: string, ...says: ErrorSite['says']) =>
  ({ on, means, says, role: 'wrapper', retry: 'hopeful' }) as const;

/** The outer words of messages. They tell the kind, and how far its reconcile got. */
const WRAPPERS = defineSites("each controller's internal/controller, from Flux 0.17.2 to 2.9.4", {
  kustomization: stage(
    ['Kustomization'],
    'The Kustomization could not be built or applied.',
    'Kustomization reconciliation failed',
    'Reconciliation failed after',
  ),
  checkout: stage(
    ['GitRepository'],
    'The Git repository could not be fetched.',
    'failed to checkout and determine revision',
    'GitOperationFailed',
  ),
  clone: stage(
    ['GitRepository', 'ImageUpdateAutomation'],
    'The Git repository could not be cloned.',
    'unable to clone',
    source.git.listFailed,
    'unable to fetch-connect to remote',
  ),
  index: stage(
    ['HelmRepository'],
    'The index.yaml of the Helm repository could not be downloaded.',
    'failed to fetch Helm repository index',
    'failed to download repository index',
    'failed to cache index to temporary file',
  ),
  login: stage(
    ['HelmChart', 'HelmRepository'],
    'The login to the registry failed.',
    'failed to login to OCI registry',
    source.ociHelmRepository.loginFailed,
  ),
  pull: stage(
    ['HelmChart'],
    'The chart could not be fetched from its repository.',
    'chart pull error',
    'ChartPullError',
    'ChartPullFailed',
    'invalid chart reference',
    source.chart.noVersion,
    'failed to download chart for remote reference',
    source.chart.unauthorized,
  ),
  packaging: stage(
    ['HelmChart'],
    'The chart could not be packaged.',
    'dependency build error',
    'chart package error',
    'values files merge error',
    'chart metadata patch error',
  ),
  artifact: stage(
    ['OCIRepository'],
    'The artifact could not be fetched from the registry.',
    source.oci.pullFailed,
    source.oci.tagUnresolved,
    source.oci.digestNotPulled,
    'failed to extract layer contents from artifact',
  ),
  bucket: stage(
    ['Bucket'],
    'The bucket could not be read.',
    source.bucket.listFailed,
    "indexation of objects from bucket '{name}' failed",
    "fetch from bucket '{name}' failed",
  ),
  generate: stage(
    ['ArtifactGenerator'],
    'The artifact could not be generated.',
    source.generator.sourceUnavailable,
    source.generator.copyFailed,
    source.generator.downloadFailed,
  ),
  build: stage(
    ['Kustomization'],
    'kustomize could not build the folder.',
    kustomize.say.buildFailed,
    'accumulating resources',
    'kustomize create failed',
    'BuildFailed',
  ),
  substitute: stage(
    ['Kustomization'],
    'The variables of spec.postBuild could not be filled in.',
    'post build failed for',
    'var substitution failed for',
    kustomize.say.variablesUnreadable,
  ),
  decrypt: stage(
    ['Kustomization'],
    'A SOPS file could not be decrypted.',
    'decryption failed for',
    'error decrypting sources',
    'error decrypting env sources',
  ),
  apply: stage(
    ['Kustomization', 'HelmRelease'],
    'The API server did not take the object that the message names. Flux tries all objects first, so the others are held up too.',
    'dry-run failed',
    'apply failed:',
    'validation failed: error',
    'validation error:',
  ),
  prune: stage(
    ['Kustomization'],
    'An object that left Git could not be deleted.',
    kustomize.ssa.pruneFailed,
    'garbage collection failed',
    'pruning for deleted resource failed',
  ),
  health: stage(
    ['Kustomization'],
    'The objects were applied, but a health check failed.',
    'health check failed after',
    'HealthCheckFailed',
  ),
  release: {
    ...stage(
      ['HelmRelease'],
      'A Helm action failed, and by default that is not tried again.',
      'Helm install failed',
      'Helm upgrade failed',
      'InstallFailed',
      'UpgradeFailed',
      'Helm rollback failed',
      'Helm uninstall failed',
      helm.atomic.rollbackFailed,
      helm.atomic.removalFailed,
    ),
    retry: 'stalled',
    fix: 'If the fix changes neither the chart nor the values, then run flux reconcile helmrelease {name} -n {namespace} --reset, or allow retries under remediation.',
  },
  releaseState: stage(
    ['HelmRelease'],
    'The release could not be prepared.',
    'Could not determine release state',
    'Could not load chart',
  ),
  verify: stage(
    ['OCIRepository', 'HelmChart'],
    'The signature could not be verified.',
    'failed to verify the signature using provider',
    'chart verification error',
  ),
  credentials: stage(
    ['GitRepository', 'ImageRepository'],
    'The credentials could not be prepared.',
    'failed to configure authentication options',
  ),
  store: stage(
    ['GitRepository', 'OCIRepository', 'Bucket'],
    'What was fetched could not be stored as an artifact.',
    'unable to archive artifact to storage',
    'failed to load source ignore patterns',
  ),
  scan: stage(['ImageRepository'], 'The tags of the image could not be listed.', 'scan failed:'),
  policy: stage(
    ['ImagePolicy'],
    'No tag could be chosen.',
    'Cannot determine latest tag for policy',
    'failed to get the referred ImageRepository',
    image.policy.digestUnavailable,
  ),
  automation: stage(
    ['ImageUpdateAutomation'],
    'The automation could not fetch, change or push the repository.',
    'failed configuring source manager',
    'failed to checkout source',
    'failed to update source',
    'failed to push to remote',
    'failed to apply policies',
  ),
  dispatch: stage(
    ['Provider', 'Alert'],
    'An event matched an Alert, but could not be delivered to its Provider.',
    'failed to send notification',
    'failed to dispatch notification',
    'postMessage failed',
    'failed to initialize notifier',
    'failed to initialize provider',
  ),
  webhook: stage(
    ['Receiver'],
    'A webhook reached the Receiver, and was not accepted.',
    'unable to validate payload',
    'error annotating resources',
  ),
});

export const STAGES: ErrorSite[] = WRAPPERS.map((site) => ({ ...site, causes: USUAL[site.name] }));
