import { type Json, type JsonObject, valueAt } from '../../src/engine/json.js';
import { type KubeObject, keyOf, type ObjectKey } from '../kubernetes/object.js';
import type { Manifests } from '../world/action.js';
import { digestOf, type Files } from './content.js';

/**
 * A commit of a real repository holds no raw files. It holds, for each Kustomization and ArtifactGenerator, what the
 * real tools made of that commit, so that a build travels through sources and artifacts like any other file.
 */
export type Prebuilt = { readonly manifests: Manifests } | { readonly error: string };

const ROOT = '.prebuilt/';
const FAILURE = { apiVersion: 'stuckcheck/v1', kind: 'BuildFailure' };
const BUILD_INPUTS = [
  'path',
  'targetNamespace',
  'namePrefix',
  'nameSuffix',
  'components',
  'images',
  'patches',
  'patchesStrategicMerge',
  'patchesJson6902',
  'artifacts',
];

export function isPrebuiltPath(path: string): boolean {
  return path.startsWith(ROOT);
}

/** A build's path without the digest of its builder's spec. Any other text stays as it is. */
export const withoutDigest = (path: string): string =>
  isPrebuiltPath(path) ? path.slice(0, path.lastIndexOf('/')) : path;

/** Whether an object only carries a build error or image markers through a commit. No server ever sees it. */
export const isInternal = ({ apiVersion }: KubeObject): boolean => apiVersion === FAILURE.apiVersion;

/** The build error that an object carries, if it is such a one. */
export const buildErrorIn = (object: KubeObject | undefined): string | undefined =>
  object && isInternal(object) && object.kind === FAILURE.kind ? String(object.message) : undefined;

/** The file that carries a build. Its name has a digest of the spec, which in the cluster may be older than the commit. */
export function prebuiltFile(builder: KubeObject, build: Prebuilt): readonly [path: string, content: Manifests] {
  const failure = (message: string): Manifests => [{ ...FAILURE, metadata: { name: builder.metadata.name }, message }];
  return [pathOf(builder), 'error' in build ? failure(build.error) : build.manifests];
}

/** What `builder` makes of `files`, before postBuild and commonMetadata. Undefined if they are raw files. */
export function readPrebuilt(files: Files, builder: KubeObject): Prebuilt | undefined {
  const content = files[pathOf(builder)] ?? files[sameBuilder(files, builder) ?? ''];
  if (!content) return undefined;
  const error = buildErrorIn(content[0]);
  return error === undefined ? { manifests: content } : { error };
}

/** A variable whose value can't be known ahead of time leaves a spec that differs from the one that was built. */
function sameBuilder(files: Files, builder: KubeObject): string | undefined {
  const folder = folderOf(builder);
  return Object.keys(files).find((path) => path.startsWith(folder));
}

/** Where a commit carries what was made for an object. */
export const prebuiltPath = (key: ObjectKey, name: string): string => `${ROOT}${key}/${name}`;

/** The object that a file of a commit was made for, if it was made for one. */
export function builderOf(path: string): ObjectKey | undefined {
  const parts = path.slice(ROOT.length).split('/');
  return isPrebuiltPath(path) && parts.length > 3 ? parts.slice(0, 3).join('/') : undefined;
}

/** An object that only carries these fields through a commit. */
export const internalObject = (kind: string, name: string, fields: JsonObject): KubeObject => ({
  apiVersion: FAILURE.apiVersion,
  kind,
  metadata: { name },
  ...fields,
});

const folderOf = (builder: KubeObject): string => prebuiltPath(keyOf(builder), '');

function pathOf(builder: KubeObject): string {
  const source = ['kind', 'name', 'namespace'].map((field) => valueAt(builder.spec, 'sourceRef', field));
  const fields = [...source, ...BUILD_INPUTS.map((field) => valueAt(builder.spec, field))];
  // Any field of a ResourceSet can change what it expands to.
  const inputs = builder.kind === 'ResourceSet' ? builder.spec : fields;
  return folderOf(builder) + digestOf(inputs as Json).slice(0, 12);
}
