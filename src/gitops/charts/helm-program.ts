import { mkdirSync, writeFileSync } from 'node:fs';
import { availableParallelism, devNull } from 'node:os';
import { dirname, join } from 'node:path';
import pLimit from 'p-limit';
import type { JsonObject } from '../../engine/json.js';
import { findProgram, isolated, offlineEnvironment } from '../build/program.js';
import { inTemporaryFolder, runProgram } from '../build/run-program.js';
import { Unbuildable } from '../read/build-errors.js';
import type { ChartFiles } from './package-chart.js';
import { BUILTIN_VERSIONS, SECOND_REVISION, steadied, templatesOf, withoutDroppedVersions } from './templates.js';

export const NO_HELM =
  'helm is not on PATH. Install it: "brew install helm", "conda install -c conda-forge kubernetes-helm", or see ' +
  'https://helm.sh/docs/intro/install/';

const SCHEMA = /^(charts\/[^/]+\/)*values\.schema\.json$/;
/** Helm would load what such a schema names, from the network or from any file of this machine. */
const OUTSIDE_REFERENCE = /"\$(ref|dynamicRef|recursiveRef)":"(?!#)|"\$schema":"(?!https?:\/\/json-schema\.org\/)/;

/** One run of `helm template`. */
export interface HelmRun {
  readonly chart: ChartFiles;
  /** The chart's version, with what Flux appends to it. */
  readonly version: string;
  readonly name: string;
  readonly namespace: string;
  readonly values: JsonObject;
  readonly upgrades: boolean;
  /** An upgrade whose templates expect to find the last revision's objects is not told that it is one. */
  readonly posesAsInstall?: boolean;
  readonly kubeVersion: string;
  /** Beside the built-in ones. */
  readonly apiVersions: readonly string[];
  readonly skipsSchema: boolean;
  /** The templates are left as they are, so that an error's column is true. */
  readonly isVerbatim?: boolean;
}

export type HelmOutput = { readonly text: string; readonly error?: undefined } | { readonly error: string };

function namesOutside(schema: Buffer): boolean {
  try {
    return OUTSIDE_REFERENCE.test(JSON.stringify(JSON.parse(schema.toString())));
  } catch {
    // Helm reads a schema up to the end of its first value.
    return /\$|\\u0024/.test(schema.toString());
  }
}

export const hasOutsideSchema = ({ tree }: ChartFiles): boolean =>
  [...tree.files].some(([path, file]) => SCHEMA.test(path) && namesOutside(file.read()));

function filesFor({
  chart,
  version,
  name,
  namespace,
  upgrades,
  skipsSchema,
  isVerbatim,
}: HelmRun): (readonly [string, Buffer | string])[] {
  const templates = templatesOf(chart.tree);
  const files = [...chart.tree.files].flatMap(([path, file]): (readonly [string, Buffer | string])[] => {
    const template = templates.get(path);
    if (template !== undefined) {
      const text = withoutDroppedVersions(template);
      return [[path, isVerbatim ? text : steadied(text, `${namespace}/${name}`, upgrades)]];
    }
    const content = file.read();
    if (SCHEMA.test(path) && (skipsSchema || namesOutside(content))) return [];
    if (path !== 'Chart.yaml' || version === chart.version) return [[path, content]];
    return [[path, content.toString().replace(/^version:.*/m, `version: "${version}"`)]];
  });
  return upgrades ? [...files, SECOND_REVISION] : files;
}

/** The `helm` on PATH. It runs on a copy of the chart, with no network, no cluster and no plugins. */
export class Helm {
  readonly #program = findProgram('helm');
  readonly #inTurn = pLimit(availableParallelism());
  #command: string[] | undefined;

  constructor(private readonly signal?: AbortSignal) {}

  get isInstalled(): boolean {
    return this.#program !== undefined;
  }

  /** @throws Unbuildable */
  template(run: HelmRun): Promise<HelmOutput> {
    return this.#inTurn(() => inTemporaryFolder((stage) => this.#template(run, stage)));
  }

  async #template(run: HelmRun, stage: string): Promise<HelmOutput> {
    if (!this.#program) throw new Unbuildable(NO_HELM);
    this.signal?.throwIfAborted();
    this.#command ??= isolated(this.#program);
    for (const [path, content] of filesFor(run)) write(join(stage, 'chart', path), content);
    const args = [
      ...[
        'template',
        '--include-crds',
        '--values=-',
        `--namespace=${run.namespace}`,
        `--kube-version=${run.kubeVersion}`,
      ],
      `--api-versions=${[...BUILTIN_VERSIONS, ...run.apiVersions].join()}`,
      ...(run.upgrades && !run.posesAsInstall ? ['--is-upgrade'] : []),
      ...['--', run.name, './chart'],
    ];
    const homes = Object.fromEntries(['CACHE', 'CONFIG', 'DATA'].map((name) => [`HELM_${name}_HOME`, stage]));
    const env = { ...offlineEnvironment(), ...homes, KUBECONFIG: devNull };
    // Values may hold Secrets, so they go through a pipe, and into no file or argument.
    const options = { cwd: stage, env, input: JSON.stringify(run.values), signal: this.signal };
    const { stdout, stderr, failure } = await runProgram([...this.#command, ...args], options);
    if (!failure) return { text: stdout };
    const error = /^Error: (.*)/ms.exec(stderr)?.[1]?.replace(/\s*Use --debug flag to render out invalid YAML/, '');
    if (!error || failure !== 'exit status 1' || error.startsWith('unknown '))
      throw new Unbuildable(`helm did not finish (${failure})`);
    return { error: error.replaceAll(`${stage}/chart/`, '').replaceAll(stage, '.').trim() };
  }
}

function write(file: string, content: Buffer | string): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content);
  } catch (error) {
    throw new Unbuildable(`its files cannot be copied (${(error as NodeJS.ErrnoException).code})`);
  }
}
