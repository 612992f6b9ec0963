// Source: kustomize-controller v1.9.4 internal/controller/kustomization_controller.go, `reconcile` and `build`.

import type { KubeObject } from '../../kubernetes/object.js';
import type { Files } from '../../remotes/content.js';
import { readPrebuilt } from '../../remotes/prebuilt.js';
import type { Manifests } from '../../world/action.js';
import type { Reasoned } from '../common/conditions.js';
import type { InRelease } from '../common/messages.js';
import { nameOf } from '../common/resource-id.js';
import { OverlayError } from '../common/transformers.js';
import { cleanPath } from '../source/tree.js';
import { ownerLabels } from './keys.js';
import { say } from './messages.js';
import { readableLabels, withTextAnnotations } from './normalize.js';
import { buildFolder, generatedOverlay, hasFolder, overlayIn } from './overlay.js';
import { isApplied, isOverlay, setsNothing } from './overlay-fields.js';
import { decrypted, isDecrypted } from './sops.js';
import { specOf } from './spec.js';
import { type Strictness, substitute, variablesOf } from './substitute.js';

/** `empty` says that the overlay sets nothing: the folder has no manifests, or its kustomization.yaml lists none. */
export type Build = { readonly manifests: Manifests; readonly empty?: 'folder' | 'list' };
export type BuildResult = Build | { readonly failure: Reasoned };

const PATH_NOT_FOUND = 'kustomization path not found';

/** What kustomize makes of the artifact's files for this Kustomization. */
export function buildOverlay(kustomization: KubeObject, files: Files): BuildResult {
  const prebuilt = readPrebuilt(files, kustomization);
  if (prebuilt && 'error' in prebuilt) return failed(prebuilt.error);
  if (prebuilt) {
    // The build of a kustomization.yaml that lists nothing holds that file alone.
    const { manifests } = prebuilt;
    return manifests.every(isOverlay) ? { manifests: [], empty: manifests.length ? 'list' : 'folder' } : prebuilt;
  }
  const folder = cleanPath(specOf(kustomization).path);
  if (files[folder]) return failed(say.pathIsFile({ folder }));
  if (!hasFolder(files, folder)) return failed(say.pathNotFound({ folder }));
  try {
    const overlay = generatedOverlay(files, folder, kustomization.spec ?? {});
    if (setsNothing(overlay)) return { manifests: [], empty: overlayIn(files, folder) ? 'list' : 'folder' };
    return { manifests: buildFolder(files, folder, overlay).filter(isApplied).map(withTextAnnotations) };
  } catch (error) {
    if (!(error instanceof OverlayError)) throw error;
    return failed(say.buildFailed({ error: error.message }));
  }
}

/** Decrypts, substitutes variables from `sources`, then adds the common metadata and the owner's labels. */
export function postBuild(
  kustomization: KubeObject,
  built: Manifests,
  sources: readonly KubeObject[],
  strictness: Strictness,
  at: InRelease,
): BuildResult {
  const variables = variablesOf(specOf(kustomization).postBuild ?? {}, sources);
  const manifests: KubeObject[] = [];
  for (const original of built) {
    const plain = isDecrypted(original, kustomization, at) ? decrypted(original) : original;
    const result = substitute(plain, variables, strictness);
    if ('error' in result) {
      return { failure: say.postBuildFailed({ ...nameOf(original), error: say.substitutionFailed(result, at) }, at) };
    }
    if (result.manifest) manifests.push(labelled(result.manifest, kustomization));
  }
  return { manifests };
}

export function labelled(manifest: KubeObject, kustomization: KubeObject): KubeObject {
  const common = specOf(kustomization).commonMetadata ?? {};
  const { metadata } = manifest;
  const labels = { ...readableLabels(manifest), ...ownerLabels(kustomization), ...common.labels };
  const annotations = common.annotations && { annotations: { ...metadata.annotations, ...common.annotations } };
  return { ...manifest, metadata: { ...metadata, labels, ...annotations } };
}

function failed(message: string): BuildResult {
  return { failure: { reason: message.startsWith(PATH_NOT_FOUND) ? 'ArtifactFailed' : 'BuildFailed', message } };
}
