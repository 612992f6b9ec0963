// Source: kustomize-controller v1.9.4 internal/controller/kustomization_controller.go, `reconcile` and `build`.

import type { KubeObject } from '../../kubernetes/object.js';
import type { Files } from '../../remotes/content.js';
import { readPrebuilt } from '../../remotes/prebuilt.js';
import type { Manifests } from '../../world/action.js';
import type { Reasoned } from '../common/conditions.js';
import type { InRelease } from '../common/messages.js';
import { cleanPath } from '../source/tree.js';
import { ownerLabels } from './keys.js';
import { say } from './messages.js';
import { readableLabels, withTextAnnotations } from './normalize.js';
import { hasFolder, inNamespace, manifestsInFolder, OverlayError } from './overlay.js';
import { nameOf } from './resource-id.js';
import { specOf } from './spec.js';
import { substitute, variablesOf } from './substitute.js';

export type BuildResult = { readonly manifests: Manifests } | { readonly failure: Reasoned };

const PATH_NOT_FOUND = 'kustomization path not found';

/** What kustomize makes of the artifact's files for this Kustomization. */
export function buildOverlay(kustomization: KubeObject, files: Files): BuildResult {
  const prebuilt = readPrebuilt(files, kustomization);
  if (prebuilt) return 'error' in prebuilt ? failed(prebuilt.error) : prebuilt;
  const { path = '', targetNamespace } = specOf(kustomization);
  const folder = cleanPath(path);
  if (!hasFolder(files, folder)) return failed(say.pathNotFound({ folder }));
  try {
    const manifests = manifestsInFolder(files, folder).map(withTextAnnotations);
    return { manifests: targetNamespace ? inNamespace(manifests, targetNamespace) : manifests };
  } catch (error) {
    if (!(error instanceof OverlayError)) throw error;
    return failed(say.buildFailed({ error: error.message }));
  }
}

/** Substitutes variables from `sources`, then adds the common metadata and the owner's labels. */
export function postBuild(
  kustomization: KubeObject,
  built: Manifests,
  sources: readonly KubeObject[],
  strict: boolean,
  at: InRelease,
): BuildResult {
  const variables = variablesOf(specOf(kustomization).postBuild ?? {}, sources);
  const manifests: KubeObject[] = [];
  for (const original of built) {
    const result = substitute(original, variables, { strict });
    if ('error' in result) {
      return { failure: say.postBuildFailed({ ...nameOf(original), error: say.substitutionFailed(result, at) }, at) };
    }
    manifests.push(labelled(result.manifest, kustomization));
  }
  return { manifests };
}

function labelled(manifest: KubeObject, kustomization: KubeObject): KubeObject {
  const common = specOf(kustomization).commonMetadata ?? {};
  const { metadata } = manifest;
  const labels = { ...readableLabels(manifest), ...ownerLabels(kustomization), ...common.labels };
  const annotations = common.annotations && { annotations: { ...metadata.annotations, ...common.annotations } };
  return { ...manifest, metadata: { ...metadata, labels, ...annotations } };
}

function failed(message: string): BuildResult {
  return { failure: { reason: message.startsWith(PATH_NOT_FOUND) ? 'ArtifactFailed' : 'BuildFailed', message } };
}
