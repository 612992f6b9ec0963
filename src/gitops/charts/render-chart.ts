import { mapFields, withPath } from '../../../model/kubernetes/plain-data.js';
import { someVersionIn } from '../../../model/remotes/versions.js';
import { isJsonObject, type Json, type JsonObject, jsonEqual } from '../../engine/json.js';
import { STAND_IN } from '../../secrets/masker.js';
import {
  hasStandIn,
  isCertain,
  type Path,
  placesOnly,
  SCHEMA_ERROR,
  schemaComplaints,
  sitesOf,
  valueIn,
  valuesReadAt,
} from './helm-errors.js';
import type { Helm, HelmRun } from './helm-program.js';
import { askedVersions, usesLookup } from './templates.js';
import type { Values } from './values.js';

/** How many values an unseen document may be taken to supply. */
const MOST_SUPPLIED = 12;
const SWITCH = /enable|disable|create|install/i;

export interface RenderRequest extends Omit<HelmRun, 'values'> {
  readonly values: Values;
  /** The user has said which version of Kubernetes the cluster has. */
  readonly knowsKubeVersion: boolean;
  /** The keys of the subcharts that are empty here, because they were not fetched. */
  readonly stubs: readonly string[];
}

export type Rendered =
  /** `supplied`: the values that an unseen document is taken to hold, without which the chart fails. */
  | { readonly type: 'objects'; readonly text: string; readonly isGuess: boolean; readonly supplied: readonly string[] }
  /** It fails on any cluster, whatever can't be seen. */
  | { readonly type: 'error'; readonly error: string }
  /** It fails here, and might not on the cluster. */
  | { readonly type: 'doubt'; readonly why: string }
  /** Nothing is wrong, but its objects are not known. */
  | { readonly type: 'opaque' };

/** The paths of the values that can't be seen. A list counts as one value. */
function unseenPaths(value: Json | undefined, path: Path = []): Path[] {
  if (!isJsonObject(value)) return hasStandIn(value) ? [path] : [];
  return Object.entries(value).flatMap(([key, item]) => unseenPaths(item, [...path, key]));
}

const withoutUnseen = (values: JsonObject): JsonObject =>
  mapFields(values, (value) => (isJsonObject(value) ? withoutUnseen(value) : hasStandIn(value) ? undefined : value));

/** One release's runs of helm. After a failure that may only come of what is not known here, it tries again. */
export class ChartRenderer {
  #run: HelmRun;
  readonly #supplied: Path[] = [];
  #dropsUnseen = false;

  constructor(
    private readonly helm: Helm,
    private readonly request: RenderRequest,
  ) {
    this.#run = { ...request, values: request.values.real };
  }

