import { and, assign, emit } from 'xstate';
import { type KubeObject, type ObjectKey, objectKey } from '../../kubernetes/object.js';
import { type Content, digestOf } from '../../remotes/content.js';
import type { Client } from '../../runtime/client.js';
import type { Watch } from '../../runtime/definition.js';
import { type ReconcileError, rewording, stop, wrapping } from '../common/calls.js';
import { hasCondition } from '../common/conditions.js';
import { type FetchInput, inRelease, met } from '../common/fetch-stages.js';
import { fluxGroupKind, type Kind } from '../kinds.js';
import { type Artifact, artifactOf, fileOf, newArtifact, revisionChanged } from './artifact.js';
import { has } from './behaviours.js';
import { type ChartSpec, chartInFolder } from './chart-build.js';
import { type ChartBuild, fromIndex, fromRegistry } from './chart-pull.js';
import { credentialsUnusable, type HelmRepositorySpec, isOci } from './helm-auth.js';
import { helmRepository, chart as say, verification } from './messages.js';
import { packagingComplaint } from './packaged-chart.js';
import { type Fetched, type SourceContext, sourceChart } from './source-chart.js';
import { sourceController } from './source-controller.js';
import { VERIFIED } from './summary.js';
import { cleanPath } from './tree.js';
import type { SourceError, WorkingCopy } from './working-copy.js';

// Source: source-controller v0.20.1 and v1.9.1, helmchart_controller.go.

const SOURCE_KINDS: readonly Kind[] = ['HelmRepository', 'GitRepository', 'Bucket'];

/** The source's Ready condition plays no part. */
type Source = { readonly artifact?: Artifact; readonly repository?: HelmRepositorySpec };

export function chartSourceKey({ metadata, spec }: KubeObject): ObjectKey | undefined {
  const { kind, name = '' } = (spec as ChartSpec | undefined)?.sourceRef ?? {};
  const known = SOURCE_KINDS.find((candidate) => candidate === kind);
  return known && objectKey(fluxGroupKind(known), metadata.namespace, name);
}

function readSource(client: Client, object: KubeObject, { sourceRef }: ChartSpec): Source {
  const key = chartSourceKey(object);
  if (!key) stop(say.sourceKindUnsupported({ kind: sourceRef?.kind, kinds: SOURCE_KINDS.join(' ') }));
  return wrapping(client, say.sourceUnreadable, {}, () =>
    client.require(key, (source) => ({
      artifact: artifactOf(source),
      repository: source.kind === 'HelmRepository' ? (source.spec ?? {}) : undefined,
    })),
  );
}

function storedContent(client: Client, { artifact }: Source, { sourceRef: { kind, name } = {} }: ChartSpec): Content {
  const content = artifact && fileOf(client.tx, artifact)?.content;
  if (content) return content;
  if (artifact) client.cause(`The artifact in the status of ${kind} ${name} is no longer on source-controller's disk.`);
  if (artifact && !has(client, 'sourceRewrite')) {
    stop((kind === 'HelmRepository' ? say.indexLost : say.archiveLost)(artifact, client));
  }
  return stop(say.sourceHasNoArtifact({ kind, name }, client));
}

function fromFolder(client: Client, object: KubeObject, content: Content): ChartBuild {
  const complaint = packagingComplaint(content, object) ?? say.referenceInvalid;
  const chart = wrapping(client, complaint, {}, () => chartInFolder(content, object));
  return { name: chart.name, version: chart.version, chart: () => chart };
}

/** The chart's own values.yaml alone needs no merging. */
export function mergedFiles({ valuesFile, valuesFiles = [] }: ChartSpec): readonly string[] {
  const files = valuesFile ? ['values.yaml', valuesFile, ...valuesFiles] : valuesFiles;
  return files.length === 1 && cleanPath(files[0]) === 'values.yaml' ? [] : files;
}

/** What is added to the version, so that a chart with the same Chart.yaml counts as new. */
function versionMetadata({ metadata }: KubeObject, spec: ChartSpec, { artifact, repository }: Source): string {
  const commit =
    !repository && spec.reconcileStrategy === 'Revision' && artifact?.revision.replace(/.*[:/]/, '').slice(0, 12);
  const merges = mergedFiles(spec).length > 0;
  return [commit, merges && metadata.generation].filter(Boolean).join('.');
}

const KEPT_FAILURE =
  'The failure is long over, but the chart is already in storage, and in that case this release leaves the status as it was.';
const NOT_REPACKAGED =
  "The chart's files have changed but its version has not, so with reconcileStrategy ChartVersion it is not packaged again.";

function pack(client: Client, copy: WorkingCopy, source: Source, build: ChartBuild): Fetched {
  const { object } = copy;
  const files = mergedFiles(object.spec ?? {}).join(' ');
  const metadata = versionMetadata(object, object.spec ?? {}, source);
  const version = metadata ? `${build.version.replace(/\+.*/, '')}+${metadata}` : build.version;
  const text = (metadata || !source.repository ? say.packaged : say.pulled)({
    name: build.name,
    version,
    merged: files && say.merged({ files }),
  });
  const artifactFor = (digest: string): Artifact =>
    newArtifact(object, version, `${build.name}-${version}.tgz`, digest);
  const stored = artifactOf(object);
  const forced = object.metadata.generation !== object.status?.observedGeneration;
  if (forced || stored?.path !== artifactFor('').path) {
    const chart = build.chart();
    copy.observe({ observedChartName: build.name });
    return { text, artifact: artifactFor(digestOf(chart)), content: { chart: { ...chart, version } } };
  }
  // The stored chart's own name has no slash, so it never counts as the one that is wanted.
  if (source.repository && build.name.includes('/')) build.chart();
  if (!source.repository && stored.digest !== artifactFor(digestOf(build.chart())).digest) client.cause(NOT_REPACKAGED);
  if (has(client, 'sourceRewrite') && object.status?.observedChartName !== build.name) {
    client.cause(
      'The chart was stored by a release that did not record status.observedChartName, and is never stored again.',
    );
    stop(say.nameNotObserved({ built: text.message }, client));
  }
  return { text, artifact: stored };
}

