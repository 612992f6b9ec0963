// Source: fluxcd/pkg kustomize/kustomize_generator.go, as of kustomize-controller v1.9.4.
import { textAt } from '../../../model/flux/kinds/references.js';
import { isRemote } from '../../../model/flux/kustomize/overlay-fields.js';
import type { KubeObject } from '../../../model/kubernetes/object.js';
import { isJsonObject, type Json, type JsonObject, valueAt } from '../../engine/json.js';
import { BuildFailure } from '../read/build-errors.js';
import { listAt } from '../read/fields.js';
import { isYamlFile } from '../read/manifests.js';
import { joinInside, type Tree } from '../read/tree.js';
import { overlayFileIn, withoutCredentials } from './overlay-files.js';

const NEEDS_KUSTOMIZE = ['patches', 'components', 'images', 'patchesStrategicMerge', 'patchesJson6902'];

/** What Flux lists for a folder that has no kustomization.yaml: YAML files, and the folders that have one. */
export function scanFolder(tree: Tree, folder: string): string[] {
  tree.requireCheckedOut(folder);
  return tree.list(folder).flatMap((path) => {
    if (!tree.isFolder(path)) return isYamlFile(path) ? [path] : [];
    return overlayFileIn(tree, path) ? [path] : scanFolder(tree, path);
  });
}

export function asksForKustomize({ spec }: KubeObject): boolean {
  const isRenamed = Boolean(textAt(spec, 'namePrefix') ?? textAt(spec, 'nameSuffix'));
  return isRenamed || NEEDS_KUSTOMIZE.some((field) => listAt(spec, field).length > 0);
}

/** The folder's kustomization.yaml as kustomize-controller rewrites it from the Kustomization's spec. */
export function withSpec(overlay: JsonObject, { spec }: KubeObject, tree: Tree, folder: string): JsonObject {
  const isThere = (component: Json): boolean => tree.has(joinInside(folder, String(component)) ?? '.');
  const components = listAt(spec, 'components').filter((one) => spec?.ignoreMissingComponents !== true || isThere(one));
  const foreign = listAt(spec, 'components')
    .map(String)
    .find((path) => isRemote(path) || path.startsWith('/'));
  if (foreign) throw new BuildFailure(`component path '${withoutCredentials(foreign)}' must be local and relative`);
  const appended = (field: string, items: readonly Json[]): JsonObject =>
    items.length > 0 ? { [field]: [...listAt(overlay, field), ...items] } : {};
  const mergePatches = listAt(spec, 'patchesStrategicMerge').map((patch) => JSON.stringify(patch));
  const jsonPatch = (patch: Json): Json => ({
    target: valueAt(patch, 'target'),
    patch: JSON.stringify(valueAt(patch, 'patch')),
  });
  return {
    ...overlay,
    namespace: textAt(spec, 'targetNamespace') ?? overlay.namespace,
    namePrefix: textAt(spec, 'namePrefix') ?? overlay.namePrefix,
    nameSuffix: textAt(spec, 'nameSuffix') ?? overlay.nameSuffix,
    ...appended('patches', listAt(spec, 'patches')),
    ...appended('components', components),
    ...appended('patchesStrategicMerge', mergePatches),
    ...appended('patchesJson6902', listAt(spec, 'patchesJson6902').map(jsonPatch)),
    ...(listAt(spec, 'images').length > 0 && {
      images: mergedImages(listAt(overlay, 'images'), listAt(spec, 'images')),
    }),
    buildMetadata: ['originAnnotations'],
  };
}

function mergedImages(own: readonly Json[], added: readonly Json[]): Json[] {
  const images = own.filter(isJsonObject);
  for (const image of added.filter(isJsonObject)) {
    const index = images.findIndex(({ name }) => name === image.name);
    const version = image.newTag || image.digest ? { newTag: undefined, digest: undefined } : {};
    if (index < 0) images.push(image);
    else images[index] = { ...images[index], ...version, ...image };
  }
  return images;
}
