// Source: source-controller v1.9.1 internal/helm/chart/{builder_local,builder_remote,dependency_manager}.go.
import { posix } from 'node:path';
import { fromGoYaml } from '../../../model/flux/common/go-yaml.js';
import { mergeValues } from '../../../model/flux/helm/values.js';
import { textAt } from '../../../model/flux/kinds/references.js';
import { pathMatcher } from '../../../model/flux/source/ignore-pattern.js';
import type { PackagingStage } from '../../../model/flux/source/packaged-chart.js';
import { cleanPath } from '../../../model/flux/source/tree.js';
import { highestMatching, parseVersion } from '../../../model/remotes/versions.js';
import { isJsonObject, type Json, type JsonObject, valueAt } from '../../engine/json.js';
import { InputError } from '../../scenario/input-error.js';
import { decodeText } from '../../scenario/read-text.js';
import { BadArchive, subtree, unpack } from '../fetch/archive.js';
import type { RemoteChart } from '../fetch/chart-download.js';
import { listAt } from '../read/fields.js';
import { Tree, type TreeFile, textFile } from '../read/tree.js';

const SUBCHART_ARCHIVE = /^charts\/[^/_.][^/]*\.tgz$/;
const DEEPEST_ARCHIVE = 10;

/** source-controller would fail here too. */
export class PackagingFailure extends Error {
  constructor(
    readonly stage: PackagingStage,
    message: string,
  ) {
    super(message);
  }
}

export interface Dependency extends RemoteChart {
  readonly name: string;
  /** The key under which it gets its values. */
  readonly alias: string;
}

/** A chart's files, from its own folder, with every archive in it unpacked. */
export interface ChartFiles {
  readonly name: string;
  readonly version: string;
  readonly tree: Tree;
  /** The subcharts that source-controller would download. */
  readonly missing: readonly Dependency[];
}

function mappingIn(file: TreeFile | undefined, stage: PackagingStage): JsonObject {
  if (!file) return {};
  const refuse = (cause: string): never => {
    throw new PackagingFailure(stage, `cannot load ${file.origin}: ${cause}`);
  };
  try {
    const read = fromGoYaml(decodeText(file.read(), file.origin));
    if ('error' in read) return refuse(read.error);
    return isJsonObject(read.value) ? read.value : read.value === null ? {} : refuse('it is not a mapping');
  } catch (error) {
    if (error instanceof InputError) refuse(error.cause);
    throw error;
  }
}

/** An unquoted `1.2` is a number. */
const wordAt = (value: Json | undefined, key: string): string => String(valueAt(value, key) ?? '');

function described(tree: Tree, path: string): ChartFiles {
  const file = tree.files.get('Chart.yaml');
  const refuse = (cause: string): never => {
    throw new PackagingFailure('referenceInvalid', cause);
  };
  if (!file) return refuse(`open ${posix.join(path, 'Chart.yaml')}: no such file or directory`);
  const metadata = mappingIn(file, 'referenceInvalid');
  const [name, version] = [wordAt(metadata, 'name'), wordAt(metadata, 'version')];
  if (!name || !version) refuse(`${file.origin}: validation: chart.metadata.${name ? 'version' : 'name'} is required`);
  if (!parseVersion(version, { looseVersions: true }))
    refuse(`${file.origin}: validation: chart.metadata.version "${version}" is invalid`);
  return { name, version, tree, missing: [] };
}

const under = (folder: string, { files }: Tree): (readonly [string, TreeFile])[] =>
  [...files].map(([path, file]) => [`${folder}/${path}`, file]);

/** Helm takes the folder at the top of an archive for the chart's, whatever its name. */
const withoutTop = (archive: Tree): Tree =>
  subtree(archive, archive.list('.').find((top) => archive.isFolder(top)) ?? '.');

function unpacked(file: TreeFile): Tree {
  try {
    return withoutTop(unpack(file.read(), () => file.origin));
  } catch (error) {
    if (!(error instanceof BadArchive)) throw error;
    throw new PackagingFailure('packageFailed', `cannot load ${file.origin}: ${error.message}`);
  }
}

function withSubchartsUnpacked(tree: Tree, depth = 0): Tree {
  const files = [...tree.files].flatMap(([path, file]) => {
    const inOwner = path.replace(/^(charts\/[^/]+\/)+(?=charts\/)/, '');
    if (!SUBCHART_ARCHIVE.test(inOwner) || depth === DEEPEST_ARCHIVE) return [[path, file] as const];
    return under(`${path}.unpacked`, withSubchartsUnpacked(unpacked(file), depth + 1));
  });
  // What .helmignore leaves out is gone by now, and it must not apply to what is added.
  return new Tree(new Map(files.filter(([path]) => path !== '.helmignore')));
}

