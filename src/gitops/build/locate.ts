import { parse } from 'yaml';
import { textAt } from '../../../model/flux/kinds/references.js';
import type { KubeObject } from '../../../model/kubernetes/object.js';
import type { SourceLocation } from '../../../model/world/scenario.js';
import type { Json } from '../../engine/json.js';
import { markOf } from '../../scenario/marks.js';
import { listAt } from '../read/fields.js';
import { documentsOrNone, type Located, objectsIn } from '../read/manifests.js';
import { joinInside, type Tree, type TreeFile } from '../read/tree.js';
import { withOriginalPaths } from './overlay-files.js';

const ORIGIN = 'config.kubernetes.io/origin';

/** Removes kustomize's origin annotation from an object, and uses it to find the object's file and line. */
export function locate(built: KubeObject, tree: Tree, folder: string, fallback: SourceLocation): Located {
  const { annotations: all = {}, ...metadata } = built.metadata;
  const { [ORIGIN]: note, ...annotations } = all;
  const manifest = { ...built, metadata: Object.keys(annotations).length ? { ...metadata, annotations } : metadata };
  const origin = parse(note ?? '') as Json;
  const path = textAt(origin, 'path') ?? textAt(origin, 'configuredIn');
  const file = path && tree.files.get(joinInside(folder, withOriginalPaths(path)) ?? '');
  if (!file) return { manifest, location: fallback };
  const line = textAt(origin, 'path') ? lineOfObject(manifest, file) : lineOfGenerator(manifest, file);
  return { manifest, location: { file: file.origin, line: line ?? 1 } };
}

/** Overlays may have added to the name or replaced the namespace, so the closest match wins. */
function lineOfObject({ kind, metadata }: KubeObject, file: TreeFile): number | undefined {
  const likeness = ({ manifest }: Located): number => {
    const { name, namespace } = manifest.metadata;
    return (metadata.name.includes(name) ? 2 * name.length : 0) + Number(namespace === metadata.namespace);
  };
  const candidates = objectsIn(file).filter(({ manifest }) => manifest.kind === kind);
  return candidates.sort((a, b) => likeness(b) - likeness(a))[0]?.location.line;
}

function lineOfGenerator({ kind, metadata }: KubeObject, file: TreeFile): number | undefined {
  const field = kind === 'Secret' ? 'secretGenerator' : 'configMapGenerator';
  const generators = listAt(documentsOrNone(file)[0]?.value, field);
  const index = generators.findIndex((generator) => metadata.name.includes(textAt(generator, 'name') ?? ''));
  return markOf(generators, index)?.line;
}
