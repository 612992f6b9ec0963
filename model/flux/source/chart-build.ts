import { posix } from 'node:path';
import type { KubeObject } from '../../kubernetes/object.js';
import { type Chart, type Charts, type Content, entryOf } from '../../remotes/content.js';
import { chartAt, chartVersionsAt } from '../../remotes/holdings.js';
import type { Remote } from '../../remotes/remote.js';
import { parseVersion, rangeError, selectChartVersion, someVersionIn } from '../../remotes/versions.js';
import { fail } from '../../runtime/client.js';
import type { InRelease } from '../common/messages.js';
import { has } from './behaviours.js';
import type { Verification } from './credentials.js';
import { isExact } from './git-checkout.js';
import { chart as say } from './messages.js';
import { packagedChart } from './packaged-chart.js';
import { cleanPath, moved } from './tree.js';

export type ChartSpec = {
  readonly chart?: string;
  readonly version?: string;
  readonly sourceRef?: { readonly kind?: string; readonly name?: string };
  readonly reconcileStrategy?: string;
  readonly valuesFiles?: readonly string[];
  readonly valuesFile?: string;
  readonly verify?: Verification;
};

/** A scenario's files are manifests, so a chart among them has no Chart.yaml to give its version. */
const UNKNOWN_VERSION = '0.1.0';

const assumedVersions = (range: string | undefined): string[] => [someVersionIn(range || '*') ?? []].flat();

function select(at: InRelease, versions: readonly string[], range: string | undefined, noMatch: string): string {
  const dialect = at.settings.behaviours;
  return (
    selectChartVersion(versions, range, dialect) ?? fail({ message: rangeError(range || '*', dialect) ?? noMatch })
  );
}

/** Source: source-controller v1.9.1, internal/helm/repository/chart_repository.go. */
export function versionInIndex(at: InRelease, { index, assumed }: Content, { chart = '', version }: ChartSpec): string {
  const versions = assumed ? assumedVersions(version) : entryOf(index, chart);
  if (!versions) fail({ message: say.notInIndex({}) });
  return select(at, versions, version, say.noMatchInIndex({ chart, version: version ?? '*' }));
}

export const skipsTags = (at: InRelease, { version = '' }: ChartSpec): boolean =>
  has(at, 'exactVersionSkipsTags') && parseVersion(version, at.settings.behaviours) !== undefined;

/**
 * Helm lists only the tags that are strictly versions, so not those with a `v`.
 * Source: source-controller v1.9.1, internal/helm/repository/oci_chart_repository.go; helm v3.16.1, registry/client.go.
 */
export function versionInRegistry(at: InRelease, remote: Remote | undefined, url: string, spec: ChartSpec): string {
  const { chart, version } = spec;
  if (version && skipsTags(at, spec)) return version;
  const isListed = (tag: string): boolean => !tag.startsWith('v') && parseVersion(tag, {}) !== undefined;
  const versions = remote ? Object.keys(chartVersionsAt(remote, url) ?? {}).filter(isListed) : assumedVersions(version);
  if (remote && versions.length === 0) fail({ message: say.noTags({ chart, url }) });
  return select(at, versions, version, say.noMatchInRegistry({ version: version ?? '*' }));
}

/** `versions` are those of the chart, if its remote is described. */
export function chartIn(
  versions: Charts[string] | 'assumed' | undefined,
  name: string,
  version: string,
): Chart | undefined {
  const manifests = versions === 'assumed' ? [] : entryOf(versions, version);
  return manifests && { name: posix.basename(name), version, manifests };
}

export const inIndex = (remote: Remote | undefined, name: string) =>
  remote ? chartAt(remote.charts, name) : 'assumed';
export const inRegistry = (remote: Remote | undefined, url: string) =>
  remote ? chartVersionsAt(remote, url) : 'assumed';

/** The chart in a folder of a Git repository or a bucket: the last that was published there, or else its files. */
export function chartInFolder(content: Content, helmChart: KubeObject): Chart {
  const { chart = '' }: ChartSpec = helmChart.spec ?? {};
  if (chart.startsWith('/')) fail({ message: say.pathAbsolute({}) });
  const packaged = packagedChart(content, helmChart);
  if (packaged) return packaged;
  const folder = cleanPath(chart);
  const name = posix.basename(folder) || 'chart';
  const versions = chartAt(content.charts, folder) ?? {};
  const version = selectChartVersion(Object.keys(versions), '>=0.0.0-0');
  if (version) return { name, version, manifests: entryOf(versions, version) ?? [] };
  const files = Object.values(moved(content.files ?? {}, folder, ''));
  const saysNothing = !isExact(content) || Object.keys({ ...content.files, ...content.charts }).length === 0;
  if (files.length === 0 && !saysNothing) fail({ message: say.folderMissing({ folder }) });
  return { name, version: UNKNOWN_VERSION, manifests: files.flat() };
}
