import type { Rendering } from '../../../model/flux/helm/rendering.js';
import { isOn } from '../../../model/flux/helm/spec.js';
import { digestOf } from '../../../model/remotes/content.js';
import { someVersionIn } from '../../../model/remotes/versions.js';
import type { Json } from '../../engine/json.js';
import { SecretMask } from '../build/secrets.js';
import { chartDownload, type RemoteChart } from '../fetch/chart-download.js';
import { FetchFailure } from '../fetch/download.js';
import type { Fetcher } from '../fetch/fetcher.js';
import { Unbuildable } from '../read/build-errors.js';
import { Tree, textFile } from '../read/tree.js';
import { servedVersions } from './capabilities.js';
import { chartAmong, orFailure, withFilesOf } from './find-chart.js';
import { Helm, hasOutsideSchema } from './helm-program.js';
import { type ChartFiles, chartInArchive, type Dependency, PackagingFailure, withSubchart } from './package-chart.js';
import { readOutput } from './read-output.js';
import { digestOfChart, type ReleaseInput } from './release-input.js';
import { ChartRenderer, type RenderRequest } from './render-chart.js';
import { tellsRevisions } from './templates.js';
import { preserving } from './values.js';

/** The version of the modelled API server. */
const KUBE_VERSION = '1.34.0';
/** Helm refuses any other name of a release, and the model reports that. */
const NAME = /^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$/;

export interface RenderSettings {
  readonly fetcher: Fetcher | undefined;
  readonly kubeVersion: string | undefined;
  /** The kinds whose CRDs the user says are there. */
  readonly providedKinds: readonly string[];
  /** helm-controller appends an artifact's digest to its chart's version. */
  readonly tracksDigests: boolean;
  readonly signal: AbortSignal | undefined;
}

export interface RenderedRelease {
  readonly type: 'rendered';
  readonly rendering: Rendering;
  /** The values that an unseen document is taken to hold. */
  readonly supplied: readonly string[];
  /** The subcharts that were not fetched. */
  readonly stubs: readonly string[];
  readonly skipsSchema: boolean;
}

export type Outcome =
  | RenderedRelease
  /** `unfetched` and `opaque` are assumptions. A `gap` is inconclusive where it matters, and a `failure` always. */
  | { readonly type: 'unfetched' | 'opaque' }
  | { readonly type: 'gap' | 'failure'; readonly why: string };

function stubOf({ name, version }: Dependency): Omit<ChartFiles, 'missing'> {
  const metadata = { apiVersion: 'v2', name, version: someVersionIn(version || '*') ?? '0.0.0' };
  return { ...metadata, tree: new Tree(new Map([['Chart.yaml', textFile('', JSON.stringify(metadata))]])) };
}

/** Gets each release's chart, and has helm render it. What two releases or two commits share is done once. */
export class ReleaseRenderer {
  readonly helm: Helm;
  readonly #secrets = new SecretMask();
  readonly #outcomes = new Map<string, Promise<Outcome>>();
  readonly #charts = new WeakMap<Tree, ChartFiles | PackagingFailure>();

  constructor(private readonly settings: RenderSettings) {
    this.helm = new Helm(settings.signal);
  }

