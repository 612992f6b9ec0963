import { postRenderersOf } from '../model/flux/helm/post-render.js';
import { isKept } from '../model/flux/helm/render.js';
import { entries, field, shortReleaseName, sourceKey } from '../model/flux/helm/spec.js';
import { contentOf } from '../model/flux/source/artifact.js';
import { wantedContent } from '../model/flux/source/wanted.js';
import { asKept } from '../model/kubernetes/cluster/installed-kinds.js';
import { typeOf } from '../model/kubernetes/cluster/server.js';
import { storedObject } from '../model/kubernetes/cluster/stored-object.js';
import { displayKey, type KubeObject, keyOf, type ObjectKey } from '../model/kubernetes/object.js';
import { asList } from '../model/kubernetes/plain-data.js';
import type { ClusterView } from '../model/runtime/definition.js';
import { settingsOf } from '../model/runtime/settings.js';
import type { Manifests } from '../model/world/action.js';
import { type Json, jsonEqual, valueAt } from '../src/engine/json.js';
import { differenceOf } from './converges-to-source-object.js';
import { revisionsOf, secondOwners } from './converges-to-source-owners.js';
import { type Difference, type Divergence, divergencesAmong, itself } from './divergence.js';

const NOT_UPGRADED =
  'stays at a revision that was made before its postRenderers or commonMetadata changed, and no upgrade is tried any more.';

/** Flux appends a revision or a digest to a chart's version. */
const bare = (version: Json | undefined): string => String(version).replace(/^v|[+_].*/g, '');

export function divergencesOfChart(cluster: ClusterView, chart: KubeObject): Divergence[] {
  const key = keyOf(chart);
  const [stored, wanted] = [contentOf(cluster.tx, chart)?.chart, wantedContent(cluster, key)?.chart];
  if (!stored || !wanted) return [];
  if (bare(stored.version) !== bare(wanted.version)) {
    return itself(key, `stays at version ${stored.version}, although its source has ${wanted.version}.`);
  }
  if (jsonEqual(stored.manifests, wanted.manifests)) return [];
  return itself(key, `keeps the old content of version ${stored.version}, which has since changed in its source.`);
}

export function divergencesOfRelease(cluster: ClusterView, release: KubeObject): Divergence[] {
  const source = storedObject(cluster.tx, sourceKey(release) ?? '');
  // A HelmChart that is out of date is a finding of its own, so the release is compared with what it holds.
  const content =
    source?.kind === 'HelmChart' ? contentOf(cluster.tx, source) : source && wantedContent(cluster, keyOf(source));
  const running = valueAt(asList(release.status?.history)[0], 'chartVersion') ?? release.status?.lastAppliedRevision;
  const [current] = revisionsOf(cluster, release);
  if (current?.status === 'deployed' && current.postRenderers !== postRenderersOf(release))
    return itself(keyOf(release), NOT_UPGRADED);
  const shared = current?.status === 'deployed' ? secondOwners(cluster, release, current) : [];
  if (shared.length > 0) return shared;
  if (!content?.chart || content.assumed || running === undefined) return [];
  if (bare(running) === bare(content.chart.version)) return divergencesOfObjects(cluster, release);
  const text = `runs version ${running} of its chart, although its source has ${content.chart.version}.`;
  return itself(keyOf(release), text);
}

function divergencesOfObjects(cluster: ClusterView, release: KubeObject): Divergence[] {
  const [current, ...older] = revisionsOf(cluster, release);
  if (current?.status !== 'deployed' || field(release, 'kubeConfig')) return [];
  // A failed upgrade may have written some of its fields. The next one starts from the last good revision, and leaves them.
  const kept = current.manifests.map(keyOf);
  const earlier = older.flatMap(({ status, manifests }) =>
    status === 'superseded' ? manifests : manifests.filter((one) => status === 'failed' && kept.includes(keyOf(one))),
  );
  return divergencesAmong(current.manifests, earlier, `the chart of ${displayKey(keyOf(release))}`, (...versions) =>
    differenceAt(cluster, release, ...versions),
  );
}

/** Helm undoes drift only where it is told to. What a new version of the chart drops must go in any case. */
function differenceAt(
  cluster: ClusterView,
  release: KubeObject,
  key: ObjectKey,
  manifest: KubeObject | undefined,
  earlier: Manifests,
): Difference | undefined {
  const live = storedObject(cluster.tx, key);
  if (!manifest) {
    const stays = live && !live.metadata.deletionTimestamp && !isKept(live) && isOwnedBy(live, release);
    return stays ? { text: 'it was removed from the chart but is still in the cluster.' } : undefined;
  }
  const readsDriftDetection = settingsOf(cluster.tx, 'helm-controller')?.behaviours.helmAtomicRelease === true;
  const corrects = readsDriftDetection && correctsDrift(release, manifest);
  if (!live) return corrects ? { text: 'it is in the chart but not in the cluster.' } : undefined;
  const type = typeOf(cluster, key, live.apiVersion);
  return differenceOf({
    live,
    manifest: asKept(cluster, manifest),
    earlier,
    type,
    ignored: [],
    undoes: corrects ? 'changes' : 'nothing',
  });
}

function isOwnedBy({ metadata }: KubeObject, release: KubeObject): boolean {
  return metadata.annotations?.['meta.helm.sh/release-name'] === shortReleaseName(release);
}

function correctsDrift(release: KubeObject, { metadata }: KubeObject): boolean {
  const mark = { ...metadata.labels, ...metadata.annotations }['helm.toolkit.fluxcd.io/driftDetection'];
  const isExempt = mark === 'disabled' || entries(release, 'driftDetection', 'ignore').length > 0;
  return field(release, 'driftDetection', 'mode') === 'enabled' && !isExempt;
}