const BUILD_ERRORS = [
  say.referenceInvalid,
  say.tagListFailed,
  say.downloadFailed,
  say.nameNotObserved,
  say.valuesFilesFailed,
  say.dependencyFailed,
  say.packageFailed,
];

/** Any other error than the builder's own is shown as an unknown one. Source: observeChartBuild. */
function asShown(client: Client, copy: WorkingCopy, error: ReconcileError): SourceError {
  const { name, message, condition } = error;
  copy.clear('FetchFailed', 'BuildFailed');
  if (BUILD_ERRORS.some(({ template }) => template.name === name)) return error;
  if (name === say.notVerifiable.template.name) {
    return { ...error, shownAs: [error, { ...error, reason: 'VerificationError', condition: VERIFIED }] };
  }
  return { ...error, shownAs: [say.unknown({ error: message }, client), ...(condition === VERIFIED ? [error] : [])] };
}

function fetch({ object, ...how }: FetchInput, client: Client, copy: WorkingCopy): Fetched {
  const spec: ChartSpec = object.spec ?? {};
  const source = readSource(client, object, spec);
  const { repository } = source;
  const content = isOci(client, repository) ? undefined : storedContent(client, source, spec);
  if (content) copy.observe({ observedSourceArtifactRevision: source.artifact?.revision });
  if (!spec.verify) copy.clear(VERIFIED);
  const build = (): ChartBuild => {
    if (!content) return fromRegistry(client, { ...how, spec, repository: repository ?? {} });
    return repository ? fromIndex(client, { ...how, spec, repository }, content) : fromFolder(client, object, content);
  };
  const fetched = rewording(
    (error) => asShown(client, copy, error as ReconcileError),
    () => pack(client, copy, source, build()),
  );
  if (spec.verify && !content) copy.verified(verification.versionVerified({ version: fetched.artifact.revision }));
  return fetched;
}

const wasFailing = ({ context }: { context: SourceContext }): boolean => hasCondition(context.object, 'Ready', 'False');

const work = sourceChart(
  fetch,
  {
    gettingSource: {
      always: [
        { guard: met(say.sourceKindUnsupported), target: 'Stalling' },
        { guard: met(say.sourceHasNoArtifact), target: 'Requeue' },
        { guard: met(say.sourceUnreadable, say.indexLost, say.archiveLost), target: 'Generic' },
        { target: 'authenticating' },
      ],
    },
    authenticating: {
      always: [
        { guard: met(helmRepository.urlInvalid, say.registryUrlInvalid), target: 'Stalling' },
        { guard: credentialsUnusable, target: 'Generic' },
        { guard: met(verification.notVerified, say.loginFailed, say.unauthorized), target: 'Generic' },
        { target: 'resolvingVersion' },
      ],
    },
    resolvingVersion: {
      always: [
        { guard: met(say.referenceInvalid, say.valuesFilesFailed), target: 'Stalling' },
        { guard: and([met(say.tagListFailed), inRelease('failedTagListStalls')]), target: 'Stalling' },
        { guard: met(say.tagListFailed), target: 'Generic' },
        { target: 'building' },
      ],
    },
    building: {
      always: [
        { guard: met(say.dependencyFailed, say.packageFailed), target: 'Generic' },
        { guard: met(say.notVerifiable, say.downloadFailed, say.nameNotObserved), target: 'Generic' },
        { guard: and(['isUpToDate', inRelease('cachedChartKeepsFailure')]), target: 'keepingConditions' },
        { target: 'fetched' },
      ],
    },
    keepingConditions: {
      entry: assign({ found: ({ context: { found } }) => found && { ...found, keepsConditions: true } }),
      always: [
        { guard: wasFailing, target: 'fetched', actions: emit({ type: 'cause', text: KEPT_FAILURE }) },
        { target: 'fetched' },
      ],
    },
  },
  {
    creatingRegistryClient: {
      always: [{ guard: inRelease('sharedRegistryAuthCache'), target: 'sharingAuthCache' }, { target: 'fetching' }],
    },
    sharingAuthCache: { entry: assign({ sharesAuthCache: true }), always: 'fetching' },
  },
);

/** An OCI repository has no artifact, so it never wakes its charts. */
const sourceWatch = (kind: Kind): Watch => ({
  kind: fluxGroupKind(kind),
  passes: revisionChanged,
  references: (chart) => [chartSourceKey(chart) ?? []].flat().filter((key) => key.startsWith(`${kind}.`)),
  wakes: (chart, source) => chart.status?.observedSourceArtifactRevision !== artifactOf(source)?.revision,
});

export const helmCharts = sourceController({
  name: 'helmchart',
  kind: fluxGroupKind('HelmChart'),
  watches: SOURCE_KINDS.map(sourceWatch),
  work,
});
