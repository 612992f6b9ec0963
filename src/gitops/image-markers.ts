import { isScalar, parseAllDocuments, visit } from 'yaml';
import { type Marker, markersFile, missingPathsFile, updatePathOf } from '../../model/flux/image-automation/markers.js';
import { ImageUpdateAutomation } from '../../model/flux/kinds/image-automation.js';
import { type GroupKind, groupKindOf, type KubeObject } from '../../model/kubernetes/object.js';
import type { Files } from '../../model/remotes/content.js';
import { isYamlFile } from './read/manifests.js';
import type { Tree } from './read/tree.js';

/** A marker that ends in `:name` or `:digest` sets no tag. Source: image-automation-controller v1.2.1 internal/update. */
const MARKER = /^\s*\{\s*"\$imagepolicy"\s*:\s*"([^":]+:[^":]+)(?::tag)?"\s*\}/;

/** The file that tells an ImageUpdateAutomation which policies a commit's comments name. */
export function imageMarkersOf(tree: Tree, used: ReadonlySet<GroupKind>): Files {
  if (!used.has(ImageUpdateAutomation.groupKind)) return {};
  const markers: Marker[] = [];
  for (const [file, content] of tree.files) {
    const text = isYamlFile(file) ? content.read().toString() : '';
    for (const document of text.includes('"$imagepolicy"') ? parseAllDocuments(text) : []) {
      visit(document, (_, node) => {
        const policy = isScalar(node) && MARKER.exec(node.comment ?? '')?.[1];
        if (policy) markers.push({ file, policy, tag: String(node.source).replace(/@.*/, '').replace(/.*:/, '') });
      });
    }
  }
  return markersFile(markers);
}

/** The file that tells the automations among `manifests` if the commit lacks their `update.path`. */
export function missingUpdatePaths(tree: Tree, manifests: readonly KubeObject[]): Files {
  const paths = manifests.filter((each) => groupKindOf(each) === ImageUpdateAutomation.groupKind).map(updatePathOf);
  // The automation works in a clone, where a path can lead through a symbolic link.
  return missingPathsFile(paths.filter((path) => path !== '' && !tree.has(path) && !tree.linkHint(path)));
}
