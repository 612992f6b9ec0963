import { posix } from 'node:path';
import { type Chart, type Content, entryOf } from '../../remotes/content.js';
import { chartAt } from '../../remotes/holdings.js';
import type { Remote } from '../../remotes/remote.js';
import { isRange, selectChartVersion, someVersionIn } from '../../remotes/versions.js';
import { fail } from '../../runtime/client.js';
import { isExact } from './git-checkout.js';
import { chart as say } from './messages.js';
import { cleanPath, moved } from './tree.js';

export type ChartSpec = {
  readonly chart?: string;
  readonly version?: string;
  readonly sourceRef?: { readonly kind?: string; readonly name?: string };
  readonly reconcileStrategy?: string;
  readonly valuesFiles?: readonly string[];
  readonly valuesFile?: string;
  readonly verify?: { readonly secretRef?: { readonly name: string } };
};

/** A scenario's files are manifests, so a chart among them has no Chart.yaml to give its version. */
const UNKNOWN_VERSION = '0.1.0';

/** Source: source-controller v1.9.1, internal/helm/repository/chart_repository.go. */
export function versionInIndex({ index, assumed }: Content, { chart = '', version = '*' }: ChartSpec): string {
  const versions = assumed ? [someVersionIn(version || '*') ?? version] : entryOf(index, chart);
  if (!versions) fail({ message: say.notInIndex({}) });
  const found = selectChartVersion(versions, version);
  if (found) return found;
  return fail({ message: (isRange(version) ? say.noMatchInIndex : say.rangeInvalid)({ chart, version }) });
}

/** Source: source-controller v1.9.1, internal/helm/repository/oci_chart_repository.go. */
export function versionInRegistry(remote: Remote | undefined, { chart = '', version = '*' }: ChartSpec): string {
  const versions = remote
    ? Object.keys(chartAt(remote.charts, chart) ?? {})
    : [someVersionIn(version || '*') ?? version];
  if (versions.length === 0) fail({ message: say.noTags({ chart }) });
  return selectChartVersion(versions, version) ?? fail({ message: say.noMatchInRegistry({ version }) });
}

export function chartIn(remote: Remote | undefined, name: string, version: string): Chart | undefined {
  const manifests = remote ? entryOf(chartAt(remote.charts, name), version) : [];
  return manifests && { name: posix.basename(name), version, manifests };
}

/** The chart in a folder of a Git repository or a bucket: the last that was published there, or else its files. */
export function chartInFolder(content: Content, { chart = '' }: ChartSpec): Chart {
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
