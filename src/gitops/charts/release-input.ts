import { createHash } from 'node:crypto';
import { postRenderersOf } from '../../../model/flux/helm/post-render.js';
import { isOn, shortReleaseName, targetNamespace } from '../../../model/flux/helm/spec.js';
import { textAt } from '../../../model/flux/kinds/references.js';
import { mergedFiles } from '../../../model/flux/source/helm-chart.js';
import { cleanPath } from '../../../model/flux/source/tree.js';
import { type KubeObject, keyOf, type ObjectKey } from '../../../model/kubernetes/object.js';
import { digestOf } from '../../../model/remotes/content.js';
import { memoize } from '../../engine/collections.js';
import type { Json } from '../../engine/json.js';
import type { Applied, Walk } from '../build/walk.js';
import { sourceOf } from '../read/fields.js';
import { Tree } from '../read/tree.js';
import { type ChartPlace, helmChartOf, placeOfChart } from './find-chart.js';
import { hasStandIn } from './helm-errors.js';
import { type ChartFiles, PackagingFailure } from './package-chart.js';
import type { Values, ValuesReader } from './values.js';

/** All that decides what helm makes of a release in one commit. */
export class ReleaseInput {
  readonly key: ObjectKey;
  readonly manifest: KubeObject;
  readonly name: string;
  readonly namespace: string;
  readonly place: ChartPlace;
  readonly helmChart: KubeObject | undefined;
  #values: { readonly composed: Values | undefined } | undefined;

  constructor(
    readonly release: Applied,
    readonly walk: Walk,
    private readonly reader: ValuesReader,
  ) {
    this.manifest = release.manifest;
    this.key = keyOf(this.manifest);
    this.name = shortReleaseName(this.manifest);
    this.namespace = targetNamespace(this.manifest);
    this.place = placeOfChart(release, walk);
    this.helmChart = helmChartOf(this.manifest, walk);
  }

  get values(): Values | undefined {
    this.#values ??= { composed: this.reader.valuesOf(this.release) };
    return this.#values.composed;
  }

  /** The chart, if it is in a tree and can be packaged. */
  get localChart(): ChartFiles | undefined {
    const { place } = this;
    return place.type === 'local' && !(place.chart instanceof PackagingFailure) ? place.chart : undefined;
  }

  get hasUnseenValues(): boolean {
    return this.values?.fixed !== undefined || hasStandIn(this.values?.real);
  }

  /** The files that make the chart, as reports name them. Those of a chart that can't be packaged are among them. */
  get files(): string[] {
    const { helmChart, walk, localChart } = this;
    const artifact = helmChart && walk.sources.deliveryOf(sourceOf(helmChart), walk.inventory);
    const paths = [textAt(helmChart?.spec, 'chart'), ...mergedFiles(helmChart?.spec ?? {})].map(
      (path) => cleanPath(path) || '.',
    );
    const named =
      artifact instanceof Tree
        ? paths.flatMap((path) => artifact.filesUnder(path)).flatMap((path) => artifact.files.get(path) ?? [])
        : [];
    return [...new Set([...named, ...(localChart?.tree.files.values() ?? [])].map(({ origin }) => origin))];
  }

  /** source-controller packages the chart anew only when its version changes. */
  get needsNewVersion(): boolean {
    const isPackaged = this.place.type === 'local' && this.place.isPackaged === true;
    return isPackaged && textAt(this.helmChart?.spec, 'reconcileStrategy') !== 'Revision';
  }

  /** What makes the controller upgrade when it changes. */
  get upgradeKey(): string {
    const { place, localChart, manifest, helmChart } = this;
    const local = localChart && [localChart.version, this.needsNewVersion ? '' : digestOfChart(localChart)];
    const chart = place.type === 'remote' ? place.chart : local;
    return digestOf([chart, helmChart?.spec, this.values, postRenderersOf(manifest)] as Json);
  }

  /** Equal for two inputs of which helm makes the same. */
  get identity(): string {
    const { localChart, name, namespace, manifest } = this;
    const skips = ['install', 'upgrade'].map((verb) => isOn(manifest, verb, 'disableSchemaValidation'));
    return digestOf([this.upgradeKey, localChart ? digestOfChart(localChart) : '', name, namespace, skips]);
  }

  /**
   * Flux appends a commit, a generation or a digest to the version, which breaks a label that is made of it.
   * Source: source-controller v1.9.1 helmchart_controller.go; helm-controller v1.6.1 mutateChartWithSourceRevision.
   */
  versionOf({ version }: ChartFiles, upgrades: boolean, tracksDigests: boolean): string {
    const { helmChart, place, manifest } = this;
    const hash = (upgrades ? 'b' : 'a').repeat(12);
    const isPerCommit = place.type === 'local' && place.isPackaged && !this.needsNewVersion;
    const isByDigest = tracksDigests && textAt(manifest.spec, 'chartRef', 'kind') !== undefined && !helmChart;
    const parts = [(isPerCommit || isByDigest) && hash, mergedFiles(helmChart?.spec ?? {}).length > 0 && '1'].filter(
      Boolean,
    );
    return parts.length > 0 ? `${version.replace(/\+.*/, '')}+${parts.join('.')}` : version;
  }
}

const digestOfTree = memoize(({ files }: ChartFiles['tree']): string => {
  const hash = createHash('sha256');
  for (const path of [...files.keys()].sort()) hash.update(`\0${path}\0`).update(files.get(path)?.read() ?? '');
  return hash.digest('hex');
});

export const digestOfChart = ({ tree }: ChartFiles): string => digestOfTree(tree);
