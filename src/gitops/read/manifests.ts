import { textAt } from '../../../model/flux/kinds/references.js';
import type { KubeObject } from '../../../model/kubernetes/object.js';
import type { SourceLocation } from '../../../model/world/scenario.js';
import { memoize } from '../../engine/collections.js';
import { isJsonObject, type Json, type JsonObject, valueAt } from '../../engine/json.js';
import { InputError } from '../../scenario/input-error.js';
import { markOf } from '../../scenario/marks.js';
import { decodeText, MAX_FILE_BYTES } from '../../scenario/read-text.js';
import type { YamlDialect, YamlDocument } from '../../scenario/read-yaml.js';
import { BuildFailure } from './build-errors.js';
import { listAt } from './fields.js';
import { readGoYaml } from './go-syntax.js';
import type { TreeFile } from './tree.js';

export interface Located {
  readonly manifest: KubeObject;
  readonly location: SourceLocation;
}

export const manifestsOf = (objects: readonly Located[]): KubeObject[] => objects.map(({ manifest }) => manifest);

/** A limit of stuckcheck's own. Flux might read the file, so it must not become a finding. */
class TooLarge extends InputError {}

export function isYamlFile(path: string): boolean {
  return /\.ya?ml$/.test(path);
}

/** Source: kustomize kyaml/v0.21.1 kio/byteio_reader.go splits a file into documents, and yaml/rnode.go makes JSON of each. */
const MANIFESTS: YamlDialect = { anchorsAreLocal: true, keysAreTexts: true };
/** Source: sigs.k8s.io/yaml v1.6.0 yaml.go, with which Flux and kustomize read a kustomization.yaml. */
const CONFIGURATION: YamlDialect = { keysMayRepeat: true, hasYaml11Booleans: true };

/** @throws InputError if the file is not YAML */
function documentsAs(dialect: YamlDialect, file: TreeFile): YamlDocument[] {
  const bytes = file.read();
  if (bytes.length > MAX_FILE_BYTES)
    throw new TooLarge(`is larger than the limit of ${MAX_FILE_BYTES / 2 ** 20} MiB`, { file: file.origin });
  return readGoYaml(decodeText(bytes, file.origin), file.origin, dialect);
}

const documentsOf = memoize((file: TreeFile) => documentsAs(MANIFESTS, file));

/** A kustomization.yaml, or a file of its `configurations`. @throws BuildFailure if that is not a mapping */
export const configurationIn = memoize((file: TreeFile): JsonObject => {
  const [{ value, line } = { value: {}, line: 1 }] = decoding(file, () => documentsAs(CONFIGURATION, file));
  if (!isJsonObject(value)) throw undecodable(file, 'it is not a mapping', line);
  return value;
});

/** What the reader has against a file. kustomize has the last word on that, but often names neither file nor line. */
export function faultIn(file: TreeFile): BuildFailure | undefined {
  try {
    decodeManifests(file);
    return undefined;
  } catch (error) {
    if (error instanceof BuildFailure) return error;
    throw error;
  }
}

/** For a look at a file whose faults the build will report. */
export function documentsOrNone(file: TreeFile): YamlDocument[] {
  try {
    return documentsOf(file);
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}

/** Whatever in a file has the shape of an object. */
export function objectsIn(file: TreeFile): Located[] {
  return documentsOrNone(file)
    .flatMap(({ value, line }) => itemsOf(value, { file: file.origin, line }))
    .filter(({ manifest }) => !missingField(manifest));
}

/** @throws BuildFailure where kustomize would refuse the file */
export function decodeManifests(file: TreeFile): Located[] {
  const documents = decoding(file, () => documentsOf(file));
  const items = documents.flatMap(({ value, line }) => itemsOf(value, { file: file.origin, line }));
  for (const { manifest, location } of items) {
    const missing = missingField(manifest);
    if (missing) throw undecodable(file, `missing ${missing}`, location.line);
  }
  return items;
}

function undecodable({ origin }: TreeFile, cause: string, line = 1, error?: InputError): BuildFailure {
  return new BuildFailure(`failed to decode Kubernetes YAML from ${origin}:${line}: ${cause}`, { cause: error });
}

function decoding(file: TreeFile, read: () => YamlDocument[]): YamlDocument[] {
  try {
    return read();
  } catch (error) {
    if (error instanceof TooLarge || !(error instanceof InputError)) throw error;
    throw undecodable(file, error.cause, error.line, error);
  }
}

function itemsOf(value: Json, location: SourceLocation): Located[] {
  if (isJsonObject(value) && Object.keys(value).length === 0) return [];
  const isList = textAt(value, 'kind')?.endsWith('List') && Array.isArray(valueAt(value, 'items'));
  if (!isList) return [{ manifest: value as KubeObject, location }];
  return listAt(value, 'items').flatMap((item, index, items) =>
    itemsOf(item, { ...location, line: markOf(items, index)?.line ?? location.line }),
  );
}

function missingField(manifest: KubeObject): string | undefined {
  return ['kind', 'apiVersion', 'metadata.name'].find((path) => !textAt(manifest, ...path.split('.')));
}
