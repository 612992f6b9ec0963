import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { textAt } from '../../model/flux/kinds/references.js';
import { selectionRoot } from '../../model/flux/source/copy.js';
import { fileError } from '../scenario/input-error.js';
import { copiesOf } from './build/generate-artifact.js';
import { isGenerated } from './build/sources.js';
import { yamlFilesIn } from './read/cluster-folder.js';
import { isFlux, listAt, sourceOf } from './read/fields.js';
import { type Located, objectsIn } from './read/manifests.js';
import type { RepositoryLayout } from './read/read-tree.js';
import { joinInside } from './read/tree.js';

/** Paths in manifests start from the root, so it is the folder from which most of them lead somewhere. */
export function findLayout(path: string): RepositoryLayout {
  try {
    const cluster = realpathSync(resolve(path));
    const paths = pathsNamedIn(cluster);
    const candidates = ancestorsOf(cluster);
    const fit = (root: string): number => {
      if (root !== cluster && paths.some((named) => join(root, named) === cluster)) return Number.MAX_SAFE_INTEGER;
      return paths.filter((named) => existsSync(join(root, named))).length;
    };
    const likely = candidates.find(looksLikeRoot) ?? cluster;
    const root = candidates.reduce((best, candidate) => (fit(candidate) > fit(best) ? candidate : best), likely);
    const folder = relative(root, cluster).replaceAll(sep, '/') || '.';
    return { root, top: topOf(root, candidates.at(-1) ?? root), folder };
  } catch (error) {
    throw fileError(error, path);
  }
}

/** The top of the Git checkout that a folder is in, or else the folder. */
export function checkoutOf(folder: string): string {
  return ancestorsOf(folder).find((one) => existsSync(join(one, '.git'))) ?? folder;
}

/** CI systems want paths from the top of the checkout, which is not always the root. */
function topOf(root: string, highest: string): string {
  const here = realpathSync(process.cwd());
  const isInCheckout = existsSync(join(highest, '.git')) && `${here}${sep}`.startsWith(`${highest}${sep}`);
  return isInCheckout && here !== root ? highest : root;
}

function ancestorsOf(folder: string): string[] {
  const parent = dirname(folder);
  const isTop = existsSync(join(folder, '.git')) || dirname(parent) === parent;
  return isTop ? [folder] : [folder, ...ancestorsOf(parent)];
}

function looksLikeRoot(folder: string): boolean {
  return ['.git', 'clusters'].some((name) => existsSync(join(folder, name)));
}

function pathsNamedIn(cluster: string): string[] {
  const objects = yamlFilesIn(cluster)
    .filter((file) => basename(file) !== 'gotk-components.yaml')
    .flatMap((file) => objectsIn({ origin: file, read: () => readFileSync(file) }));
  return objects.flatMap(pathsOf).flatMap((path) => {
    const inside = joinInside('.', path);
    return inside && inside !== '.' ? [inside] : [];
  });
}

function pathsOf({ manifest }: Located): string[] {
  if (isFlux(manifest, 'Kustomization')) {
    return isGenerated(sourceOf(manifest)) ? [] : [textAt(manifest, 'spec', 'path') ?? '.'];
  }
  return listAt(manifest, 'spec', 'artifacts').flatMap(copiesOf).map(selectionRoot);
}