  /** `last` is what it is upgraded from. */
  async render(input: ReleaseInput, last?: ReleaseInput): Promise<Outcome> {
    const upgrades = last !== undefined;
    const { place, name, namespace, manifest, walk, release } = input;
    const { kubeVersion, providedKinds, tracksDigests, fetcher } = this.settings;
    if (place.type === 'unseen' || (place.type === 'remote' && !fetcher)) return { type: 'unfetched' };
    const old = isOn(manifest, 'upgrade', 'preserveValues') && last?.values;
    const values = input.values && old ? preserving(input.values, old) : input.values;
    if (!values || !NAME.test(name)) return { type: 'opaque' };
    try {
      const { chart, stubs } = await this.#chartOf(input);
      const request: RenderRequest = {
        ...{ chart, name, namespace, values, stubs },
        version: input.versionOf(chart, upgrades, tracksDigests),
        upgrades: upgrades && tellsRevisions(chart.tree),
        kubeVersion: kubeVersion ?? KUBE_VERSION,
        knowsKubeVersion: kubeVersion !== undefined,
        apiVersions: servedVersions(chart, release, walk, providedKinds),
        skipsSchema: isOn(manifest, upgrades ? 'upgrade' : 'install', 'disableSchemaValidation'),
      };
      const key = digestOf({ ...request, chart: digestOfChart(chart) } as unknown as Json);
      if (!this.#outcomes.has(key)) this.#outcomes.set(key, this.#render(request));
      return await (this.#outcomes.get(key) as Promise<Outcome>);
    } catch (error) {
      if (error instanceof FetchFailure) return { type: 'failure', why: error.message };
      if (error instanceof Unbuildable) return { type: 'gap', why: error.message };
      if (!(error instanceof PackagingFailure)) throw error;
      const isReported = place.type === 'local' && place.isPackaged && place.chart === error;
      return isReported ? { type: 'opaque' } : failed(error.message);
    }
  }

  async #render(request: RenderRequest): Promise<Outcome> {
    const rendered = await new ChartRenderer(this.helm, request).render();
    if (rendered.type === 'opaque') return { type: request.stubs.length > 0 ? 'unfetched' : 'opaque' };
    if (rendered.type === 'doubt') return { type: 'gap', why: rendered.why };
    if (rendered.type === 'error') return failed(rendered.error);
    const { isGuess, supplied } = rendered;
    const objects = readOutput(rendered.text, request.chart, this.#secrets);
    if ('error' in objects) {
      return isGuess
        ? { type: 'gap', why: `${objects.error}, but values that cannot be seen may mend that` }
        : failed(objects.error);
    }
    const rendering = { ...objects, ...(isGuess && { isGuess }) };
    return {
      type: 'rendered',
      rendering,
      supplied,
      stubs: request.stubs,
      skipsSchema: hasOutsideSchema(request.chart),
    };
  }

  /** @throws FetchFailure, PackagingFailure */
  async #chartOf({ place, helmChart, walk }: ReleaseInput): Promise<{ chart: ChartFiles; stubs: string[] }> {
    if (place.type === 'remote') {
      const chart = await this.#fetch(place.chart);
      return { chart: helmChart ? withFilesOf(helmChart, chart) : chart, stubs: [] };
    }
    const local = (place as { chart: ChartFiles | PackagingFailure }).chart;
    if (local instanceof PackagingFailure) throw local;
    let chart = local;
    const stubs: string[] = [];
    for (const dependency of local.missing) {
      const folder = walk.sources.outside?.folderFor(dependency.url);
      const mapped = folder && chartAmong(folder, dependency.name, dependency.version);
      const found = mapped ?? (this.settings.fetcher && (await this.#fetch(dependency)));
      if (!found) stubs.push(dependency.alias);
      chart = withSubchart(chart, found ?? stubOf(dependency));
    }
    return { chart, stubs };
  }

  async #fetch(remote: RemoteChart): Promise<ChartFiles> {
    const download = chartDownload(remote);
    const archive = await this.settings.fetcher?.fetch(download);
    if (!(archive instanceof Tree)) throw archive;
    const chart = this.#charts.get(archive) ?? orFailure(() => chartInArchive(archive));
    this.#charts.set(archive, chart);
    if (chart instanceof PackagingFailure) throw new FetchFailure(`${download.name} is no chart: ${chart.message}`);
    return chart;
  }
}

const failed = (error: string): RenderedRelease => ({
  type: 'rendered',
  rendering: { crds: [], manifests: [], error },
  supplied: [],
  stubs: [],
  skipsSchema: false,
});
