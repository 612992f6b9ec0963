import { join, posix } from 'node:path';
import { keyOf } from '../../model/kubernetes/object.js';
import { InputError } from '../scenario/input-error.js';
import type { LoadOptions } from '../scenario/load-options.js';
import { Survey } from './assume/survey.js';
import { bootstrapOf, clustersBelow } from './build/bootstrap.js';
import { Builder, type Building } from './build/build.js';
import { type BuildOutcome, Walk } from './build/walk.js';
import { walkCluster } from './build/walk-cluster.js';
import { ChangedFiles } from './change/changed-files.js';
import type { Comparison } from './change/describe-change.js';
import { Difference } from './change/difference.js';
import { forComparing, RunningBase } from './change/running-base.js';
import { renderCharts } from './charts/charts.js';
import { Fetcher } from './fetch/fetcher.js';
import { Mapping } from './fetch/mapping.js';
import { Outside } from './fetch/outside.js';
import { walkWith } from './fetch/walk-outside.js';
import { findLayout } from './find-root.js';
import { originUrl } from './read/git.js';
import { originOf, readCommit, readWorkingTree } from './read/read-tree.js';
import { findSettings, namedRelease, readingSettings } from './read/settings.js';
import type { Tree } from './read/tree.js';

export interface CompileOptions extends LoadOptions {
  /** The cluster runs this commit, and then gets the working tree. */
  readonly base?: string;
  /** Brings remote bases, other repositories and charts from the network. */
  readonly fetch?: boolean;
  /** Builds that are not done after this many milliseconds are ended, with a `TimeoutError`. */
  readonly timeout?: number;
  /** Texts in place of the working tree's, by the files' names in reports. Undefined takes a file away. */
  readonly edited?: ReadonlyMap<string, string | undefined>;
}

export interface Repository {
  readonly head: Survey;
  /** Absent without a base, or if that lacks the cluster's folder. */
  readonly comparison?: Comparison;
  readonly settingsFile?: string;
}

/** Builds a cluster's folder, in the working tree and in the base. @throws InputError */
export async function readRepository(path: string, options: CompileOptions): Promise<Repository> {
  const { base: ref, timeout } = options;
  const signal = timeout === undefined ? undefined : AbortSignal.timeout(Math.ceil(timeout));
  const builder = new Builder(signal);
  const layout = findLayout(path);
  const { root, folder } = layout;
  const settingsPath = findSettings(root, folder);
  const settingsFile = settingsPath && join(root, settingsPath);
  const flux = namedRelease(settingsFile, options);
  const origin = originUrl(root);
  const working = readWorkingTree(layout, options.edited);
  refuseNonCluster(working, folder, path);
  const settings = readingSettings(root, settingsPath, options);
  const mapping = new Mapping(settings.sources, layout, working);
  const access = { mapping, fetcher: options.fetch ? new Fetcher(signal) : undefined, opaque: settings.opaque };
  const walk = (tree: Tree, building: Building, later?: Walk): Promise<Walk> => {
    const outside = new Outside(access, tree, later?.sources.outside);
    return walkWith(outside, () =>
      walkCluster(bootstrapOf(tree, folder, originOf(layout, folder)), builder, (start) =>
        new Walk(start, building, origin, outside).run(flux),
      ),
    );
  };
  const chartOptions = { settings, access, flux, signal };
  const earlier = ref === undefined ? undefined : readCommit(layout, ref, working);
  if (ref === undefined || !earlier?.isFolder(folder)) {
    const head = await walk(working, builder);
    refuseUncheckable(path, head);
    const charts = await renderCharts(head, undefined, chartOptions);
    return { head: new Survey(head, charts.head), settingsFile };
  }
  const headWalk = await walk(working, forComparing(builder));
  const running = new RunningBase(forComparing(builder), headWalk, { layout, ref, tree: earlier });
  const baseWalk = await walk(earlier, running, headWalk);
  refuseUncheckable(path, headWalk, baseWalk);
  const charts = await renderCharts(headWalk, baseWalk, chartOptions);
  const head = new Survey(headWalk, charts.head);
  const difference = new Difference(
    new Survey(baseWalk, charts.base),
    head,
    new ChangedFiles(layout, ref, earlier, working),
  );
  return { head, settingsFile, comparison: { ref, difference, folder, settingsPath, mended: running.mended } };
}

function refuseNonCluster(working: Tree, folder: string, path: string): void {
  working.checkLinks(folder);
  if (!working.isFolder(folder)) throw new InputError('the folder holds no files', { file: path });
  const inner = clustersBelow(working, folder).map((cluster) => join(path, posix.relative(folder, cluster)));
  if (inner.length > 0)
    throw new InputError(`holds clusters, but is not one. Name them: ${inner.join(' ')}`, { file: path });
}

function rootOutcome({ bootstrap, builds }: Walk): BuildOutcome | undefined {
  return builds.find(({ kustomization }) => keyOf(kustomization.manifest) === keyOf(bootstrap.root.manifest))?.outcome;
}

/** If the root Kustomization gets a file that is not YAML, or builds nothing, there is nothing to check. */
function refuseUncheckable(path: string, head: Walk, base?: Walk): void {
  const outcome = rootOutcome(head);
  const wasBroken = base && rootOutcome(base)?.type === 'failed';
  if (outcome?.type === 'failed' && outcome.failure.cause instanceof InputError && !wasBroken)
    throw outcome.failure.cause;
  const isEmpty = outcome?.type === 'built' && outcome.objects.length === 0 && outcome.gaps.length === 0;
  const cause = 'builds no object, so there is nothing to check. Name the folder that Flux applies';
  if (isEmpty) throw new InputError(cause, { file: path });
}