/** Source: helm/helm v4.2.2 pkg/ignore/rules.go. A pattern with `!` leaves out all that it does not match. */
function withoutIgnored(tree: Tree): Tree {
  const lines = tree.files.get('.helmignore')?.read().toString().split('\n') ?? [];
  const rules = [...lines.map((line) => line.trim()), 'templates/.?*']
    .filter((line) => line && !line.startsWith('#') && !line.startsWith('!'))
    .map(pathMatcher);
  return tree.filter((path) => !rules.some((matches) => matches(path.split('/'), false)));
}

export const chartInArchive = (archive: Tree): ChartFiles => described(withSubchartsUnpacked(withoutTop(archive)), '.');

/** The folder or the archive at a path of an artifact, as it is. @throws PackagingFailure */
export function chartAt(artifact: Tree, path: string): ChartFiles {
  const file = artifact.files.get(path);
  if (!artifact.has(path)) {
    const cause = `stat ${path}: no such file or directory${artifact.linkHint(path)}`;
    throw new PackagingFailure('referenceInvalid', cause);
  }
  return described(withSubchartsUnpacked(file ? unpacked(file) : withoutIgnored(subtree(artifact, path))), path);
}

export function withSubchart(chart: ChartFiles, { name, version, tree }: Omit<ChartFiles, 'missing'>): ChartFiles {
  const folder = `charts/added-${`${name}-${version}`.replace(/\W/g, '-')}`;
  return { ...chart, tree: new Tree(new Map([...chart.tree.files, ...under(folder, tree)])) };
}

/** A folder's chart with the dependencies that lie in the same artifact. @throws PackagingFailure */
export function withDependencies(chart: ChartFiles, artifact: Tree, path: string): ChartFiles {
  const listedIn = (name: string): readonly Json[] =>
    listAt(mappingIn(chart.tree.files.get(name), 'packageFailed'), 'dependencies');
  const [declared, locked] = [
    ['Chart.yaml', 'requirements.yaml'],
    ['Chart.lock', 'requirements.lock'],
  ].map((names) => names.flatMap(listedIn));
  const present = chart.tree
    .list('charts')
    .map((folder) => wordAt(mappingIn(chart.tree.files.get(`${folder}/Chart.yaml`), 'packageFailed'), 'name'));
  const absent = (declared ?? []).filter((one) => !present.includes(wordAt(one, 'name')));
  const missing: Dependency[] = [];
  let whole = chart;
  for (const dependency of absent) {
    const [name, url] = [wordAt(dependency, 'name'), wordAt(dependency, 'repository')];
    const pins = locked?.filter((one) => wordAt(one, 'name') === name) ?? [];
    const version = wordAt(pins.length === 1 ? pins[0] : dependency, 'version');
    const alias = textAt(dependency, 'alias') ?? name;
    if (url && !url.startsWith('file://')) {
      missing.push({ url, name, version, alias });
      continue;
    }
    // As in Flux, a path that climbs out of the artifact ends at its root.
    const folder = cleanPath(posix.join(path, url ? url.slice('file://'.length) : `charts/${name}`)) || '.';
    const refuse = (cause: string): never => {
      throw new PackagingFailure('dependencyFailed', `failed to add local dependency '${alias}': ${cause}`);
    };
    if (!artifact.has(folder)) refuse(`no chart found at '/${folder}' (reference '${url}')`);
    const found = chartAt(artifact, folder);
    if (version && !highestMatching([found.version], version))
      refuse(`can't get a valid version for constraint '${version}'`);
    whole = withSubchart(whole, found);
  }
  return { ...whole, missing };
}

/** The files take the place of the chart's own values.yaml. @throws PackagingFailure */
export function withValuesFiles(
  chart: ChartFiles,
  from: Tree,
  paths: readonly string[],
  mayBeMissing: boolean,
): ChartFiles {
  const files = paths.flatMap((path) => {
    const file = from.files.get(cleanPath(path));
    if (file || mayBeMissing) return file ?? [];
    throw new PackagingFailure('valuesFilesFailed', `no values file found at path '${path}'`);
  });
  if (paths.length === 0) return chart;
  const merged = files.map((file) => mappingIn(file, 'valuesFilesFailed')).reduce(mergeValues, {});
  const values = textFile(files.at(-1)?.origin ?? 'values.yaml', JSON.stringify(merged));
  return { ...chart, tree: new Tree(new Map(chart.tree.files).set('values.yaml', values)) };
}
