import { parse, stringify } from 'yaml';
import { textAt } from '../../../model/flux/kinds/references.js';
import { aliasOf, type CopyOperation, planCopy, selectionRoot } from '../../../model/flux/source/copy.js';
import type { SourceLocation } from '../../../model/world/scenario.js';
import { isJsonObject, type Json } from '../../engine/json.js';
import { InputError } from '../../scenario/input-error.js';
import { BuildFailure, Unbuildable } from '../read/build-errors.js';
import { listAt } from '../read/fields.js';
import { joinInside, Tree, type TreeFile, textFile } from '../read/tree.js';

export function copiesOf(artifact: Json): (CopyOperation & { readonly strategy?: string })[] {
  return listAt(artifact, 'copy').map((operation) => ({
    from: textAt(operation, 'from') ?? '',
    to: textAt(operation, 'to') ?? '',
    exclude: listAt(operation, 'exclude').map(String),
    strategy: textAt(operation, 'strategy'),
  }));
}

/** Runs an ArtifactGenerator's copy operations for one artifact, on real files. */
export function generateArtifact(artifact: Json, sources: ReadonlyMap<string, Tree>, at?: SourceLocation): Tree {
  const files = new Map<string, TreeFile>();
  for (const operation of copiesOf(artifact)) {
    const { from, to, strategy } = operation;
    const source = sources.get(aliasOf(operation));
    if (!source) throw new BuildFailure(`source alias '${aliasOf(operation)}' not found`);
    if (strategy === 'Extract') throw new Unbuildable('the strategy Extract is not modelled');
    if (![from, to].every((path) => joinInside('.', path.replace(/^@[^/]*/, '.')))) {
      throw new InputError(`the copy from "${from}" to "${to}" leaves the repository`, at);
    }
    const root = selectionRoot(operation) || '.';
    source.checkLinks(root);
    const plan = planCopy(operation, source.filesUnder(root), [...files.keys()]);
    if ('error' in plan) throw new BuildFailure(plan.error + source.linkHint(root));
    for (const [path, target] of plan) {
      const [file, existing] = [source.files.get(path), files.get(target)];
      if (file) files.set(target, existing && strategy === 'Merge' ? merged(existing, file) : file);
    }
  }
  return new Tree(files);
}

function merged(first: TreeFile, second: TreeFile): TreeFile {
  const read = (file: TreeFile): Json => {
    try {
      return parse(file.read().toString(), { logLevel: 'error' }) as Json;
    } catch {
      throw new BuildFailure(`cannot merge ${file.origin}: it is not one YAML document`);
    }
  };
  return textFile(first.origin, stringify(mergeValues(read(first), read(second))));
}

function mergeValues(first: Json | undefined, second: Json | undefined): Json | undefined {
  if (!isJsonObject(first) || !isJsonObject(second)) return second === undefined ? first : second;
  return Object.fromEntries(
    Object.keys({ ...first, ...second }).map((key) => [key, mergeValues(first[key], second[key])]),
  );
}
