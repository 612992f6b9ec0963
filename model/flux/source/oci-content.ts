import { posix } from 'node:path';
import { type Content, digestOf } from '../../remotes/content.js';
import { compilePattern } from '../../remotes/go-regexp.js';
import { chartTagged, chartVersionsAt, commitTagged, tagNames } from '../../remotes/holdings.js';
import type { Remote } from '../../remotes/remote.js';
import { highestMatching, parseVersion, rangeError, someVersionIn } from '../../remotes/versions.js';
import { registryUrl } from '../../remotes/wording.js';
import { fail } from '../../runtime/client.js';
import type { World } from '../../runtime/definition.js';
import type { Layer } from '../../world/scenario.js';
import { stop } from '../common/calls.js';
import type { InRelease } from '../common/messages.js';
import { has } from './behaviours.js';
import type { AuthSpec } from './credentials.js';
import { archived } from './ignore.js';
import { common, oci } from './messages.js';

// Source: source-controller v1.9.1, ocirepository_controller.go.

export type OciSpec = AuthSpec & {
  readonly url?: string;
  readonly ref?: { readonly [field in 'tag' | 'semver' | 'semverFilter' | 'digest']?: string };
  readonly layerSelector?: { readonly mediaType?: string; readonly operation?: string };
  readonly ignore?: string;
};

/** An artifact in a registry. `layers` is absent where they are not known. */
export type Pulled = { readonly id: string; readonly content: Content; readonly layers?: readonly Layer[] };

const CHART_LAYER = 'application/vnd.cncf.helm.chart.content.v1.tar+gzip';

/** Registries spell `+` as `_`. */
const asTag = (version: string): string => version.replaceAll('+', '_');

export function resolveTag(at: InRelease, remote: Remote | undefined, spec: OciSpec): string {
  const { ref: { semver: range, semverFilter, tag } = {}, url = '', layerSelector } = spec;
  if (!range) return tag || 'latest';
  const filter = semverFilter ? compilePattern(semverFilter) : undefined;
  if (filter && 'error' in filter) return fail({ message: filter.error });
  const error = rangeError(range, at.settings.behaviours);
  if (error) fail({ message: oci.rangeInvalid({ range, error }) });
  const versions = remote && chartVersionsAt(remote, url);
  const tags = remote && (versions ? Object.keys(versions) : tagNames(remote)).map(asTag);
  const isChart = layerSelector?.mediaType === CHART_LAYER && has(at, 'chartTagsConverted');
  const admitted = tags
    ?.filter((each) => !filter || filter.matcher(each).find())
    .map((each) => (isChart ? each.replaceAll('_', '+') : each));
  const found = admitted ? highestMatching(admitted, range, at.settings.behaviours) : someVersionIn(range);
  return found ? asTag(found) : fail({ message: common.noTagInRange({ range }) });
}

/** What a tag holds. Digests are not known ahead of time, so a pinned one stands for what was pushed first. */
export function pull(world: World, remote: Remote | undefined, { url = '', ref }: OciSpec, tag: string): Pulled {
  if (!remote) {
    const chart = { name: posix.basename(url), version: parseVersion(tag) ? tag : '1.0.0', manifests: [] };
    return { id: digestOf([url, tag]), content: { files: {}, chart, assumed: true } };
  }
  const { layers, files } = remote.spec;
  const chart = chartTagged(remote, url, (ref?.digest && Object.keys(chartVersionsAt(remote, url) ?? {})[0]) || tag);
  if (chart)
    return { id: digestOf(chart), content: { files: {}, chart }, layers: layers ?? [{ mediaType: CHART_LAYER }] };
  const isChartsOnly = Object.keys(remote.charts).length > 0 && !files;
  const first = { id: '', files: files ?? {} };
  const commit = isChartsOnly ? undefined : ref?.digest ? first : commitTagged(world, remote, tag);
  if (!commit) fail({ message: oci.tagNotFound({ url: registryUrl(url, `manifests/${tag}`) }) });
  return { id: digestOf([commit.id, tag]), content: { files: commit.files }, layers };
}

/** What is stored of the selected layer. A layer that is copied is neither opened nor filtered. */
export function unpack({ content, layers }: Pulled, { layerSelector = {}, ignore }: OciSpec): Content {
  const { mediaType, operation } = layerSelector;
  if (layers?.length === 0) stop(oci.noLayers({}));
  const layer = layers?.find((each) => !mediaType || each.mediaType === mediaType);
  if (layers && !layer) stop(oci.layerNotFound({ mediaType }));
  if (layer?.tarball === false) return operation === 'copy' ? { notTarball: true } : stop(oci.layerNotTarball({}));
  return operation === 'copy' ? content : { ...content, files: archived(content.files ?? {}, ignore) };
}
