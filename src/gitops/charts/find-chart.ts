import { posix } from 'node:path';
import { field, sourceKey } from '../../../model/flux/helm/spec.js';
import { textAt } from '../../../model/flux/kinds/references.js';
import { fluxKindOf } from '../../../model/flux/kinds.js';
import { chartSourceKey, mergedFiles } from '../../../model/flux/source/helm-chart.js';
import { cleanPath } from '../../../model/flux/source/tree.js';
import { type KubeObject, type ObjectKey, parseKey } from '../../../model/kubernetes/object.js';
import { asObject } from '../../../model/kubernetes/plain-data.js';
import { selectChartVersion } from '../../../model/remotes/versions.js';
import type { Applied, Walk } from '../build/walk.js';
import type { RemoteChart } from '../fetch/chart-download.js';
import { isFlux, sourceOf } from '../read/fields.js';
import { Tree } from '../read/tree.js';
import { type ChartFiles, chartAt, PackagingFailure, withDependencies, withValuesFiles } from './package-chart.js';

/** Where a release's chart is. */
export type ChartPlace =
  | { readonly type: 'remote'; readonly chart: RemoteChart }
  /** `isPackaged`: source-controller makes the chart of a folder, so the model must be told what comes of it. */
  | { readonly type: 'local'; readonly chart: ChartFiles | PackagingFailure; readonly isPackaged?: boolean }
  | { readonly type: 'unseen' };

const UNSEEN: ChartPlace = { type: 'unseen' };

/** The HelmChart that a release names, or as much as matters of the one that is made for it. */
export function helmChartOf(release: KubeObject, { inventory }: Walk): KubeObject | undefined {
  const key = sourceKey(release);
  const described = key && fluxKindOf(key);
  if (!key || !described || described.kind !== 'HelmChart') return undefined;
  if (field(release, 'chartRef')) return inventory.get(key)?.manifest;
  const { group, kind, namespace, name } = parseKey(key);
  return {
    apiVersion: `${group}/v1`,
    kind,
    metadata: { name, namespace },
    spec: asObject(field(release, 'chart', 'spec')),
  };
}

export function orFailure(load: () => ChartFiles): ChartFiles | PackagingFailure {
  try {
    return load();
  } catch (error) {
    if (error instanceof PackagingFailure) return error;
    throw error;
  }
}

/** `from` is the artifact for a chart in a folder, and otherwise the chart itself. */
export const withFilesOf = ({ spec = {} }: KubeObject, chart: ChartFiles, from: Tree = chart.tree): ChartFiles =>
  withValuesFiles(chart, from, mergedFiles(spec), spec.ignoreMissingValuesFiles === true);

export function placeOfHelmChart(helmChart: KubeObject, walk: Walk): ChartPlace {
  const key = chartSourceKey(helmChart) ?? '//';
  const source = walk.inventory.get(key)?.manifest;
  const [name = '', version] = [textAt(helmChart.spec, 'chart'), textAt(helmChart.spec, 'version')];
  if (source && isFlux(source, 'HelmRepository')) {
    const url = textAt(source.spec, 'url') ?? '';
    const folder = walk.sources.outside?.folderFor(url, source);
    const chart = folder && chartAmong(folder, posix.basename(name), version);
    if (chart) return { type: 'local', chart: orFailure(() => withFilesOf(helmChart, chart)) };
    return { type: 'remote', chart: { url, name, version, isPlainHttp: source.spec?.insecure === true } };
  }
  const artifact = walk.sources.deliveryOf(key, walk.inventory);
  if (!(artifact instanceof Tree)) return UNSEEN;
  const chart = orFailure(() => withFilesOf(helmChart, whole(artifact, cleanPath(name) || '.'), artifact));
  return { type: 'local', chart, isPackaged: true };
}

const whole = (artifact: Tree, path: string): ChartFiles =>
  artifact.isFolder(path) ? withDependencies(chartAt(artifact, path), artifact, path) : chartAt(artifact, path);

/** The charts at the top of a folder that stands for a repository or an artifact. */
function chartsIn(folder: Tree): string[] {
  if (folder.has('Chart.yaml')) return ['.'];
  return folder.list('.').filter((path) => path.endsWith('.tgz') || folder.has(`${path}/Chart.yaml`));
}

export function chartAmong(folder: Tree, name: string, range: string | undefined): ChartFiles | undefined {
  const charts = chartsIn(folder)
    .map((path) => orFailure(() => whole(folder, path)))
    .filter((chart): chart is ChartFiles => !(chart instanceof PackagingFailure) && chart.name === name);
  const wanted = selectChartVersion(
    charts.map(({ version }) => version),
    range,
  );
  return charts.find(({ version }) => version === wanted);
}

/** The chart of a `chartRef` that names an artifact. */
function placeOfArtifact(key: ObjectKey, walk: Walk): ChartPlace {
  const artifact = walk.sources.deliveryOf(key, walk.inventory);
  if (artifact instanceof Tree) {
    const [path, another] = chartsIn(artifact);
    if (!path || another) return UNSEEN;
    return { type: 'local', chart: orFailure(() => whole(artifact, path)) };
  }
  const source = walk.inventory.get(key)?.manifest;
  if (!source || !isFlux(source, 'OCIRepository')) return UNSEEN;
  const [digest, version, tag = 'latest'] = ['digest', 'semver', 'tag'].map((name) => textAt(source.spec, 'ref', name));
  // helm has no filter for tags, and would choose another version.
  if (version && !digest && textAt(source.spec, 'ref', 'semverFilter')) return UNSEEN;
  const which = digest ? { reference: `@${digest}` } : version ? { version } : { reference: `:${tag}` };
  return {
    type: 'remote',
    chart: { url: textAt(source.spec, 'url') ?? '', ...which, isPlainHttp: source.spec?.insecure === true },
  };
}

export function placeOfChart({ manifest, hasGuessedPath }: Applied, walk: Walk): ChartPlace {
  const helmChart = helmChartOf(manifest, walk);
  const place = helmChart ? placeOfHelmChart(helmChart, walk) : placeOfArtifact(sourceOf(manifest), walk);
  return hasGuessedPath && place.type === 'local' && place.chart instanceof PackagingFailure ? UNSEEN : place;
}