  /** @throws Unbuildable */
  async render(): Promise<Rendered> {
    for (;;) {
      let output = await this.helm.template(this.#run);
      if (output.error?.includes('/templates/') && !this.#run.isVerbatim) {
        const verbatim = await this.helm.template({ ...this.#run, isVerbatim: true });
        if (verbatim.error === undefined) this.#run = { ...this.#run, isVerbatim: true };
        output = verbatim;
      }
      if (output.error === undefined) return this.#objects(output.text);
      const outcome = await this.#judge(output.error);
      if (outcome) return outcome;
    }
  }

  /** Undefined if the run was changed, and is to be tried again. Each change is made only once. */
  async #judge(error: string): Promise<Rendered | undefined> {
    const run = this.#run;
    const { values, stubs, chart } = this.request;
    const range = /^chart requires kubeVersion: (.*) which is incompatible/.exec(error)?.[1];
    const fitting = range && !this.request.knowsKubeVersion && someVersionIn(range);
    if (fitting && fitting !== run.kubeVersion) return this.#retry({ kubeVersion: fitting });
    if (error.startsWith(SCHEMA_ERROR) && !run.skipsSchema) return this.#judgeSchema(error);
    if (!error.includes('/templates/') || error.startsWith('parse error')) return this.#certain(error);
    const sites = sitesOf(error, chart);
    // OpenShift's kinds switch charts to other objects, and are never simply required.
    const asked = askedVersions(chart.tree).filter(
      (version) => !version.includes('openshift') && !run.apiVersions.includes(version),
    );
    if (asked.length > 0) {
      const withKinds = { apiVersions: [...run.apiVersions, ...asked] };
      const { error: other } = await this.helm.template({ ...run, ...withKinds, isVerbatim: true });
      if (other !== error) return this.#retry(withKinds);
    }
    const looksUp = sites.some(({ text }) => usesLookup(chart.tree, text));
    if (looksUp && run.upgrades && !run.posesAsInstall) return this.#retry({ posesAsInstall: true });
    const isAbout = (word: string): boolean => sites.some(({ near }) => near.includes(word));
    if (
      stubs.length > 0 &&
      (sites.length === 0 || /no template|not defined|nil pointer/.test(error) || stubs.some(isAbout))
    )
      return { type: 'opaque' };
    if (values.fixed)
      return this.#supply(valuesReadAt(sites))
        ? undefined
        : this.#doubt(error, 'values that cannot be seen may mend that');
    const unseen = unseenPaths(run.values);
    if (unseen.length > 0) {
      const { error: other } = await this.helm.template({
        ...run,
        values: withoutUnseen(run.values),
        isVerbatim: true,
      });
      this.#dropsUnseen = other === undefined;
      if (this.#dropsUnseen) return this.#retry({ values: withoutUnseen(run.values) });
      if (other !== error || unseen.some((path) => isAbout(`.${path.at(-1)}`)))
        return this.#doubt(error, 'that may only come of a value that cannot be seen');
    }
    const isOfOneValue = /nil pointer|wrong type|can't evaluate field/.test(error) && /at <\$?\.Values\./.test(error);
    return looksUp && !isOfOneValue
      ? this.#doubt(error, 'its template reads the cluster with lookup')
      : this.#certain(error);
  }

  async #judgeSchema(error: string): Promise<Rendered | undefined> {
    const { values, stubs, chart } = this.request;
    const complaints = schemaComplaints(error, chart.name);
    const certain = complaints.filter(
      (one) => isCertain(one, values.real, values.fixed) && !stubs.includes(one.path[0] ?? ''),
    );
    const isAllSeen = !values.fixed && !hasStandIn(values.real) && stubs.length === 0;
    if (isAllSeen) return this.#certain(error);
    if (certain.length > 0) return this.#certain([SCHEMA_ERROR, ...certain.map(({ line }) => line)].join('\n'));
    return this.#retry({ skipsSchema: true });
  }

  #retry(change: Partial<HelmRun>): undefined {
    this.#run = { ...this.#run, ...change };
  }

  /** Gives a stand-in to the first of these values that has none, and says whether there was one. */
  #supply(paths: readonly Path[]): boolean {
    const { values } = this.#run;
    const isFree = (path: Path): boolean =>
      !valueIn(values, path) &&
      valueIn(this.request.values.fixed, path) === undefined &&
      !SWITCH.test(path.at(-1) ?? '') &&
      path.every((_, length) => isJsonObject(valueIn(values, path.slice(0, length)) ?? {}));
    const path = paths.find(isFree);
    if (!path || this.#supplied.length === MOST_SUPPLIED) return false;
    this.#supplied.push(path);
    this.#retry({ values: withPath(values, path, `${STAND_IN}0`), skipsSchema: true });
    return true;
  }

  /** The last run again, with stand-ins for the values of Secrets. Undefined if it had none. */
  get #safeRun(): HelmRun | undefined {
    const { real, safe } = this.request.values;
    if (jsonEqual(real, safe)) return undefined;
    const isDropped = (path: Path): boolean => this.#dropsUnseen && valueIn(this.#run.values, path) === undefined;
    const kept = unseenPaths(real)
      .filter(isDropped)
      .reduce((all, path) => withPath(all, path, undefined), safe);
    return { ...this.#run, values: this.#supplied.reduce((all, path) => withPath(all, path, `${STAND_IN}0`), kept) };
  }

  /** Only what was rendered without the values of Secrets goes further. */
  async #objects(text: string): Promise<Rendered> {
    const { real, fixed } = this.request.values;
    const safeRun = this.#safeRun;
    const safe = safeRun ? await this.helm.template({ ...safeRun, skipsSchema: true }) : { text };
    if (!('text' in safe)) return { type: 'opaque' };
    const outline = (output: string): string => String(output.match(/^(# Source: |kind: | {2}name(space)?: ).*/gm));
    const switches = unseenPaths(real).some((path) => SWITCH.test(path.at(-1) ?? ''));
    const isGuess = Boolean(fixed) || this.#dropsUnseen || switches || outline(text) !== outline(safe.text);
    return { type: 'objects', text: safe.text, isGuess, supplied: this.#supplied.map((path) => path.join('.')) };
  }

  /** An error is shown if each of its lines is the same without the values of Secrets. */
  async #shown(error: string): Promise<string> {
    const safeRun = this.#safeRun;
    const other = safeRun ? (await this.helm.template({ ...safeRun, isVerbatim: true })).error : error;
    const lines = other?.split('\n').map((line) => line.trim()) ?? [];
    const isSafe = error.split('\n').every((line) => lines.includes(line.trim()));
    return isSafe ? error.replace(/\s*\n\s*/g, ' ') : placesOnly(error, this.request.chart.name);
  }

  async #certain(error: string): Promise<Rendered> {
    return { type: 'error', error: await this.#shown(error) };
  }

  async #doubt(error: string, but: string): Promise<Rendered> {
    return { type: 'doubt', why: `helm fails with "${await this.#shown(error)}", but ${but}` };
  }
}
