// Source: fluxcd/helm-controller v0.36.2 and v1.6.3 internal/controller/helmrelease_controller.go.

import type { JsonObject } from '../../../src/engine/json.js';
import { type KubeObject, keyOf, type ObjectKey, parseKey } from '../../kubernetes/object.js';
import type { Chart } from '../../remotes/content.js';
import { fail } from '../../runtime/client.js';
import { call } from '../common/calls.js';
import { conditionOf, isReady, withStatus } from '../common/conditions.js';
import type { InRelease } from '../common/messages.js';
import { featureGate, intervalOf } from '../common/process-settings.js';
import { type Artifact, artifactOf, downloadArtifact } from '../source/artifact.js';
import type { HelmContext, SourceView, Update } from './context.js';
import { atomic, say } from './messages.js';
import { renderingFor } from './rendering.js';
import { sourceKey } from './spec.js';

const VERSION = /^v?(\d+)(?:\.(\d+))?(?:\.(\d+))?(-[\w.-]+)?(?:\+[\w.-]+)?$/;

const notReady = (source: KubeObject): string => say.sourceNotReady(parseKey(keyOf(source)));

export function legacyView(chart: KubeObject): SourceView {
  const artifact = artifactOf(chart);
  return isReady(chart) && artifact ? { artifact } : { problem: notReady(chart), interval: intervalOf(chart) };
}

/** A source that fails to fetch is still ready if it has observed its spec and kept an artifact. */
function problemOf(source: KubeObject, at: InRelease): string | undefined {
  const [ready, stalled] = [conditionOf(source, 'Ready'), conditionOf(source, 'Stalled')];
  if (source.kind !== 'ExternalArtifact' && source.status?.observedGeneration !== source.metadata.generation) {
    return ready?.status === 'False' ? ready.message : say.sourceUnobserved({}, at);
  }
  if (stalled?.status === 'True') return stalled.message;
  return artifactOf(source) ? undefined : say.sourceHasNoArtifact({}, at);
}

export const readSource = call((release: KubeObject, client): Update => {
  const viewOf = (source: KubeObject): SourceView => {
    const problem = problemOf(source, client);
    return problem === undefined ? { artifact: artifactOf(source) } : { problem: `${notReady(source)}: ${problem}` };
  };
  return { source: client.require(sourceKey(release) as ObjectKey, viewOf) };
});

/** The `sha256:...` of a revision that has one, as an OCIRepository's does. */
export const revisionDigest = (artifact: JsonObject | undefined): string | undefined =>
  /(?:^|@)(\w+:\w+)$/.exec(String(artifact?.revision))?.[1];

/** An artifact that is not given as a chart is taken to be one whose manifests are unseen. */
function unseenChart(source: ObjectKey, artifact: Artifact): Chart {
  const version = versionParts(artifact.revision.split(/[@_]/)[0] ?? '') ?? '0.0.0';
  return { name: parseKey(source).name, version, manifests: [] };
}

/** Why the digest can't be added to the chart's version, if it can't. Source: mutateChartWithSourceRevision. */
function tagProblem(
  { settings }: HelmContext,
  { revision }: Artifact,
  version: string | undefined,
): string | undefined {
  if (!revision.includes('@')) return undefined;
  const [tag = ''] = revision.split('@');
  const tagged = versionParts(tag.replaceAll('_', '+'));
  if (!tagged) return settings.behaviours.helmNeedsVersionTag ? atomic.tagUnparsed({ tag }) : undefined;
  return version === undefined || tagged === versionParts(version) ? undefined : atomic.tagDiffers({ tag, version });
}

/** What Masterminds/semver compares, to which `v1.2` is 1.2.0. */
function versionParts(text: string): string | undefined {
  const [, major, minor = 0, patch = 0, prerelease = ''] = VERSION.exec(text) ?? [];
  return major && `${[major, minor, patch].map(Number).join('.')}${prerelease}`;
}

export const loadChart = call((context: HelmContext, client): Update => {
  const { object, source, settings } = context;
  const key = sourceKey(object) as ObjectKey;
  const artifact = source?.artifact as Artifact;
  const content = downloadArtifact(client, artifact);
  const chart = content.chart ?? unseenChart(key, artifact);
  const digest = parseKey(key).kind === 'HelmChart' ? undefined : revisionDigest(artifact);
  const problem = digest && tagProblem(context, artifact, content.assumed ? undefined : content.chart?.version);
  if (problem) fail(atomic.chartNotMutated({ error: problem }));
  const tracked = digest && !featureGate(settings, 'DisableChartDigestTracking');
  const build = renderingFor(client, client.key)?.build ?? (tracked && digest.split(':')[1]?.slice(0, 12));
  const version = build ? `${chart.version.split('+')[0]}+${build}` : chart.version;
  return {
    chart: { ...chart, version },
    downloadRetries: undefined,
    object: withStatus(object, { lastAttemptedRevisionDigest: digest }),
  };
});
